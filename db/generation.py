"""Continuing a text by drawing one token after another."""

import random
from operator import itemgetter
from unicodedata import category

from nextword.db.method import Method, Question, Ranked
from nextword.db.sieve import Sieve, Sifter
from nextword.db.spelling import spelled
from nextword.db.store import Word
from nextword.errors import OptionError
from nextword.text.cursor import WINDOW, Cursor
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
    def __init__(self, method: Method, sifter: Sifter, sieve: Sieve) -> None:
        self._method = method
        self._store = method.store
        self._sifter = sifter
        self._sieve = sieve
        self._marks = [mark.id for mark in map(self._store.find, _MARKS) if mark and mark.id]

    def continuation(self, text: str, words: int, temperature: float, seed: int | None) -> str:
        """What to append to `text`, with the space before it."""
        draws = random.Random(seed)
        written = text = text[-WINDOW:]
        while words:
            cursor = self._store.reader.after(written)
            # A mark goes straight after a word, and never after another mark.
            takes_mark = bool(written) and category(written[-1])[0] in "LMN"
            choices = self._choices(cursor, takes_mark)
            if not choices:
                break
            token = _draw(choices, temperature, draws)
            if is_word(token.text):
                joined = not written or written[-1].isspace() or cursor.context[-1] in OPENERS
                [word] = spelled([token], cursor, self._store)
                written += word if joined else f" {word}"
                words -= 1
            else:
                written += "." if token.text == END else token.text
        return written[len(text) :]

    def _choices(self, cursor: Cursor, takes_mark: bool) -> Ranked:
        question = Question(cursor, *self._store.all_words)
        choices = self._sifter.best(self._method, question, CHOICES, self._sieve)
        if choices and takes_mark:
            chances = self._method.scores(cursor.context, self._marks)
            choices += [(self._store.word(id), chances[id]) for id in sorted(chances)]
        return choices


def _draw(choices: Ranked, temperature: float, draws: random.Random) -> Word:
    best, most = max(choices, key=itemgetter(1))
    if temperature == 0:
        return best
    # Relative to the best, so that a low temperature cannot round every weight to 0.
    weights = [(chance / most) ** (1 / temperature) for _, chance in choices]
    return draws.choices(choices, weights)[0][0]
