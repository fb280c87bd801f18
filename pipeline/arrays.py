"""Sorting and grouping arrays of integers."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


_WORD_BITS = 63
_RADIX_BITS = 16


def sort_order(*columns: Ints) -> Ints:
    """The stable order of rows by these columns, the first being the most significant.

    The key is sorted a digit at a time, so none is too wide.
    """
    size = len(columns[0])
    if size < 2:
        return np.arange(size)
    row_bits = (size - 1).bit_length()
    width = _WORD_BITS - row_bits if _has_quick_sort() else _RADIX_BITS
    order: Ints | None = None
    for digit in _digits(columns, width):
        step = _stable_order(digit if order is None else digit.take(order), width, row_bits)
        order = step if order is None else order.take(step)
    return np.arange(size) if order is None else order


def changes(*columns: Ints) -> Flags:
    """True at the first row, and at each row that differs from the one before."""
    changed = np.ones(len(columns[0]), bool)
    np.not_equal(columns[0][1:], columns[0][:-1], out=changed[1:])
    for column in columns[1:]:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def run_lengths(starts: Ints, end: int) -> Ints:
    lengths = np.empty(len(starts), np.int64)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = end - starts[-1:]
    return lengths


def run_totals(starts: Ints, end: int, weights: Ints | None) -> Ints:
    """The sum of `weights` over each run. Without them, each row weighs 1."""
    if weights is None:
        return run_lengths(starts, end)
    totals: Ints = np.diff(offsets(weights)[np.append(starts, end)])
    return totals


def offsets(lengths: Ints) -> Ints:
    """Where each of these lengths starts if they are laid end to end, and where the last ends."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=result[1:])
    return result


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`arange(start, start + length)` for each pair, end to end."""
    bounds = offsets(lengths)
    positions: Ints = np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])
    return positions


def sum_by(groups: Ints, values: Ints, size: int) -> Ints:
    # Doubles hold every whole number below 2**53 exactly.
    return np.bincount(groups, values, size).astype(np.int64)


def tally(*columns: Ints, weights: Ints | None = None) -> tuple[list[Ints], Ints]:
    """The distinct rows of these columns, in order, and how often each occurs."""
    order = sort_order(*columns)
    ordered = [column.take(order) for column in columns]
    starts = np.flatnonzero(changes(*ordered))
    totals = run_totals(starts, len(order), None if weights is None else weights.take(order))
    return [column.take(starts) for column in ordered], totals


def rank_within(groups: Ints) -> Ints:
    """Each row's place, from 0, in its run of equal `groups`."""
    starts = np.flatnonzero(changes(groups))
    return np.arange(len(groups)) - np.repeat(starts, run_lengths(starts, len(groups)))


def numbering(changed: Flags) -> Ints:
    """Number the runs that `changes` marks from 0, and give each row's."""
    numbers: Ints = np.cumsum(changed, dtype=np.int32 if len(changed) < 2**31 else np.int64)
    numbers -= 1
    return numbers


def leading(flags: Flags) -> Ints:
    """How many rows at the top of each column are all true."""
    unbroken = np.ones(flags.shape[1], bool)
    count = np.zeros(flags.shape[1], np.uint8)
    for row in flags:
        unbroken &= row
        count += unbroken
    return count


def narrowed(values: Ints) -> Ints:
    """The same non-negative values in 32 bits, if they fit."""
    return values.astype(np.int32) if values.max(initial=0) < 2**31 else values


def _digits(columns: Sequence[Ints], width: int) -> Iterator[Ints]:
    """The columns' bits laid end to end, and cut into new arrays, from the least significant."""
    digit, used = np.zeros(0, np.int64), 0
    for column in reversed(columns):
        least = int(column.min())
        bits = (int(column.max()) - least).bit_length()
        for start in range(0, bits, width):
            part = column.astype(np.int64)
            if least:
                part -= least
            if bits > width:
                part = (part >> start) & ((1 << width) - 1)
            own = min(bits - start, width)
            if used + own > width:
                yield digit
                used = 0
            if used:
                part <<= used
                part |= digit
            digit, used = part, used + own
    if used:
        yield digit


def _stable_order(digit: Ints, width: int, row_bits: int) -> Ints:
    if width == _RADIX_BITS:
        return np.argsort(digit.astype(np.uint16), kind="stable")
    # With its row's number below it, a digit needs only a plain sort, which is vectorized.
    digit <<= row_bits
    digit |= np.arange(len(digit))
    digit.sort()
    digit &= (1 << row_bits) - 1
    return digit


@cache
def _has_quick_sort() -> bool:
    """Is NumPy's plain sort worth using? On AMD Zen 4 it is ten times slower than elsewhere."""
    keys = np.arange(30_000) * 2654435761 % 2**32

    def seconds(values: Ints, kind: Any) -> float:
        started = time.perf_counter()
        np.sort(values, kind=kind)
        return time.perf_counter() - started

    plain = min(seconds(keys, None) for _ in range(5))
    return plain < 8 * min(seconds(keys.astype(np.uint16), "stable") for _ in range(5))
