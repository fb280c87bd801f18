"""Stage 1: sources to chunks of UTF-8 text, sampled if that was asked for."""

import random
import re
from collections.abc import Iterable, Iterator

from nextword.pipeline.options import BuildOptions
from nextword.pipeline.read import Source

CHUNK_BYTES = 6_000_000
_UP_TO_LAST_SPACE = re.compile(rb".*[\x00-\x1a\x1c-\x20]", re.DOTALL)


def sampled(source: Source, options: BuildOptions) -> Iterator[bytes]:
    """The source's blocks, less the lines that sampling leaves out."""
    if options.sample is None and options.sample_lines is None:
        yield from source.blocks()
        return
    choices = line_choices(source, options)
    keep = next(choices)
    for block in source.blocks():
        kept = []
        for line in block.splitlines(keepends=True):
            if keep:
                kept.append(line)
            if line.endswith(b"\n"):
                keep = next(choices)
        yield b"".join(kept)


def line_choices(source: Source, options: BuildOptions) -> Iterator[bool]:
    """Whether to keep each line in turn."""
    chance = random.Random(options.seed).random
    wanted = options.sample_lines
    if wanted is None:
        while True:
            yield chance() < (options.sample or 1)
    # Selection sampling (Knuth's Algorithm S): exactly that many lines, each equally likely.
    for left in range(sum(block.count(b"\n") for block in source.blocks()), 0, -1):
        keep = chance() * left < wanted
        wanted -= keep
        yield keep
    yield False


def chunks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut text after a line where possible, else after a space, whatever its blocks were."""
    pending = bytearray()
    searched = 0
    for block in blocks:
        pending += block
        while len(pending) > CHUNK_BYTES:
            cut = pending.rfind(b"\n", 0, CHUNK_BYTES) + 1 if not searched else 0
            if not cut:
                spaced = _UP_TO_LAST_SPACE.match(pending, searched, searched + CHUNK_BYTES)
                cut = spaced.end() if spaced else 0
            if not cut:
                # One enormous run. It is never cut, and never searched twice.
                if searched >= len(pending):
                    break
                searched = min(searched + CHUNK_BYTES, len(pending))
                continue
            yield bytes(pending[:cut])
            del pending[:cut]
            searched = 0
    if pending:
        yield bytes(pending)
