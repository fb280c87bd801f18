"""One open model file, and the look-ups that every method shares."""

import json
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from nextword.db.chain import FIND_CONTEXT, Chain, Context
from nextword.db.format import MAX_ORDER, connect, query, read_settings
from nextword.text.cursor import CursorReader
from nextword.text.tokens import CLOSE_QUOTE, OPEN_QUOTE, PLAIN_QUOTE, UNKNOWN, kind_of, match_key

_WORD = "SELECT id, text, spelling, profane, count, in_names FROM word"
_CACHED = 1 << 15
_NO_SUFFIXES = dict.fromkeys(f"c{length}" for length in range(1, MAX_ORDER))


class Word(NamedTuple):
    id: int | None
    """None for a word that the model does not have."""
    text: str
    spelling: str
    profane: bool
    occurrences: int | None
    in_names: bool = False


class Seen(NamedTuple):
    """A word's row in one matched context."""

    word: int
    length: int
    cost: int
    occurrences: int | None


def as_json(numbers: Iterable[int]) -> str:
    """Whole numbers as a JSON array, in a fraction of the time that `json` takes."""
    return str(list(numbers))


class Store:
    """It is not safe for threads: `Predictor` holds the lock."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.connection = connect(path)
        self.settings = read_settings(self.connection)
        self.order: int = self.settings["order"]
        self.language: str = self.settings["language"]
        self.has_counts: bool = self.settings["counts"]
        # How many tokens a query reads: enough to tell a sentence's start in any order, and in an
        # imported model to reach the longest context across the punctuation that it skips.
        self.reader = CursorReader(self.language, max(self.order - 1, 3) if self.has_counts else 24)
        [(last,)] = self.connection.execute("SELECT max(id) FROM word")
        self.all_words: tuple[int, int] = (self.settings["first_word"], last)
        self.word = lru_cache(_CACHED)(self._word)
        self.find = lru_cache(_CACHED)(self._find)
        self.prefix_range = lru_cache(_CACHED)(self._prefix_range)
        self._chain = lru_cache(_CACHED // 4)(self._find_chain)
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
            context = self._as_counted(context)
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

    def chain(self, context: tuple[str, ...]) -> Chain:
        return self._chain(self._as_counted(context) if self._closed else context)

    def matched(self, context: tuple[str, ...]) -> tuple[Context, ...]:
        """The known contexts that end `context`, shortest first."""
        return self.chain(context).contexts

    def rows(self, chain: Chain, words: Iterable[int]) -> list[tuple[int, int, int, int | None]]:
        """Each stored (context, word, cost, count) of these words, shorter contexts first."""
        lists = {"crowded": as_json(chain.crowded), "small": as_json(chain.small)}
        return sorted(
            self.connection.execute(query("word_rows"), lists | {"words": as_json(words)})
        )

    def seen(self, context: tuple[str, ...], words: Iterable[int]) -> list[Seen]:
        chain = self.chain(context)
        lengths = {known.id: known.length for known in chain.contexts}
        return [Seen(word, lengths[id], cost, n) for id, word, cost, n in self.rows(chain, words)]

    def _as_counted(self, context: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(self.known_as, context)))[1 - MAX_ORDER :]

    def _find_chain(self, context: tuple[str, ...]) -> Chain:
        chain = self._chain(context[1:]) if context else Chain()
        if len(chain.contexts) < len(context):
            return chain  # a context is stored only if its parent is
        text = " ".join(context)
        row = self.connection.execute(FIND_CONTEXT, (text,)).fetchone()
        return chain.extended(Context(text, len(context), *row)) if row else chain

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
