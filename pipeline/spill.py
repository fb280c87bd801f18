"""Rows on disk, grouped into numbered buckets that can each be read back alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nextword.pipeline.arrays import Ints, offsets, sort_order
from nextword.pipeline.workers import writing

ROW_TYPE = np.int32
_BLOCK_ROWS = 32_000  # gathered at a time, so that their columns meet in the cache


def plan_buckets(sizes: Ints, target: int) -> Ints:
    """Group consecutive keys into buckets of about `target` rows. A larger key stands alone."""
    starts_bucket = np.diff(offsets(sizes)[:-1] // target, prepend=0) > 0
    starts_bucket[1:] |= (sizes[1:] > target) | (sizes[:-1] > target)
    buckets = np.cumsum(starts_bucket)
    return buckets.astype(np.min_scalar_type(int(buckets[-1]) + 1))


def write_buckets(path: Path, columns: Sequence[Ints], buckets: Ints, count: int) -> Ints:
    """Write each row to its bucket, and give their sizes. Those of bucket `count` are dropped."""
    sizes = np.bincount(buckets, minlength=count)[:count]
    bounds = offsets(sizes)
    order = sort_order(buckets)[: bounds[-1]]
    block = np.empty((min(_BLOCK_ROWS, len(order)), len(columns)), ROW_TYPE)
    with writing(path) as file:
        file.write((bounds * len(columns) * block.itemsize + bounds.nbytes).data)
        for start in range(0, len(order), _BLOCK_ROWS):
            rows = order[start : start + _BLOCK_ROWS]
            for place, column in enumerate(columns):
                block[: len(rows), place] = column[rows]
            file.write(block[: len(rows)].reshape(-1).data)
    return sizes


def read_bucket(path: Path, bucket: int, width: int, count: int = 1) -> Ints:
    """The rows of `count` buckets, from that one."""
    with path.open("rb", buffering=0) as file:
        file.seek(8 * bucket)
        start, *_, stop = np.frombuffer(file.read(8 * (count + 1)), np.int64).tolist()
        file.seek(start)
        return np.frombuffer(file.read(stop - start), ROW_TYPE).reshape(-1, width)
