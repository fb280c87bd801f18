"""Continuing a text by drawing one token after another."""

import random
from unicodedata import category

from nextword.db.method import Method, Question
from nextword.db.sieve import Sieve, Sifter
from nextword.errors import OptionError
from nextword.text.casing import spell
from nextword.text.cursor import WINDOW, Cursor, CursorReader
from nextword.text.tokens import END, OPENERS, STOPS, is_word

MAX_WORDS = 10_000
MAX_TEMPERATURE = 100
# The long tail of a corpus is mostly noise, so each word is drawn from this many of the likeliest.
CHOICES = 200
# Quotes and brackets are left out: an n-gram model cannot close what it opens.
_MARKS = (*sorted(STOPS), ",", ";", ":", END)


def check_options(words: int, temperature: float, seed: int | None) -> None:
    if not (isinstance(words, int) and 1 <= words <= MAX_WORDS):
        raise OptionError(f"--words must be a whole number from 1 to {MAX_WORDS:,}, not {words!r}.")
    if not 0 <= temperature <= MAX_TEMPERATURE:
        raise OptionError(f"--temperature must be from 0 to {MAX_TEMPERATURE}, not {temperature}.")
    if not (seed is None or isinstance(seed, int)):
        raise OptionError(f"--seed must be a whole number, not {seed!r}.")


class Writer:
    def __init__(self, method: Method, reader: CursorReader, sifter: Sifter, sieve: Sieve) -> None:
        self._method = method
        self._sifter = sifter
        self._sieve = sieve
        self._reader = reader
        # The model's own reader keeps too few tokens to see a sentence start, if its order is low.
        self._sentence_reader = CursorReader(method.store.language, 4)
        found = filter(None, map(method.store.find, _MARKS))
        self._marks = {mark.id: mark.text for mark in found if mark.id is not None}

    def continuation(self, text: str, words: int, temperature: float, seed: int | None) -> str:
        """What to append to `text`, with the space before it."""
        draws = random.Random(seed)
        written = text = text[-WINDOW:]
        while words:
            sentence = self._sentence_reader.after(written)
            # A mark goes straight after a word, and never after another mark.
            takes_mark = bool(written) and category(written[-1])[0] in "LMN"
            choices = self._choices(self._reader.after(written), takes_mark)
            if not choices:
                break
            token = _draw(choices, temperature, draws)
            if is_word(token):
                joined = not written or written[-1].isspace() or sentence.context[-1] in OPENERS
                word = spell(token, "", starts_sentence=sentence.starts_sentence)
                written += word if joined else f" {word}"
                words -= 1
            else:
                written += "." if token == END else token
        return written[len(text) :]

    def _choices(self, cursor: Cursor, takes_mark: bool) -> dict[str, float]:
        question = Question(cursor, *self._method.store.all_words)
        ranked = self._sifter.best(self._method, question, CHOICES, self._sieve)
        choices = {word.spelling: chance for word, chance in ranked}
        if choices and takes_mark:
            chances = self._method.scores(cursor.context, self._marks)
            choices |= {self._marks[id]: chances[id] for id in sorted(chances)}
        return choices


def _draw(choices: dict[str, float], temperature: float, draws: random.Random) -> str:
    best = max(choices, key=choices.__getitem__)
    if temperature == 0:
        return best
    # Relative to the best, so that a low temperature cannot round every weight to 0.
    weights = [(chance / choices[best]) ** (1 / temperature) for chance in choices.values()]
    return draws.choices(list(choices), weights)[0]
