"""What chardet is asked about a file, and which bytes it is shown."""

import codecs
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chardet import DetectionDict

# Controls other than white space, Ctrl-Z and Escape: a tenth of random bytes, and rare in text.
CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])

# What editors and spreadsheets save in. Among all that chardet knows, a short text fits too many.
_LIKELIEST = ["cp1252", "cp1251"]
_LIKELY = [
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("big5", "euc-jp", "gb18030", "iso8859-2", "koi8-r", "mac-roman"),
]
_FEW_BYTES = 8
_SAMPLE_SIZE = 200_000
_FROM_ACCENT = re.compile(rb"[\x80-\xff][^\r\n]{0,200}\S{0,2000}")


def detect(sample: bytes, candidates: list[str] | None = None) -> "DetectionDict":
    import chardet

    return chardet.detect(sample, compat_names=False, include_encodings=candidates)


def is_utf8(start: bytes) -> bool:
    """Whether these bytes are UTF-8, allowing for a character cut off at their end."""
    try:
        text, _ = codecs.utf_8_decode(start, "strict", False)
    except UnicodeDecodeError:
        return False
    # With nothing but ASCII before it, the cut-off character may be a last "é" in Windows-1252.
    return start.isascii() or not text.isascii()


def narrow_encoding(blocks: Iterable[bytes]) -> str:
    """Name the encoding of a file that is not UTF-16 or UTF-32, nor flawless UTF-8."""
    passages = _telling_passages(blocks)
    sample = b"\n".join(passages).translate(None, CONTROLS + b"\x1a\x1b")
    if sample.startswith(codecs.BOM_UTF8) or _is_flawed_utf8(passages):
        return "utf-8"
    high_bytes = len(sample) - len(sample.decode("ascii", "ignore"))
    candidates = _LIKELIEST if high_bytes < _FEW_BYTES else _LIKELY
    return detect(sample, candidates)["encoding"] or "cp1252"


def _telling_passages(blocks: Iterable[bytes]) -> list[bytes]:
    """The text around bytes that are not ASCII, however far into the file they lie."""
    passages = []
    size = 0
    for block in blocks:
        end = 0
        for found in () if block.isascii() else _FROM_ACCENT.finditer(block):
            passages.append(block[max(end, found.start() - 40) : found.end()].lstrip())
            end = found.end()
            size += len(passages[-1])
            if size > _SAMPLE_SIZE:
                return passages
    return passages


def _is_flawed_utf8(passages: list[bytes]) -> bool:
    """Any bytes pass for some old encoding, but old encodings seldom pass for UTF-8."""
    sample = b"\n".join(passages)
    text = sample.decode(errors="ignore")
    stray_bytes = len(sample) - len(text.encode())
    sound_characters = len(text) - len(text.encode("ascii", "ignore"))
    sound_passages = sum(is_utf8(passage + b"\n") for passage in passages)
    return sound_characters >= stray_bytes or 10 * sound_passages >= len(passages)
