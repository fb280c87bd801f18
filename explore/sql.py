"""A user's own SQL, which can only read."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from nextword.db.format import connect, damaged
from nextword.errors import OptionError

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def run_sql(path: Path, sql: str, parameters: Mapping[str, str]) -> Iterator[sqlite3.Cursor]:
    with closing(connect(path)) as connection:
        # The model is open read-only, but ATTACH and VACUUM INTO could still write other files.
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.execute("PRAGMA query_only = ON")
        connection.text_factory = lambda text: text.decode("utf-8", "replace")
        # Python sees Ctrl-C only while it runs code of its own.
        connection.set_progress_handler(lambda: None, 100_000)
        try:
            cursor = Database(connection, execute_plugins=False).execute(sql, dict(parameters))
            if cursor.description is None:
                raise OptionError("That SQL gives no rows. Give one SELECT statement.")
            yield cursor
        except sqlite3.Error as error:
            raise _explained(path, error) from error


def _explained(path: Path, error: sqlite3.Error) -> BaseException:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_INTERRUPT:
        return KeyboardInterrupt()
    if code in _DAMAGE:
        return damaged(path, error)
    if code == sqlite3.SQLITE_READONLY or "attached" in str(error):
        return OptionError("`nextword sql` only reads the model. Give one SELECT statement.")
    fix = (
        "Give each :name a value with -p NAME=VALUE."
        if "binding" in str(error)
        else 'To see the tables, run: nextword sql "SELECT sql FROM sqlite_schema"'
    )
    return OptionError(f"The SQL failed: {str(error).rstrip('.')}. {fix}")
