"""Searching a vocabulary for what was nearly typed."""

import json
import sqlite3
from collections.abc import Iterable
from functools import lru_cache

from nextword.db.format import query
from nextword.text.typos import edits

_CACHED = 1 << 13


class Lexicon:
    """The indexed column `word.key` of a model or of the personal file, walked like a trie."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._letters_after = lru_cache(_CACHED)(self._read_letters)

    def near_starts(self, key: str) -> dict[str, float]:
        """The starts of words that are one slip from `key`, with the slip's weight."""
        letters_after = self._letters_after
        # Stray words in other scripts would be most of the first letters to try.
        first = [letter for letter in letters_after("") if letter.isascii() or not key.isascii()]
        weights = edits(key, lambda head: letters_after(head) if head else first)
        rows = self._connection.execute(query("known_starts"), {"starts": json.dumps([*weights])})
        return {start: weights[start] for (start,) in rows}

    def _read_letters(self, head: str) -> str:
        rows = self._connection.execute(query("letters_after"), {"head": head})
        return "".join(letter for (letter,) in rows)


class Trie:
    """A few thousand keys in memory, where the same search is several times as fast."""

    def __init__(self, keys: Iterable[str]) -> None:
        after = self._letters_after = {"": ""}
        for key in keys:
            letter = ""
            while key not in after:
                after[key] = letter
                key, letter = key[:-1], key[-1]
            after[key] += letter

    def near_starts(self, key: str) -> dict[str, float]:
        after = self._letters_after
        weights = edits(key, lambda head: after.get(head, ""))
        return {start: weight for start, weight in weights.items() if start in after}
