"""A model's tables, reflected so that queries can be composed from a user's filters."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Executable, MetaData, StaticPool, Table, create_engine, func, select
from sqlalchemy.exc import DatabaseError

from nextword.db.format import connect, damaged, read_settings
from nextword.errors import ModelError, OptionError
from nextword.explore.distribution import Distribution
from nextword.text.tokenizer import Tokenizer
from nextword.text.tokens import CLOSE_QUOTE, END, PLACEHOLDERS, RESERVED, fold

MOST_CHARACTERS = 1000  # in a pattern or a phrase to look up
_SPECIAL_TOKENS = {*RESERVED, CLOSE_QUOTE, *(f"<{name}>" for name in PLACEHOLDERS)}


class Scope(NamedTuple):
    """One source, or with no id the whole corpus."""

    id: int | None
    name: str


WHOLE = Scope(None, "(all)")


class Tables:
    """For one thread at a time."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self.settings = read_settings(connection)
        self.order: int = self.settings["order"]
        self.has_counts: bool = self.settings["counts"]
        # The connection is only lent, and may be closed before the pool would reset it.
        engine = create_engine(
            "sqlite://", creator=lambda: connection, poolclass=StaticPool, pool_reset_on_return=None
        )
        self._connection = engine.connect()
        self._metadata = MetaData()
        self._tokenizer = Tokenizer(self.settings["language"])
        self._cached_counts = cache(self._counts)
        self.line_lengths = cache(self._line_lengths)

    def __getitem__(self, name: str) -> Table:
        return Table(name, self._metadata, autoload_with=self._connection, resolve_fks=False)

    def stream(self, query: Executable) -> Iterator[Any]:
        with self._worded_errors():
            yield from self._connection.execute(query)

    def rows(self, query: Executable) -> list[Any]:
        with self._worded_errors():
            return list(map(tuple, self._connection.execute(query).all()))

    @contextmanager
    def _worded_errors(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            raise damaged(self.path, error.orig) from error

    def value(self, query: Executable) -> Any:
        return next((row[0] for row in self.rows(query)), None)

    def need_counts(self, purpose: str) -> None:
        if not self.has_counts:
            raise ModelError(
                f"{purpose} needs counts, and {self.path.name} was imported without them. "
                "Build a model from text with `nextword build`."
            )

    @cached_property
    def sources(self) -> list[Scope]:
        source = self["source"].c
        return list(map(Scope._make, self.rows(select(source.id, source.name).order_by(source.id))))

    def scopes(self, source: str | None = None) -> list[Scope]:
        """The named source; without a name, the whole corpus and then each source."""
        if source is None:
            return [WHOLE, *self.sources]
        if named := [scope for scope in (*self.sources, WHOLE) if scope.name == source]:
            return named[:1]
        names = ", ".join(scope.name for scope in self.sources)
        raise OptionError(f"There is no source {source!r}. Give --source one of: {names}.")

    def orders(self, n: int | None = None) -> Sequence[int]:
        """The given order, or else all of them."""
        if n is None:
            return range(1, self.order + 1)
        if not 1 <= n <= self.order:
            raise OptionError(f"--order must be from 1 to {self.order} in this model, not {n}.")
        return [n]

    def tokens(self, text: str) -> list[str]:
        """Text as the model counts it. A lone placeholder or closing quote stands for itself."""
        return [
            fold(token)
            for run in text.split()
            for token in ([run] if run in _SPECIAL_TOKENS else self._tokenizer.run(run))
            if token != END or run == END
        ]

    def counts(self, scope: Scope, n: int, stop_words: bool = True) -> Distribution:
        """The counts of all n-grams. Only single words can be had without `stop_words`."""
        return self._cached_counts(scope, n, stop_words)

    def _counts(self, scope: Scope, n: int, stop_words: bool) -> Distribution:
        row = self["frequency"].c
        ngrams = row.ngrams if stop_words else row.ngrams - row.stop_words
        query = select(row.count, ngrams).where(row.source == scope.id, row.n == n, ngrams > 0)
        return Distribution(self.rows(query))

    def _line_lengths(self, scope: Scope, unit: str) -> Distribution:
        row = self["line_length"].c
        query = select(row.length, func.sum(row.lines)).where(row.unit == unit).group_by(row.length)
        if scope.id is not None:
            query = query.where(row.source == scope.id)
        return Distribution(self.rows(query))


@contextmanager
def open_tables(path: str | os.PathLike[str]) -> Iterator[Tables]:
    with closing(connect(path)) as connection:
        yield Tables(connection, Path(path))


def check_length(text: str, name: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise OptionError(f"{name} must be at most {MOST_CHARACTERS:,} characters long.")
