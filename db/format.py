"""What every reader and writer of a model file agrees on. `schema.sql` has the tables."""

import json
import math
import os
import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

from nextword.errors import ModelError

APPLICATION_ID = 0x4E585744
FORMAT_VERSION = 1
MAX_ORDER = 6
ROOT = 0  # the id of the empty context
COST_SCALE = 1000  # cost = -COST_SCALE * ln(p)
CROWDED = 128  # a context with more followers is also in ngram_by_word; the queries say so too
# Katz's method leaves nothing for the unseen after a context whose counts are all trusted.
# Keeping this share back gives every word a probability.
KATZ_RESERVE = 1e-6

_PACKAGE = Path(__file__).parent.parent
_HEADER_BYTES = 100
_SETTINGS = {"order", "language", "counts", "closed_vocabulary", "first_word"}  # in every model
_PROBE = """SELECT (SELECT max(id) FROM word), (SELECT 1 FROM ngram_by_word)
    FROM context, context_text, ngram LIMIT 1"""


def schema() -> str:
    return (_PACKAGE / "schema.sql").read_text(encoding="utf-8")


@cache
def query(*names: str) -> str:
    """The SQL in the named files of `db/queries`, one after another."""
    files = (_PACKAGE / "db" / "queries" / f"{name}.sql" for name in names)
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def is_model(path: Path) -> bool:
    """Does the file bear a finished model's mark? It may still be damaged, or too new."""
    return _bears_mark(_header_and_size(path)[0])


def check_model(path: Path) -> None:
    try:
        if not path.exists():
            raise ModelError(
                f"There is no model at {path}. Check the path, or run `nextword build`."
            )
        header, size = _header_and_size(path)
    except OSError as error:
        raise _unreadable(path, error.strerror) from error
    if not _bears_mark(header):
        raise ModelError(
            f"{path} is not a nextword model. "
            "`nextword build` makes one from text, and `nextword import` from an ARPA file."
        )
    version = int.from_bytes(header[60:64])
    if version != FORMAT_VERSION:
        raise ModelError(
            f"{path} has format version {version}, and this nextword reads version "
            f"{FORMAT_VERSION}. Upgrade nextword, or build the model again."
        )
    page_size, pages = int.from_bytes(header[16:18]), int.from_bytes(header[28:32])
    if size < (1 << 16 if page_size == 1 else page_size) * pages:  # 1 stands for 65,536
        raise damaged(path, "the file is cut off")


def damaged(path: Path, cause: object) -> ModelError:
    return ModelError(f"{path} is damaged ({cause}). Copy it again, or build it with --replace.")


def raise_if_damaged(path: Path, connection: sqlite3.Connection, error: Exception) -> None:
    """After an error that nobody expected, search the file for its cause. This takes seconds."""
    if isinstance(error, sqlite3.DatabaseError) and "decode" in str(error):
        raise damaged(path, "it holds bytes that are not text") from error
    try:
        is_whole = (
            connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            and not connection.execute("PRAGMA foreign_key_check").fetchone()
        )
    except sqlite3.DatabaseError:
        is_whole = False
    if not is_whole:
        raise damaged(path, "it fails SQLite's checks") from error


def connect(path: str | os.PathLike[str]) -> sqlite3.Connection:
    """Open a model to read. It is never written in place, so it needs no locks."""
    path = Path(path)
    check_model(path)
    uri = f"{path.resolve().as_uri()}?immutable=1&mode=ro"
    try:
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    except sqlite3.DatabaseError as error:
        raise _unreadable(path, error) from error
    try:
        connection.execute(f"PRAGMA mmap_size = {1 << 40}")
        connection.execute("PRAGMA temp_store = MEMORY")
        _check_contents(connection)
    except (sqlite3.DatabaseError, ValueError, TypeError) as error:
        connection.close()
        raise damaged(path, error) from error
    if not connection.execute(
        "SELECT sqlite_compileoption_used('ENABLE_MATH_FUNCTIONS')"
    ).fetchone()[0]:
        for name, function in (("exp", math.exp), ("ln", math.log), ("pow", math.pow)):
            connection.create_function(name, -1, function, deterministic=True)
    return connection


def read_settings(connection: sqlite3.Connection) -> dict[str, Any]:
    rows = connection.execute("SELECT name, value FROM setting")
    return {name: json.loads(value) for name, value in rows}


def _check_contents(connection: sqlite3.Connection) -> None:
    """Read what every use of a model needs. Checking all of it would take seconds."""
    if missing := _SETTINGS - read_settings(connection).keys():
        raise ValueError(f"the setting {min(missing)} is missing")
    if not connection.execute(_PROBE).fetchall():
        raise ValueError("it has no n-grams")


def _unreadable(path: Path, cause: object) -> ModelError:
    return ModelError(f"Cannot read {path}: {cause}. Check the path and its permissions.")


def _header_and_size(path: Path) -> tuple[bytes, int]:
    """Both are of one file, even if a rebuild replaces it meanwhile."""
    if not path.is_file():
        return b"", 0
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES), os.fstat(file.fileno()).st_size


def _bears_mark(header: bytes) -> bool:
    return header[:16] == b"SQLite format 3\0" and int.from_bytes(header[68:72]) == APPLICATION_ID
