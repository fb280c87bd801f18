"""Sorting and grouping arrays of integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

_DIGIT_BITS = 16


def sort_order(*columns: Ints) -> Ints:
    """The stable order of rows by these columns, the first being the most significant.

    This is a radix sort on 16-bit digits, so no id is too wide for it. Sorting packed 64-bit keys
    is no faster in NumPy, and several times slower on AMD Zen 4.
    """
    order: Ints | None = None
    for column in reversed(columns):
        if not len(column):
            break
        least = column.min()
        bits = (int(column.max()) - int(least)).bit_length()
        values = column - least if least else column
        for shift in range(0, bits, _DIGIT_BITS):
            width = np.uint8 if bits - shift <= 8 else np.uint16
            digits = (values >> shift if shift else values).astype(width, copy=False)
            step = np.argsort(digits if order is None else digits.take(order), kind="stable")
            order = step if order is None else order.take(step)
    return np.arange(len(columns[0])) if order is None else order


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
    totals = run_lengths(starts, len(order))
    if weights is not None:
        totals = np.diff(offsets(weights.take(order))[np.append(starts, len(order))])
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
