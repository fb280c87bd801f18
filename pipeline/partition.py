"""Stage 3: streams to windows, partitioned by the last word of the context.

A window is a token (column 0) and those before it, nearest first. An n-gram, its context and all
their shorter forms down to bigrams fall in one partition, so each can be counted alone.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from nextword.pipeline.arrays import Ints, sum_by
from nextword.pipeline.encode import Chunk
from nextword.pipeline.memory import check_partition
from nextword.pipeline.spill import plan_buckets, read_bucket, write_buckets
from nextword.pipeline.workers import Shared
from nextword.text.tokens import END_ID, START_ID

# Small enough for the processor's cache, and large enough to be read in few pieces.
PARTITION_ROWS = 400_000
MOST_PARTITIONS = 4000

Piece = tuple[int, Ints]  # a source, and some of its windows


class Windows(NamedTuple):
    """Rows in the order of their sources."""

    rows: Ints
    source: Ints
    weight: Ints | None
    """How often each row occurs, if equal rows were merged."""


class Partitions(NamedTuple):
    chunks: Sequence[Chunk]
    order: int
    target_rows: int
    memory: int

    def pieces(self, partition: int) -> Iterator[Piece]:
        for chunk in self.chunks:
            yield chunk.source, read_bucket(chunk.file("windows"), partition, self.order)

    def slices(self, partition: int) -> Iterator[Windows]:
        """Split the partition of one very common word further, by the word before it."""
        sizes: Ints = np.zeros(1, np.int64)
        for _, rows in self.pieces(partition):
            more = np.bincount(rows[:, 2], minlength=len(sizes))
            more[: len(sizes)] += sizes
            sizes = more
        slice_of = plan_buckets(sizes, self.target_rows)
        count = int(slice_of[-1]) + 1
        name = f"slices-{uuid.uuid4().hex}"
        files = [chunk.file(name) for chunk in self.chunks]
        for file, (_, rows) in zip(files, self.pieces(partition), strict=True):
            write_buckets(file, list(rows.T), slice_of.take(rows[:, 2]), count)
        for number, size in enumerate(sum_by(slice_of, sizes, count)):
            pieces = (
                (chunk.source, read_bucket(file, number, self.order))
                for chunk, file in zip(self.chunks, files, strict=True)
            )
            if size:
                yield self.merged(pieces) if self.is_oversize(size) else joined(pieces)
        for file in files:
            file.unlink(missing_ok=True)

    def is_oversize(self, rows: int) -> bool:
        return rows > 2 * self.target_rows

    def merged(self, pieces: Iterable[Piece]) -> Windows:
        """Join pieces and merge their equal rows, so that a phrase repeated endlessly fits."""
        done: list[Windows] = []
        for source, own in groupby(pieces, key=lambda piece: piece[0]):
            waiting: list[Windows] = []
            for _, rows in own:
                waiting.append(_distinct(Windows(rows, np.full(len(rows), source), None)))
                if _size(waiting[1:]) > max(self.target_rows, _size(waiting[:1])):
                    waiting = [_distinct(_concatenate(waiting))]
                    check_partition(self.memory, _size([*done, *waiting]))
            done.append(_distinct(_concatenate(waiting)))
            check_partition(self.memory, _size(done))
        return _concatenate(done)


def target_rows(tokens: int, min_count: int) -> int:
    # Unpruned, a window makes many times as many rows, and the load holds several partitions'.
    return max(PARTITION_ROWS // (4 if min_count == 1 else 1), tokens // MOST_PARTITIONS)


def write_windows(chunk: Chunk, earlier: Sequence[Chunk], order: int, plan: Shared) -> int:
    """Spill a chunk's windows to their partitions, and say how many sentences ended.

    `earlier` are the chunks before it, where a line that it continues began.
    """
    lead = max(order - 1, 1)
    parts = [other.stream(last=lead) for other in earlier]
    before = np.concatenate([np.full(lead, START_ID, np.int32), *parts])[-lead:]
    stream = np.concatenate([before, chunk.stream()])
    # From here to the loading of rows, START_ID is any boundary: </s> as a token, <s> as context.
    stream[stream == END_ID] = START_ID
    columns = [stream[lead - back : len(stream) - back] for back in range(lead + 1)]
    ends, starts = columns[0] == START_ID, columns[1] == START_ID
    if order > 1:
        count = int(plan.array[-1]) + 1
        partitions = plan.array.take(columns[1])
        partitions[ends & starts] = count
        write_buckets(chunk.file("windows"), columns, partitions, count)
    return int(np.count_nonzero(ends & ~starts))


def joined(pieces: Iterable[Piece]) -> Windows:
    sources, rows = zip(*pieces, strict=True)
    numbers = np.array(sources, np.min_scalar_type(max(sources)))
    return Windows(np.concatenate(rows), np.repeat(numbers, [len(part) for part in rows]), None)


def _distinct(windows: Windows) -> Windows:
    rows = np.ascontiguousarray(windows.rows)
    width = rows.shape[1]
    items = pa.Array.from_buffers(
        pa.binary(width * rows.itemsize), len(rows), [None, pa.py_buffer(rows.reshape(-1))]
    )
    encoded = items.dictionary_encode()
    count = len(encoded.dictionary)
    distinct = np.empty((count, width), rows.dtype)
    distinct[encoded.indices.to_numpy()] = rows
    weight = np.bincount(encoded.indices.to_numpy(), windows.weight, count).astype(np.int64)
    return Windows(distinct, windows.source[:count], weight)


def _concatenate(parts: Sequence[Windows]) -> Windows:
    return Windows(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _size(parts: Sequence[Windows]) -> int:
    return sum(len(part.rows) for part in parts)
