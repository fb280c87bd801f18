"""Reading the personal file for queries, while other processes may change it."""

import os
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from nextword.db.format import query
from nextword.db.lexicon import Lexicon
from nextword.db.personal.file import connect, readable, trouble, version_of
from nextword.text.tokens import match_key

_CACHED = 1 << 14


class Row(NamedTuple):
    """A word after one context."""

    word: str
    uses: int
    capitals: int
    spelling: str | None

    @property
    def own_spelling(self) -> str | None:
        """How the user writes it, if that is mostly with capitals."""
        return self.spelling if self.capitals > 0 else None


class Snapshot:
    """One state of the file, and what has been read of it so far."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        rules = connection.execute("SELECT word, allowed FROM rule").fetchall()
        self.blocked = frozenset(word for word, allowed in rules if not allowed)
        self.allowed = frozenset(word for word, allowed in rules if allowed)
        self.lexicon = Lexicon(connection)
        self.total_after = lru_cache(_CACHED)(self._total_after)
        self.total = self.total_after("")

    def find(self, word: str) -> Row:
        sql = "SELECT text, count, capitals, spelling FROM word WHERE key = ? AND text = ?"
        found = self._connection.execute(sql, (match_key(word), word)).fetchall()
        return Row._make(found[0]) if found else Row(word, 0, 0, None)

    def leaders(self, context: str, key: str) -> Iterator[Row]:
        """The words after `context` whose keys start with `key`, commonest first."""
        sql = query("personal/leaders_with_prefix" if key else "personal/leaders")
        # The statement ends, and gives up its lock, when the caller drops the iterator.
        return map(Row._make, self._connection.execute(sql, {"context": context, "key": key}))

    def _total_after(self, context: str) -> int:
        found = self._connection.execute("SELECT total FROM context WHERE text = ?", [context])
        return sum(total for (total,) in found)


class Reader:
    """Lends the current snapshot for the length of a `with` block. It is not safe for threads."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._name = str(path.absolute())
        self._file: tuple[int, int] | None = None
        self._connection: sqlite3.Connection | None = None
        self._version: object = None
        self._snapshot: Snapshot | None = None

    def __enter__(self) -> Snapshot | None:
        """None while there is no file. Between queries, no lock is held."""
        try:
            status = os.stat(self._name)  # noqa: PTH116 (every query pays for this)
        except (FileNotFoundError, NotADirectoryError):
            self.close()
            return None
        except OSError as error:
            raise trouble(self._path, error) from error
        try:
            return self._begin((status.st_dev, status.st_ino))
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.DatabaseError):
                raise trouble(self._path, error) from error
            raise

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._connection is None:
            return
        # SQLite does not say which file it found damaged: this one, or the model.
        is_damaged = kind is sqlite3.DatabaseError and not _is_sound(self._connection)
        self._connection.rollback()
        if error and is_damaged:
            raise trouble(self._path, error) from error

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = self._version = self._snapshot = None

    def _begin(self, file: tuple[int, int]) -> Snapshot | None:
        if self._connection is None or file != self._file:
            self.close()  # the file was replaced, as by a backup
            self._connection, self._file = connect(self._path), file
        connection = self._connection
        connection.execute("BEGIN")
        version = connection.execute("PRAGMA data_version").fetchall()
        if version != self._version:
            is_made = version_of(connection, self._path) > 0
            self._snapshot = Snapshot(readable(connection, self._path)) if is_made else None
            self._version = version
        return self._snapshot


def _is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False
