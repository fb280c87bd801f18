"""A partition's windows, read back from disk in pieces that fit the memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from nextword.pipeline.arrays import Ints, changes, tally
from nextword.pipeline.encode import Chunk
from nextword.pipeline.memory import check_partition
from nextword.pipeline.partition import OVERSIZE
from nextword.pipeline.spill import ROW_TYPE, plan_buckets, read_bucket

Piece = tuple[int, Ints]  # a source, and some of its windows


class Windows(NamedTuple):
    """Windows in the order of their sources."""

    columns: Ints
    source: Ints
    weight: Ints | None
    """How often each window occurs, if equal ones were merged."""


class Partition(NamedTuple):
    chunks: Sequence[Chunk]
    first_bucket: int
    bucket_sizes: Ints
    order: int
    target_rows: int
    memory: int

    @property
    def is_oversize(self) -> bool:
        return int(self.bucket_sizes.sum()) > OVERSIZE * self.target_rows

    def whole(self) -> Windows:
        return self._merged(self.order) if self.is_oversize else _joined(self._pieces())

    def bigrams(self) -> Windows:
        return self._merged(2)

    def slices(self) -> Iterator[Windows]:
        """Parts that each hold all the windows of some range of words two back."""
        starts = np.flatnonzero(changes(plan_buckets(self.bucket_sizes, self.target_rows)))
        for start, stop in pairwise([*starts.tolist(), len(self.bucket_sizes)]):
            sizes = self.bucket_sizes[start:stop]
            if sizes.any():
                part = self._replace(first_bucket=self.first_bucket + start, bucket_sizes=sizes)
                yield part.whole()

    def _pieces(self) -> Iterator[Piece]:
        first, count = self.first_bucket, len(self.bucket_sizes)
        for chunk in self.chunks:
            yield chunk.source, read_bucket(chunk.file("windows"), first, self.order, count).T

    def _merged(self, width: int) -> Windows:
        """Equal windows become one, so that a phrase repeated endlessly fits."""
        done: list[Windows] = []
        for source, own in groupby(self._pieces(), key=lambda piece: piece[0]):
            waiting: list[Windows] = []
            for _, columns in own:
                waiting.append(_distinct(source, columns[:width], None))
                if _size(waiting[1:]) > max(self.target_rows, _size(waiting[:1])):
                    waiting = [_added_up(source, waiting)]
                    check_partition(self.memory, _size([*done, *waiting]))
            done.append(_added_up(source, waiting))
            check_partition(self.memory, _size(done))
        return _concatenate(done)


def _joined(pieces: Iterable[Piece]) -> Windows:
    sources, parts = zip(*pieces, strict=True)
    sizes = [part.shape[1] for part in parts]
    columns = np.concatenate(parts, 1, out=np.empty((len(parts[0]), sum(sizes)), ROW_TYPE))
    numbers = np.array(sources, np.min_scalar_type(max(sources)))
    return Windows(columns, np.repeat(numbers, sizes), None)


def _distinct(source: int, columns: Ints, weight: Ints | None) -> Windows:
    distinct, totals = tally(*np.ascontiguousarray(columns), weights=weight)
    return Windows(np.stack(distinct), np.full(len(totals), source), totals)


def _added_up(source: int, parts: Sequence[Windows]) -> Windows:
    columns, _, weight = _concatenate(parts)
    return _distinct(source, columns, weight)


def _concatenate(parts: Sequence[Windows]) -> Windows:
    return Windows(*map(np.hstack, zip(*parts, strict=True)))


def _size(parts: Sequence[Windows]) -> int:
    return sum(len(part.source) for part in parts)
