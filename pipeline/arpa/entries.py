"""The lines of a section as arrays. Each is a log10 probability, n tokens, and maybe a backoff."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from nextword.errors import InputError
from nextword.pipeline.arpa.sections import Piece, malformed, quoted
from nextword.pipeline.arrays import Floats, Ints

# What ARPA files write for the logarithm of zero.
LOG_ZERO = -99
# Five backoffs of this size still multiply to a finite number. No real model comes near it.
_MOST_BACKOFF = 50
# Rounding leaves some toolkits' certainties a little above a logarithm of 0.
_ROUNDING = 0.001


class Entries(NamedTuple):
    lines: Ints
    probability: Floats
    tokens: pa.Array
    """Those of the first n-gram, then of the second, and so on."""
    backoff: Floats
    """0 where the line has none."""


def parse(piece: Piece) -> Entries:
    n, codes = piece.n, np.frombuffer(piece.text, np.uint8)
    is_line_feed = codes == ord("\n")
    # As in KenLM, no other white space ends a token.
    is_gap = is_line_feed | (codes == ord(" ")) | (codes == ord("\t"))
    edges = np.flatnonzero(np.diff(is_gap, prepend=True, append=True))
    # Fields and the gaps between them alternate, so field i is at 2 * i. No text is copied.
    bounds = np.append(edges, len(codes))
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(piece.text)]
    alternating = pa.Array.from_buffers(pa.large_string(), len(edges), buffers)

    line_ends = np.append(np.flatnonzero(is_line_feed), len(codes))
    after = edges.searchsorted(line_ends, "right")
    fields = np.diff(after, prepend=0) // 2
    filled = np.flatnonzero(fields)
    lines, fields = filled + piece.first_line, fields[filled]
    first = after[filled] - 2 * fields

    def fault(row: int, cause: str) -> InputError:
        last = first[row] + 2 * fields[row] - 1
        text = piece.text[edges[first[row]] : edges[last]].decode()
        return malformed(piece.file, int(lines[row]), f"{quoted(text)} {cause}")

    def numbers(rows: Ints, field: int, name: str) -> Floats:
        values = _numbers(alternating.take(first[rows] + 2 * field))
        for wrong in rows[np.isnan(values)][:1]:
            raise fault(wrong, f"has no number where a {n}-gram has its {name}")
        return values

    for row in np.flatnonzero((fields <= n) | (fields > n + 2))[:1]:
        raise fault(int(row), f"is not a probability, a {n}-gram and perhaps a backoff")
    probability = numbers(np.arange(len(lines)), 0, "probability")
    for row in np.flatnonzero(probability > _ROUNDING)[:1]:
        raise fault(int(row), "starts with a number above 0, which is no log10 probability")
    backoff = np.zeros(len(lines))
    with_backoff = np.flatnonzero(fields == n + 2)
    backoff[with_backoff] = numbers(with_backoff, n + 1, "backoff")
    tokens = alternating.take((first[:, None] + 2 * np.arange(1, n + 1)).ravel())
    return Entries(
        lines, probability.clip(LOG_ZERO, 0), tokens, backoff.clip(LOG_ZERO, _MOST_BACKOFF)
    )


def _numbers(texts: pa.Array) -> Floats:
    """The numbers, with NaN for the first text that is not one."""
    try:
        values: Floats = texts.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        # Arrow does not say where, so look in each half.
        if len(texts) == 1:
            return np.full(1, np.nan)
        half = len(texts) // 2
        left = _numbers(texts[:half])
        right = np.zeros(len(texts) - half) if np.isnan(left).any() else _numbers(texts[half:])
        return np.append(left, right)
    return values
