"""What a file is, by its name and its first bytes."""

import codecs
import re
from enum import Enum
from pathlib import PurePath

from nextword.pipeline.read.sniffing import CONTROLS, detect, is_utf8

HEAD_SIZE = 8192


class Format(Enum):
    TEXT = (".txt", ".text")
    MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
    HTML = (".html", ".htm", ".xhtml")
    CSV = (".csv", ".tsv", ".tab")
    JSON = (".jsonl", ".ndjson", ".json")
    PARQUET = (".parquet", ".pq")
    ZIP = (".zip",)


TABLES = (Format.CSV, Format.JSON, Format.PARQUET)

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)
_FORMATS = {suffix: format for format in Format for suffix in format.value}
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


def identify(name: str, head: bytes, encoding: str | None) -> tuple[Format, str | None]:
    """Give a file's format, and the encoding given or else UTF-16 or UTF-32 if it is those."""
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
    controls = len(head) - len(head.translate(None, CONTROLS))
    if not controls and is_utf8(head):
        return format, encoding

    found = detect(head)
    for candidate in (encoding, found["encoding"]):
        if candidate and _is_wide(head, candidate):
            return format, encoding or candidate
    if found["mime_type"] == "application/x-tar":
        raise NotText("a tar archive", "Unpack it, and give the folder")
    has_signature = not found["encoding"] and found["mime_type"] != "application/octet-stream"
    if has_signature and not is_utf8(head):
        raise NotText(f"a binary file ({found['mime_type']})")
    if controls > max(8, len(head) // 20) or 5 * controls > 2 * len(head):
        raise NotText(
            "a binary file", "If it is UTF-16 without a byte-order mark, add --encoding utf-16-le"
        )
    return format, encoding


def _is_wide(head: bytes, encoding: str) -> bool:
    """Whether this is UTF-16 or UTF-32. chardet says so of a short text with one NUL, too."""
    codec = codecs.lookup(encoding).name
    if not codec.startswith(("utf-16", "utf-32")):
        return False
    text = head.decode(codec, "replace")
    is_marked = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    gaps_kept, gaps = text.count(" ") + text.count("\n"), head.count(b" ") + head.count(b"\n")
    return is_marked or 2 * gaps_kept > gaps or 5 * head.count(0) > 2 * len(head)
