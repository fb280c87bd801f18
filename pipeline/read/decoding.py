"""Bytes to UTF-8. chardet names the encoding; a byte that does not fit it stops the read."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import TYPE_CHECKING

from nextword.errors import InputError
from nextword.pipeline.read.stored import StoredFile

if TYPE_CHECKING:
    from chardet import DetectionDict

SAMPLE_SIZE = 200_000


def detect(sample: bytes) -> "DetectionDict":
    import chardet

    return chardet.detect(sample, prefer_superset=True, compat_names=False)


def utf8_blocks(
    file: StoredFile, encoding: str | None, announce: Callable[[str], None]
) -> Iterator[bytes]:
    """Give the file as UTF-8 without a mark, and announce the encoding that it had."""
    blocks = file.blocks()
    offset = 0
    if encoding is None:
        announce("utf-8")
        # ASCII reads alike in every candidate, so the choice waits for the first other byte.
        for block in blocks:
            if not block.isascii():
                break
            offset += len(block)
            yield block
        else:
            return
        encoding = "utf-8" if is_utf8(block) else _encoding_of(file)
        blocks = chain([block], blocks)
    encoding = codecs.lookup(encoding).name.removesuffix("-sig")
    announce(encoding)
    decoded = _transcoded(file, blocks, encoding, offset)
    yield next(decoded).removeprefix(codecs.BOM_UTF8)
    yield from decoded


def is_utf8(start: bytes) -> bool:
    """Whether these bytes are UTF-8, allowing for a character cut off at their end."""
    try:
        text, _ = codecs.utf_8_decode(start, "strict", False)
    except UnicodeDecodeError:
        return False
    # With nothing but ASCII before it, the cut-off character may be a last "é" in Windows-1252.
    return start.isascii() or not text.isascii()


def _encoding_of(file: StoredFile) -> str:
    """Judge by the lines that are not ASCII, however far into the file they lie."""
    lines: list[bytes] = []
    size = 0
    for block in file.blocks():
        telling = [line for line in block.splitlines() if not line.isascii()]
        lines += telling
        size += sum(len(line) - len(line.decode("ascii", "ignore")) for line in telling)
        if size > SAMPLE_SIZE // 10:
            break
    if _is_flawed_utf8(lines):
        return "utf-8"
    # Words, not lines: one accent may sit at the far end of a very long line.
    sample = b"\n".join(map(_around_first_accent, lines))
    return detect(sample + b"\n")["encoding"] or "utf-8"


def _around_first_accent(line: bytes) -> bytes:
    first = line.decode("ascii", "replace").index("\ufffd")
    return line[max(0, first - 200) :]


def _is_flawed_utf8(lines: list[bytes]) -> bool:
    """Any bytes pass for some old encoding, but old encodings seldom pass for UTF-8."""
    sample = b"\n".join(lines)
    text = sample.decode(errors="ignore")
    stray_bytes = len(sample) - len(text.encode())
    sound_characters = len(text) - len(text.encode("ascii", "ignore"))
    sound_lines = sum(is_utf8(line + b"\n") for line in lines)
    return sound_characters >= stray_bytes or sound_lines * 10 >= len(lines)


def _transcoded(
    file: StoredFile, blocks: Iterable[bytes], encoding: str, offset: int
) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain(blocks, [b""]):
        offset += len(block)
        held = decoder.getstate()[0]
        try:
            text = decoder.decode(block, final=not block)
            if encoding == "utf-8":
                # Already what is wanted: cutting it costs much less than encoding it again.
                whole = held + block
                yield whole[: len(whole) - len(decoder.getstate()[0])]
            else:
                yield text.encode()
        except UnicodeDecodeError as error:
            place = offset - len(error.object) + error.start
            raise InputError(
                f"{file.name}, line {_line_at(file, encoding, place)}: byte "
                f"0x{error.object[error.start]:02X} at offset {place} is not valid {encoding}. "
                f"Correct it, drop all such bytes with `iconv -c -f {encoding} -t utf-8`, "
                "or name the file's real encoding with --encoding."
            ) from None
        except UnicodeError as error:
            raise InputError(
                f"{file.name} is not {encoding} ({error}). Name its real encoding with --encoding."
            ) from None


def _line_at(file: StoredFile, encoding: str, offset: int) -> int:
    """Counting lines would slow every read, so a failed one goes back for them."""
    lenient = codecs.getincrementaldecoder(encoding)("replace")
    decoder = IncrementalNewlineDecoder(lenient, translate=True)
    line = 1
    for block in file.blocks():
        last = offset <= len(block)
        line += decoder.decode(block[:offset], final=last).count("\n")
        if last:
            break
        offset -= len(block)
    return line
