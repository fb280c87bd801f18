"""The words of a held-out line that a predictor is asked for.

A target is a run between spaces, less the punctuation at its ends. Numbers and unknown words are
targets too, so no choice of tokenizer can make the test easier.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from nextword.text.cursor import WINDOW

_APOSTROPHES = str.maketrans("’\x92", "''")


class Target(NamedTuple):
    before: str
    word: str


def targets(line: str) -> Iterator[Target]:
    line = " ".join(unicodedata.normalize("NFC", line).split())
    for run in re.finditer(r"\S+", line):
        letters = [place for place in range(*run.span()) if line[place].isalnum()]
        if letters:
            start, stop = letters[0], letters[-1] + 1
            while stop < run.end() and _is_vowel_sign(line[stop]):
                stop += 1
            yield Target(line[max(start - WINDOW, 0) : start], line[start:stop])


def comparable(word: str) -> str:
    """Letter case and the shape of an apostrophe do not make a guess wrong."""
    return word.lower().translate(_APOSTROPHES)


def _is_vowel_sign(character: str) -> bool:
    # From U+2000 on, marks decorate symbols and emoji.
    return character < "\u2000" and unicodedata.category(character) in ("Mn", "Mc")
