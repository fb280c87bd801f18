"""Rows on disk, grouped into numbered buckets that can each be read back alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nextword.pipeline.arrays import Ints, offsets
from nextword.pipeline.workers import writing

ROW_TYPE = np.int32


def plan_buckets(sizes: Ints, target: int) -> Ints:
    """Group consecutive keys into buckets of about `target` rows. A larger key stands alone."""
    starts_bucket = np.diff(offsets(sizes)[:-1] // target, prepend=0) > 0
    starts_bucket[1:] |= (sizes[1:] > target) | (sizes[:-1] > target)
    buckets = np.cumsum(starts_bucket)
    return buckets.astype(np.min_scalar_type(int(buckets[-1]) + 1))


def write_buckets(path: Path, columns: Sequence[Ints], buckets: Ints, count: int) -> None:
    """Write each row to its bucket. Those of bucket `count` are dropped."""
    bounds = offsets(np.bincount(buckets, minlength=count)[:count])
    order = np.argsort(buckets, kind="stable")[: bounds[-1]]
    rows = np.empty((len(order), len(columns)), ROW_TYPE)
    for place, column in enumerate(columns):
        rows[:, place] = column[order]
    with writing(path) as file:
        file.write((bounds * len(columns) * rows.itemsize + bounds.nbytes).data)
        file.write(rows.reshape(-1).data)


def read_bucket(path: Path, bucket: int, width: int) -> Ints:
    with path.open("rb", buffering=0) as file:
        file.seek(8 * bucket)
        start, stop = np.frombuffer(file.read(16), np.int64).tolist()
        file.seek(start)
        return np.frombuffer(file.read(stop - start), ROW_TYPE).reshape(-1, width)
