"""Corpus statistics counted the slow, plain way, and a corpus that exercises them."""

import random
from collections import Counter

from reference import generated_lines

from nextword.text.tokenizer import Tokenizer
from nextword.text.wordlists import stop_words

ORDER = 4
WHOLE = "(all)"


def mixed_sources():
    """Three sources with stop words, punctuation, placeholders, blank lines and a set phrase."""
    rng = random.Random(5)
    extras = ["the", "of", "the", "a", "12", "café,", "Done.", "@bob", "of the"]

    def salted(line):
        return " ".join(
            f"{rng.choice(extras)} {word}" if rng.random() < 0.3 else word for word in line.split()
        )

    lines = [salted(line) for line in generated_lines(1, lines=330, words=40)]
    return {
        "blogs": [*lines[:150], "", "...", *["a lot of red foxes run"] * 45],
        "news": [*lines[150:250], *generated_lines(2, lines=60, words=30), "a bit of it"],
        "talk": [" ".join(lines[250:]), "sooo b2b"],
    }


class Naive:
    def __init__(self, texts):
        self.texts = texts
        self.names = [WHOLE, *texts]
        self.lines = texts | {WHOLE: [line for lines in texts.values() for line in lines]}
        self._sentences = {
            name: [[s[1:-1] for s in Tokenizer().sentences(line)] for line in lines]
            for name, lines in self.lines.items()
        }
        self._stop = stop_words("en")

    def sentences(self, name):
        return [sentence for line in self._sentences[name] for sentence in line]

    def tokens(self, name):
        return Counter(token for sentence in self.sentences(name) for token in sentence)

    def ngrams(self, name, n):
        """Those made of words alone."""
        windows = (s[i : i + n] for s in self.sentences(name) for i in range(len(s) - n + 1))
        return Counter(" ".join(w) for w in windows if all(token[0].isalnum() for token in w))

    def has_stop_word(self, ngram):
        return not self._stop.isdisjoint(ngram.split())

    def lengths(self, name, unit):
        if unit == "characters":
            return [len(line) for line in self.lines[name]]
        return [sum(t[0].isalnum() for s in line for t in s) for line in self._sentences[name]]

    def sizes(self, name):
        """Bytes, lines, sentences, words, distinct words and characters."""
        lines, words = self.lines[name], self.ngrams(name, 1)
        size = sum(len(line.encode()) + 1 for line in lines)
        sentences = len(self.sentences(name))
        return size, len(lines), sentences, words.total(), len(words), sum(map(len, lines))
