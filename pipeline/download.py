"""Fetch the SwiftKey corpus, a zip archive that the reader takes as it is."""

import os
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

import httpx
from filelock import FileLock, Timeout

from nextword.errors import InputError, OptionError
from nextword.pipeline.progress import Progress, silent

SWIFTKEY_URL = "https://d396qusza40orc.cloudfront.net/dsscapstone/dataset/Coursera-SwiftKey.zip"
SECONDS_OF_SILENCE = 60


def archive_name(url: str) -> str:
    """The name to keep a download under."""
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise OptionError(f"--url must be an http:// or https:// address, not {url!r}.")
    name = PurePosixPath(address.path.replace("\\", "/")).name.lstrip(".") or "corpus"
    return name if name.lower().endswith(".zip") else f"{name}.zip"


def members(path: Path) -> list[str] | None:
    """The files in a zip archive. None if it is missing or cut off: its index comes last."""
    try:
        with ZipFile(path) as archive:
            return [member.filename for member in archive.infolist() if not member.is_dir()]
    except (FileNotFoundError, BadZipFile):
        return None


def download(url: str, path: Path, *, replace: bool = False, progress: Progress = silent) -> bool:
    """Put the whole archive at the path, or change nothing. False if it was there already."""
    if path.exists() and not replace:
        if members(path) is None:
            raise OptionError(f"{path} exists but is not a whole zip archive. Add --replace.")
        return False
    # The name is fixed, so that the next run writes over what a killed one left.
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=0):
            try:
                with partial.open("wb") as file:
                    _fetch(url, file, progress)
                    file.flush()
                    os.fsync(file.fileno())
                if members(partial) is None:
                    raise InputError(
                        f"{url} did not send a whole zip archive. Try again, or give another --url."
                    )
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    except Timeout:
        raise OptionError(f"Another download is writing {path}. Wait for it to end.") from None
    except OSError as error:
        raise OptionError(
            f"Cannot write {path}: {error.strerror}. Choose another folder with --output."
        ) from error
    return True


def _fetch(url: str, file: IO[bytes], progress: Progress) -> None:
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=SECONDS_OF_SILENCE) as reply:
            if not reply.is_success:
                raise InputError(
                    f"{url} answered {reply.status_code} {reply.reason_phrase}. "
                    "Try again later, or give another --url."
                )
            total = int(reply.headers.get("Content-Length", 0)) or None
            for chunk in reply.iter_bytes():
                file.write(chunk)
                progress("Downloading", reply.num_bytes_downloaded, total)
    except httpx.HTTPError as error:
        raise InputError(
            f"Could not download {url}: {str(error).rstrip('.') or type(error).__name__}. "
            "Check the connection and try again, or give another --url."
        ) from error
