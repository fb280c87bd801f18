"""Bytes to UTF-8. A byte that does not fit the file's encoding stops the read."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import chain, islice

from nextword.errors import InputError
from nextword.pipeline.read.sniffing import is_utf8, narrow_encoding
from nextword.pipeline.read.stored import StoredFile

# Python decodes pieces of this size several times as fast as whole blocks.
PIECE_SIZE = 8192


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
        # That byte may begin a character whose other three lie beyond the block.
        ahead = [block, *islice(blocks, 3)]
        probe = block + b"".join(later[:3] for later in ahead[1:])[:3]
        encoding = "utf-8" if is_utf8(probe) else narrow_encoding(file.blocks())
        blocks = chain(ahead, blocks)
    encoding = codecs.lookup(encoding).name.removesuffix("-sig")
    announce(encoding)
    decoded = filter(None, _transcoded(file, blocks, encoding, offset))
    yield next(decoded, b"").removeprefix(codecs.BOM_UTF8)
    yield from decoded


def _transcoded(
    file: StoredFile, blocks: Iterable[bytes], encoding: str, offset: int
) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain(blocks, [b""]):
        held = decoder.getstate()[0]
        texts = []
        try:
            for start in range(0, len(block) or 1, PIECE_SIZE):
                piece = block[start : start + PIECE_SIZE]
                offset += len(piece)
                texts.append(decoder.decode(piece, final=not block))
            if encoding == "utf-8":
                # Already what is wanted: cutting it costs much less than encoding it again.
                whole = held + block
                yield whole[: len(whole) - len(decoder.getstate()[0])]
            else:
                yield "".join(texts).encode()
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
