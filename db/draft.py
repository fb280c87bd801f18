"""Writing a model so that readers see the old file or the new one, and never anything between.

Writing goes through APSW, whose SQLite takes rows faster than the standard library's.
"""

import errno
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw
from filelock import FileLock

from nextword.db.format import APPLICATION_ID, is_model, schema
from nextword.errors import ModelError


class ModelExistsError(ModelError):
    """The path holds a model, and nobody asked to replace it."""


class Draft:
    """A model being written, in a scratch folder beside the path that it will take."""

    def __init__(self, folder: Path, name: str = "draft") -> None:
        self.folder = folder
        self.path = folder / name

    @contextmanager
    def create(self) -> Iterator[apsw.Connection]:
        """Start from empty tables."""
        self.path.unlink(missing_ok=True)
        with self._writing(schema()) as connection:
            yield connection

    @contextmanager
    def copy(self, model: Path) -> Iterator[apsw.Connection]:
        """Start from a finished model."""
        with model.open("rb") as original, self.path.open("wb") as copy:
            header = original.read(100)
            copy.write(header[:68] + bytes(4) + header[72:])  # without the application id
            shutil.copyfileobj(original, copy)
        with self._writing("") as connection:
            yield connection

    @contextmanager
    def _writing(self, script: str) -> Iterator[apsw.Connection]:
        with closing(_connect(self.path)) as connection:
            connection.execute(f"BEGIN; {script}")
            yield connection
            connection.execute("COMMIT")

    def publish(self, target: Path) -> None:
        _sync(self.path)
        with closing(_connect(self.path)) as connection:
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        _sync(self.path)
        if target.exists():
            shutil.copymode(target, self.path)
        self.path.replace(target)
        if os.name == "posix":
            _sync(target.parent, os.O_RDONLY)


@contextmanager
def drafting(path: Path, *, replace: bool) -> Iterator[Draft]:
    """Lock `path`, lend a draft, and put it in place if the block ends well.

    A second writer waits its turn. Whatever a killed one left behind is cleared.
    """
    target = path.resolve()
    _check_target(path, replace)
    folder = target.with_name(f".{target.name}.building")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _locked(target.with_name(f".{target.name}.lock")):
            shutil.rmtree(folder, ignore_errors=True)
            _check_target(path, replace)
            folder.mkdir(mode=0o700)
            try:
                draft = Draft(folder)
                yield draft
                _check_target(path, replace)
                draft.publish(target)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except (OSError, apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise _cannot_write(path, error) from error


def write_settings(connection: apsw.Connection, settings: Mapping[str, object]) -> None:
    rows = [(name, json.dumps(value)) for name, value in settings.items()]
    connection.executemany("REPLACE INTO setting VALUES (?, ?)", rows)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with FileLock(path):
        try:
            yield
        finally:
            # Safe while it is held: filelock retries if the file it waited on was unlinked.
            with suppress(OSError):
                path.unlink()


def _check_target(path: Path, replace: bool) -> None:
    if not path.exists():
        return
    if not is_model(path):
        raise ModelError(
            f"{path} is not a nextword model, so it is not replaced. Use another --db."
        )
    if not replace:
        raise ModelExistsError(f"{path} already holds a model. Add --replace, or use another --db.")


def _cannot_write(path: Path, error: Exception) -> ModelError:
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    fix = (
        "Free some disk space there, or use a --db on another disk."
        if full or "disk" in str(error)
        else "Check that the folder can be written and has room, or use another --db."
    )
    return ModelError(f"Cannot write {path}: {error}. {fix} Nothing was changed.")


def _connect(path: Path) -> apsw.Connection:
    connection = apsw.Connection(str(path))
    # A draft that fails is thrown away whole, so it needs no journal.
    for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -8000"):
        connection.execute(f"PRAGMA {pragma}").fetchall()
    return connection


def _sync(path: Path, flags: int = os.O_RDWR) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
