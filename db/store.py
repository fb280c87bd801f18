"""One open model file, and the look-ups that every method shares."""

import json
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from nextword.db.format import MAX_ORDER, connect, query, read_settings
from nextword.text.tokens import CLOSE_QUOTE, OPEN_QUOTE, PLAIN_QUOTE, UNKNOWN, kind_of, match_key

_WORD = "SELECT id, text, spelling, profane, count FROM word"
_CACHED = 1 << 15
_NO_SUFFIXES = dict.fromkeys(f"c{length}" for length in range(1, MAX_ORDER))


class Word(NamedTuple):
    id: int | None
    """None for a word that the model does not have."""
    text: str
    spelling: str
    profane: bool
    occurrences: int | None


class Context(NamedTuple):
    id: int
    text: str
    length: int
    total: int | None
    pruned: int | None
    backoff: int
    katz: int | None


class Seen(NamedTuple):
    """A word's row in one matched context."""

    word: int
    length: int
    cost: int
    occurrences: int | None


class Store:
    """It is not safe for threads: `Predictor` holds the lock."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.connection = connect(path)
        self.settings = read_settings(self.connection)
        self.order: int = self.settings["order"]
        self.language: str = self.settings["language"]
        self.has_counts: bool = self.settings["counts"]
        [(last,)] = self.connection.execute("SELECT max(id) FROM word")
        self.all_words: tuple[int, int] = (self.settings["first_word"], last)
        self.word = lru_cache(_CACHED)(self._word)
        self.find = lru_cache(_CACHED)(self._find)
        self.prefix_range = lru_cache(_CACHED)(self._prefix_range)
        # Where rare words were counted as UNKNOWN, they must be asked about as UNKNOWN.
        self._closed: bool = self.settings["closed_vocabulary"]

    def weights(self, method: str) -> Any:
        """A method's weights: those that `tune` stored, or else the defaults."""
        if tuned := self.settings.get(f"{method}_weights"):
            return tuned
        return json.loads(Path(__file__).with_name("weights.json").read_bytes())[method]

    def suffixes(self, context: tuple[str, ...]) -> dict[str, Any]:
        """The parameters :c1 to :c5 of the queries."""
        if self._closed:
            context = tuple(filter(None, map(self.known_as, context)))
        result: dict[str, Any] = _NO_SUFFIXES.copy()
        text = ""
        for name, token in zip(_NO_SUFFIXES, reversed(context), strict=False):
            result[name] = text = f"{token} {text}" if text else token
        return result

    def known_as(self, token: str) -> str | None:
        """What stands for a token in a context. An imported model skips punctuation it lacks."""
        if self.find(token):
            return token
        if self.has_counts or kind_of(token) != "punctuation":
            return UNKNOWN
        is_quote = token in (OPEN_QUOTE, CLOSE_QUOTE)
        return PLAIN_QUOTE if is_quote and self.find(PLAIN_QUOTE) else None

    def matched(self, context: tuple[str, ...]) -> list[Context]:
        """The known contexts that end `context`, shortest first."""
        sql = f"{query('matched')} SELECT {', '.join(Context._fields)} FROM matched ORDER BY id"
        return list(map(Context._make, self.connection.execute(sql, self.suffixes(context))))

    def seen(self, context: tuple[str, ...], words: Iterable[int]) -> list[Seen]:
        sql = f"{query('matched', 'listed', 'seen')} SELECT word, length, cost, count FROM seen"
        parameters = self.suffixes(context) | {"words": json.dumps(list(words))}
        return list(map(Seen._make, self.connection.execute(sql, parameters)))

    def _word(self, id: int) -> Word:
        return Word._make(self.connection.execute(f"{_WORD} WHERE id = ?", (id,)).fetchone())

    def _find(self, text: str) -> Word | None:
        row = self.connection.execute(f"{_WORD} WHERE text = ?", (text,)).fetchone()
        return row and Word._make(row)

    def _prefix_range(self, prefix: str) -> tuple[int, int]:
        if not prefix:
            return self.all_words
        [(first, last)] = self.connection.execute(query("prefix"), {"key": match_key(prefix)})
        return (1, 0) if first is None or last is None else (first, last)
