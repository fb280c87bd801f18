"""Blocks of UTF-8, and the documents in them: each ends with a line feed."""

import re
from collections.abc import Iterable, Iterator

from nextword.pipeline.read.stored import BLOCK_SIZE

_LINE_END = re.compile(r"\r\n?|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")


def with_line_feeds(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """End every line, the last too, with a line feed alone."""
    after_return = False
    ended = True
    for block in filter(None, blocks):
        if after_return:
            block = block.removeprefix(b"\n")
        after_return = block.endswith(b"\r")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            ended = block.endswith(b"\n")
            yield block
    if not ended:
        yield b"\n"


def as_paragraphs(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Join hard-wrapped lines, so that only a blank line ends a document."""
    in_paragraph = in_line = False
    for block in blocks:
        joined = bytearray()
        for index, piece in enumerate(block.split(b"\n")):
            if index:
                if in_paragraph and not in_line:
                    joined += b"\n"
                    in_paragraph = False
                in_line = False
            if in_line:
                joined += piece
            elif piece := piece.lstrip():
                joined += b" " + piece if in_paragraph else piece
                in_paragraph = in_line = True
        if joined:
            yield bytes(joined)
    if in_paragraph:
        yield b"\n"


def to_lines(blocks: Iterable[bytes]) -> Iterator[str]:
    unfinished: list[str] = []
    for block in blocks:
        *lines, rest = block.decode().split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from lines
        unfinished.append(rest)


def to_blocks(documents: Iterable[str]) -> Iterator[bytes]:
    """Put each document on one line."""
    batch: list[str] = []
    size = 0
    for document in documents:
        if "\n" in document or "\r" in document:
            document = _LINE_END.sub(" ", document)
        batch += (document, "\n")
        size += len(document) + 1
        if size >= BLOCK_SIZE:
            yield from _encoded("".join(batch))
            batch.clear()
            size = 0
    yield from _encoded("".join(batch))


def _encoded(text: str) -> Iterator[bytes]:
    for start in range(0, len(text), BLOCK_SIZE):
        # JSON can spell half of an emoji, which UTF-8 cannot.
        yield _SURROGATE.sub("\ufffd", text[start : start + BLOCK_SIZE]).encode()
