"""The bytes of one file, wherever it is kept and however it is compressed."""

import io
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from nextword.errors import InputError

BLOCK_SIZE = 1 << 20


@dataclass(eq=False)
class StoredFile:
    name: str  # for messages; its ending tells the format
    open: Callable[[], IO[bytes]]
    size: int  # on disk
    identity: str | None = None  # the same by any route to the file; a pipe has none
    path: Path | None = None  # the file itself, or the archive that holds it
    member_size: int | None = None  # once taken out of its archive
    position: int = 0

    def blocks(self) -> Iterator[bytes]:
        """Read it all, and keep `position` up to date."""
        self.position = 0
        scale = self.size / self.member_size if self.member_size else 1
        with self._decompressed() as (packed, stream):
            while block := stream.read(BLOCK_SIZE):
                self.position = int(packed.tell() * scale)
                yield block
        self.position = self.size

    def head(self, size: int) -> bytes:
        with self._decompressed() as (_, stream):
            return stream.read(size)

    @contextmanager
    def _decompressed(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        from xopen import xopen

        with reading(self.name), self.open() as packed, xopen(packed, "rb", threads=0) as stream:
            yield packed, stream


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Name the file in any failure: each decompressor has exceptions of its own."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(
                f"Cannot read {name}: {error.strerror}. Check the path and its permissions."
            ) from error
        raise InputError(
            f"{name} is cut off or damaged ({error}). Download or copy it again."
        ) from error


def on_disk(path: Path) -> StoredFile:
    with reading(str(path)):
        size = path.stat().st_size
    return StoredFile(display_name(path), lambda: path.open("rb"), size, str(path.resolve()), path)


def display_name(path: str | Path) -> str:
    """A file's name may hold bytes that are not text, which SQLite and JSON refuse."""
    return os.fsencode(path).decode(errors="replace")


def spooled(name: str, pipe: IO[bytes]) -> StoredFile:
    """Keep what came through a pipe, so that it can be read again."""
    try:
        spool = _Spool()
        shutil.copyfileobj(pipe, spool.file, BLOCK_SIZE)
        spool.file.flush()
    except OSError as error:
        raise InputError(
            f"Cannot copy {name} to the temporary folder: {error.strerror}. "
            "Set TMPDIR to a folder with room, or save the text and name its file."
        ) from error
    return StoredFile(name, lambda: io.BufferedReader(_Cursor(spool)), spool.file.tell())


class _Spool:
    """Lives as long as its readers. It has no name on disk, so a killed process leaves nothing."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        # Closing the buffer would try again to write what a full disk refused.
        weakref.finalize(self, self.file.raw.close)


class _Cursor(io.RawIOBase):
    """A reader with a place of its own in a spool."""

    def __init__(self, spool: _Spool) -> None:
        self._spool = spool
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._spool.file.seek(self._offset)
        self._offset = self._spool.file.seek(offset, whence)
        return self._offset

    def readinto(self, buffer: Any) -> int:
        self._spool.file.seek(self._offset)
        count = self._spool.file.readinto(buffer)
        self._offset += count
        return count
