"""A model while it is written. It bears the mark of a model only once it is whole.

Writing goes through APSW, whose SQLite takes rows faster than the standard library's.
"""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from nextword.db.format import APPLICATION_ID, is_model, schema
from nextword.db.replacing import replacing, sync
from nextword.errors import ModelError


class ModelExistsError(ModelError):
    """The path holds a model, and nobody asked to replace it."""


class Draft:
    """A model being written, in a scratch folder beside the path that it will take."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder = folder
        self.path = folder / name
        # SQLite takes names as UTF-8, and a path need not be. A URI spells any bytes.
        self.uri = self.path.as_uri()

    @contextmanager
    def create(self, page_size: int = 4096) -> Iterator[apsw.Connection]:
        """Start from empty tables."""
        self.path.unlink(missing_ok=True)
        with self._writing(f"PRAGMA page_size = {page_size}; BEGIN; {schema()}") as connection:
            yield connection

    @contextmanager
    def copy(self, model: Path) -> Iterator[apsw.Connection]:
        """Start from a finished model."""
        with model.open("rb") as original, self.path.open("wb") as copy:
            header = original.read(100)
            copy.write(header[:68] + bytes(4) + header[72:])  # without the application id
            shutil.copyfileobj(original, copy)
        with self._writing("BEGIN") as connection:
            yield connection

    @contextmanager
    def _writing(self, script: str) -> Iterator[apsw.Connection]:
        with closing(_connect(self.uri)) as connection:
            connection.execute(script)
            yield connection
            connection.execute("COMMIT")

    def mark_finished(self) -> None:
        sync(self.path)
        with closing(_connect(self.uri)) as connection:
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


@contextmanager
def drafting(path: Path, *, replace: bool) -> Iterator[Draft]:
    """Lock `path`, lend a draft, and put it in place if the block ends well.

    A second writer waits its turn. Whatever a killed one left behind is cleared.
    """
    with replacing(path, lambda: _check_target(path, replace)) as new:
        draft = Draft(new.parent, new.name)
        yield draft
        draft.mark_finished()


def write_settings(connection: apsw.Connection, settings: Mapping[str, object]) -> None:
    rows = [(name, json.dumps(value)) for name, value in settings.items()]
    connection.executemany("REPLACE INTO setting VALUES (?, ?)", rows)


def _check_target(path: Path, replace: bool) -> None:
    if not path.exists():
        return
    if not is_model(path):
        raise ModelError(
            f"{path} is not a nextword model, so it is not replaced. Use another --db."
        )
    if not replace:
        raise ModelExistsError(f"{path} already holds a model. Add --replace, or use another --db.")


def _connect(uri: str) -> apsw.Connection:
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE | apsw.SQLITE_OPEN_URI
    connection = apsw.Connection(uri, flags)
    # A draft that fails is thrown away whole, so it needs no journal.
    for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -8000"):
        connection.execute(f"PRAGMA {pragma}").fetchall()
    return connection
