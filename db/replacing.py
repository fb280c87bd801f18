"""Writing a file so that readers see the old one or the new one, and never anything between."""

import errno
import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw
from filelock import FileLock, Timeout

from nextword.errors import ModelError, NextwordError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_REMOVALS = 5
_SQLITE_DISK_ERRORS = (apsw.SQLITE_FULL, apsw.SQLITE_IOERR, apsw.SQLITE_CANTOPEN)


@contextmanager
def replacing(path: Path, check: Callable[[], None]) -> Iterator[Path]:
    """Lend a path in a scratch folder, and move its file to `path` if the block ends well.

    `check` raises if `path` may not be written. It runs again whenever time has passed.
    """
    target = Path(os.path.realpath(path))
    with _explained(path):
        check()
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = target.with_name(f".{target.name}.building")
        with held_folder(folder, f"Waiting for another nextword to finish writing {path}."):
            check()
            new = folder / "new"
            try:
                yield new
            except OSError as error:
                if is_about(error, folder) or (error.errno in _NO_ROOM and not error.filename):
                    raise
                raise NextwordError(f"{error}. {path} was not changed.") from error
            sync(new)
            check()
            if target.exists():
                shutil.copymode(target, new)
            new.replace(target)
            # The file is in place by now, and some systems cannot sync a folder.
            with suppress(OSError):
                sync(target.parent, os.O_RDONLY)


@contextmanager
def held_folder(folder: Path, waiting: str | None = None) -> Iterator[None]:
    """Hold an empty, private folder, and remove it afterwards.

    If a live process holds it, log `waiting` and wait; without that, raise TimeoutError.
    """
    lock = FileLock(lock_of(folder))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if waiting is None:
            raise
        logging.getLogger("nextword").warning(waiting)
        lock.acquire()
    try:
        shutil.rmtree(folder, ignore_errors=True)  # what a killed process left
        folder.mkdir(mode=0o700)
        yield
    finally:
        # A cluster's tasks may add files meanwhile, but not once the folder has gone.
        for _ in range(_REMOVALS):
            shutil.rmtree(folder, ignore_errors=True)
        # A folder that stays keeps its lock file, which leads the next run to it. Unlinking that is
        # safe while it is held: filelock retries if the file it waited on was unlinked.
        with suppress(OSError):
            if not folder.exists():
                lock_of(folder).unlink()
        lock.release()


def lock_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


def is_about(error: OSError, folder: Path) -> bool:
    name = error.filename
    return isinstance(name, str | Path) and Path(name).is_relative_to(folder)


def sync(path: Path, flags: int = os.O_RDWR) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _cannot_write(path, error.strerror or error, error.errno in _NO_ROOM) from error
    except (apsw.Error, sqlite3.Error) as error:
        code = getattr(error, "result", None) or getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in _SQLITE_DISK_ERRORS:
            raise
        raise _cannot_write(path, error, code != apsw.SQLITE_CANTOPEN) from error


def _cannot_write(path: Path, cause: object, is_full: bool) -> ModelError:
    fix = (
        "Free some disk space there, or write to another disk."
        if is_full
        else "Check the path and the folder's permissions, or write to another folder."
    )
    return ModelError(f"Cannot write {path}: {cause}. {fix} Nothing was changed.")
