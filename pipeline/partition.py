"""Stage 3: streams to windows on disk, partitioned by the last word of the context.

A window is a token (column 0) and those before it, nearest first. An n-gram, its context and all
their shorter forms down to bigrams fall in one partition, so each can be counted alone. A very
common word's partition has many buckets, by the word before it, so that it can be read in slices.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword.pipeline.arrays import Ints, offsets, sum_by
from nextword.pipeline.encode import Chunk
from nextword.pipeline.spill import plan_buckets, write_buckets
from nextword.pipeline.workers import Shared, Workers
from nextword.text.tokens import END_ID, START_ID

# Small enough for the processor's cache, and large enough to be read in few pieces.
PARTITION_ROWS = 400_000
MOST_PARTITIONS = 4000
OVERSIZE = 2  # times the target: only a single token's partition can be larger
# Buckets fill unevenly, so a slice is put together from several.
_BUCKETS_PER_SLICE = 4
_SHARE_BITS = 16


class Plan(NamedTuple):
    target_rows: int
    bounds: Ints
    """Each partition's first bucket, and lastly how many buckets there are."""
    partition_of: Shared
    share_below: Shared
    """For each token, the share of the text that lower ids make up, in _SHARE_BITS."""

    def buckets(self, columns: Sequence[Ints]) -> Ints:
        partitions = self.partition_of.array.take(columns[1]).astype(np.intp)
        buckets: Ints = self.bounds.take(partitions)
        if len(columns) > 2:
            widths = np.diff(self.bounds).take(partitions)
            buckets += widths * self.share_below.array.take(columns[2]) >> _SHARE_BITS
        return buckets


class Written(NamedTuple):
    bucket_sizes: Ints
    sentences: int


def plan_partitions(counts: Ints, min_count: int, workers: Workers) -> Plan:
    """`counts` says how often each token occurs, at most."""
    tokens = int(counts.sum())
    # Unpruned, a window makes many times as many rows, and the load holds several partitions'.
    target = max(PARTITION_ROWS // (4 if min_count == 1 else 1), tokens // MOST_PARTITIONS)
    partition_of = plan_buckets(counts, target)
    sizes = sum_by(partition_of, counts, 0)
    widths = np.where(sizes > OVERSIZE * target, _BUCKETS_PER_SLICE * sizes // target, 1)
    widths[partition_of[START_ID]] = 1  # nothing comes before a sentence's start
    shares = ((offsets(counts)[:-1] << _SHARE_BITS) // (tokens + 1)).astype(np.uint16)
    return Plan(
        target, offsets(widths).astype(np.int32), *map(workers.share, (partition_of, shares))
    )


def write_windows(chunk: Chunk, earlier: Sequence[Chunk], order: int, plan: Plan) -> Written:
    """Spill a chunk's windows. `earlier` are the chunks where a line that it continues began."""
    lead = max(order - 1, 1)
    parts = [other.stream(last=lead) for other in earlier]
    before = np.concatenate([np.full(lead, START_ID, np.int32), *parts])[-lead:]
    stream = np.concatenate([before, chunk.stream()])
    # From here to the loading of rows, START_ID is any boundary: </s> as a token, <s> as context.
    stream[stream == END_ID] = START_ID
    columns = [stream[lead - back : len(stream) - back] for back in range(lead + 1)]
    ends, starts = columns[0] == START_ID, columns[1] == START_ID
    count = int(plan.bounds[-1])
    sizes: Ints = np.zeros(count, np.int64)
    if order > 1:
        buckets = plan.buckets(columns)
        buckets[ends & starts] = count
        sizes = write_buckets(chunk.file("windows"), columns, buckets, count)
    return Written(sizes, int(np.count_nonzero(ends & ~starts)))
