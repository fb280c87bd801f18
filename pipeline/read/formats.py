"""What a file is, by its name and its first bytes."""

import re
from enum import Enum
from pathlib import PurePath

from nextword.pipeline.read.decoding import detect, is_utf8

HEAD_SIZE = 8192


class Format(Enum):
    TEXT = (".txt", ".text")
    MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
    HTML = (".html", ".htm", ".xhtml")
    CSV = (".csv", ".tsv", ".tab")
    JSON = (".jsonl", ".ndjson", ".json")
    PARQUET = (".parquet", ".pq")
    ZIP = (".zip",)


TABLES = (Format.CSV, Format.JSON, Format.PARQUET)

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)
_FORMATS = {suffix: format for format in Format for suffix in format.value}
# Controls other than white space, Ctrl-Z and Escape: a tenth of random bytes, and rare in text.
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_SAVE_AS_TEXT = "Save its text as a plain text file, and give that"


class NotText(Exception):
    """An error for a file that the user named; in a folder, a reason to skip it."""

    def __init__(self, kind: str, fix: str = _SAVE_AS_TEXT) -> None:
        self.kind = kind
        self.fix = fix


def stem(name: str) -> str:
    """A file's name less its folder and the endings that only tell its format."""
    path = _uncompressed(name)
    return (path.stem if path.suffix.lower() in _FORMATS else path.name).lstrip(".") or "text"


def _uncompressed(name: str) -> PurePath:
    return PurePath(_COMPRESSED.sub("", name))


def identify(name: str, head: bytes) -> tuple[Format, str | None]:
    """Give a file's format, and its encoding if that is UTF-16 or UTF-32, which look binary."""
    suffix = _uncompressed(name).suffix.lower()
    format = _FORMATS.get(suffix, Format.TEXT)
    if head.startswith(b"PK\x03\x04") and not suffix:
        return Format.ZIP, None
    if head.startswith(b"PAR1\x15"):
        return Format.PARQUET, None
    if format in (Format.ZIP, Format.PARQUET):
        return format, None
    # These two can be pure ASCII.
    if head.startswith(b"%PDF-"):
        raise NotText("a PDF", "Take its text out first, for instance with pdftotext")
    if head.startswith(b"{\\rtf"):
        raise NotText("an RTF document")
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if not controls and is_utf8(head):
        return format, None

    found = detect(head)
    if (found["encoding"] or "").startswith(("utf-16", "utf-32")):
        return format, found["encoding"]
    if found["mime_type"] == "application/x-tar":
        raise NotText("a tar archive", "Unpack it, and give the folder")
    has_signature = not found["encoding"] and found["mime_type"] != "application/octet-stream"
    if has_signature and not is_utf8(head):
        raise NotText(f"a binary file ({found['mime_type']})")
    if controls > max(8, len(head) // 20):
        raise NotText("a binary file")
    return format, None
