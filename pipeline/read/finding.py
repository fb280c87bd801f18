"""The files inside a folder or a zip archive."""

import re
import weakref
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath

from nextword.errors import InputError
from nextword.pipeline.read.stored import StoredFile, display_name, on_disk, reading

# Told a file's name and why it is left out.
Skip = Callable[[str, str], None]

_LOCALE = re.compile(r"(?<![A-Za-z])[a-z]{2}_[A-Z]{2}(?![A-Za-z])")


def folder_files(folder: Path, match: str | None, skip: Skip) -> dict[str, StoredFile]:
    """Give each wanted file by its path within the folder."""
    files = {}
    for path in _walk(folder, {folder.resolve()}, skip):
        inner = path.relative_to(folder).as_posix()
        if not _matches(inner, match):
            continue
        if path.is_file():
            files[inner] = on_disk(path)
        else:
            skip(display_name(path), "not a regular file" if path.exists() else "a broken link")
    return files


def _walk(folder: Path, visited: set[Path], skip: Skip) -> Iterator[Path]:
    with reading(str(folder)):
        paths = sorted(folder.iterdir())
    for path in paths:
        if _is_hidden(path.name):
            skip(display_name(path), "hidden")
        elif not path.is_dir():
            yield path
        elif path.resolve() not in visited:  # links can form a loop
            visited.add(path.resolve())
            yield from _walk(path, visited, skip)


def archive_files(stored: StoredFile, match: str | None, skip: Skip) -> dict[str, StoredFile]:
    """Give each wanted member by its path within the archive."""
    from zipfile import ZipFile

    # Members share one open archive: opening it for each would read its whole index each time.
    with reading(stored.name):
        stream = stored.open()
        try:
            archive = ZipFile(stream)
        except Exception:
            stream.close()
            raise
    weakref.finalize(archive, stream.close)
    files = {}
    for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
        inner = member.filename.replace("\\", "/")
        name = f"{stored.name}/{inner}"
        if inner.endswith("/") or not _matches(inner, match):
            continue
        if any(map(_is_hidden, PurePosixPath(inner).parts)):
            skip(name, "hidden")
        elif member.flag_bits & 1:
            raise InputError(f"{name} needs a password. Unpack the archive, and give the folder.")
        else:
            files[inner] = StoredFile(
                name,
                partial(archive.open, member),
                member.compress_size,
                stored.identity and f"{stored.identity}/{inner}",
                stored.path,
                member.file_size,
            )
    return files


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "desktop.ini")


def _matches(path: str, pattern: str | None) -> bool:
    return pattern is None or any(
        fnmatchcase(name, pattern) for name in (path, PurePosixPath(path).name)
    )


def locales(paths: Sequence[str]) -> list[str]:
    """The tags such as en_US in these paths, if most have one: my_CV.txt alone is no language."""
    tags = [found[0] for path in paths if (found := _LOCALE.search(path))]
    return sorted(set(tags)) if 2 * len(tags) > len(paths) else []


def usual_locale(tags: Sequence[str]) -> str:
    """The one to suggest: English is the default language."""
    return next((tag for tag in tags if tag.startswith("en")), tags[0])
