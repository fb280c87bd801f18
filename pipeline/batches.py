"""More rows than memory holds, given back in batches that each cover one range of keys."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from nextword.pipeline.arrays import Ints, sum_by
from nextword.pipeline.spill import ROW_TYPE, plan_buckets, read_bucket, write_buckets
from nextword.pipeline.workers import restore, save

BATCH_ROWS = 150_000
# More buckets than this would make each read too small; it is better to split twice.
MOST_BUCKETS = 256


class Batches:
    """Rows of `width` integers. The first `keys` of them are from -1 to `tokens` - 1."""

    def __init__(self, folder: Path, width: int, keys: int, tokens: int) -> None:
        self._folder = folder
        self._width = width
        self._keys = keys
        self._tokens = tokens
        self._files: list[Path] = []
        self._size = 0
        self.drained = 0

    def add(self, rows: Ints) -> None:
        self._files.append(self._new_file())
        save(self._files[-1], rows.astype(ROW_TYPE, copy=False))
        self._size += len(rows)

    def __len__(self) -> int:
        return self._size

    def drain(self) -> Iterator[Ints]:
        """The batches in the order of their keys. Within one, rows are as they were added."""
        if self._size:
            for rows in self._split(self._files, None, self._size, 0, is_last=True):
                self.drained += len(rows)
                yield rows

    def _split(
        self, files: Sequence[Path], bucket: int | None, size: int, column: int, *, is_last: bool
    ) -> Iterator[Ints]:
        """Give a bucket's rows, which are alike before `column`. None stands for all as added."""

        def parts(*, remove: bool) -> Iterator[Ints]:
            for path in files:
                yield restore(path) if bucket is None else read_bucket(path, bucket, self._width)
                if remove:
                    path.unlink()

        if size <= 2 * BATCH_ROWS or column == self._keys:
            yield np.concatenate(list(parts(remove=is_last)))
            return
        counts = np.zeros(self._tokens + 1, np.int64)
        for rows in parts(remove=False):
            np.add.at(counts, rows[:, column] + 1, 1)
        bucket_of = plan_buckets(counts, max(BATCH_ROWS, size // MOST_BUCKETS))
        sizes, distinct = sum_by(bucket_of, counts, 0), sum_by(bucket_of, np.sign(counts), 0)
        smaller = []
        for rows in _joined(parts(remove=is_last)):
            smaller.append(self._new_file())
            buckets = bucket_of.take(rows[:, column] + 1)
            write_buckets(smaller[-1], list(rows.T), buckets, len(sizes))
        filled = np.flatnonzero(sizes).tolist()
        for number in filled:
            # A bucket with one common key is split by the next column.
            by = column + int(distinct[number] == 1)
            yield from self._split(smaller, number, sizes[number], by, is_last=number == filled[-1])

    def _new_file(self) -> Path:
        return self._folder / f"{uuid.uuid4().hex}.rows"


def _joined(parts: Iterable[Ints]) -> Iterator[Ints]:
    """Join small parts, so that splitting again does not make ever smaller files."""
    waiting, size = [], 0
    for rows in parts:
        waiting.append(rows)
        size += len(rows)
        if size >= BATCH_ROWS:
            yield np.concatenate(waiting)
            waiting, size = [], 0
    if size:
        yield np.concatenate(waiting)
