"""The table `context_text`. Contexts are made in the order of their last word, and this table is
in that of their first, so they go through scratch files to be sorted."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.pipeline.arrays import Ints, sort_order
from nextword.pipeline.count import Kept
from nextword.pipeline.spill import ROW_TYPE, plan_buckets, read_bucket, write_buckets
from nextword.pipeline.vocabulary import Vocabulary
from nextword.pipeline.workers import Shared, Workers

BUCKET_CONTEXTS = 150_000


class TextPlan(NamedTuple):
    width: int
    ranks: Shared
    """Each token's place in the order of text, which is not that of ids."""
    bucket_of: Shared


def spill_contexts(
    path: Path, plan: TextPlan, levels: Sequence[Kept], ids: Sequence[Ints], start: int
) -> None:
    """Write the contexts of `levels[start:]` as ranks, padded with -1, and then their `ids`."""
    parts = [np.full((1, plan.width + 1), -1, ROW_TYPE)]
    for level, own in zip(levels, ids, strict=True):
        rows = np.empty((len(own), plan.width + 1), ROW_TYPE)
        rows[:, 0] = plan.ranks.array.take(level.context_word)
        rows[:, 1:-1] = parts[-1][level.parent, :-2]
        rows[:, -1] = own
        parts.append(rows)
    rows = np.concatenate(parts[start + 1 :])
    bucket_of = plan.bucket_of.array
    write_buckets(path, list(rows.T), bucket_of.take(rows[:, 0]), int(bucket_of[-1]) + 1)


class ContextTexts:
    def __init__(
        self, vocabulary: Vocabulary, counts: Ints, contexts: int, order: int, workers: Workers
    ) -> None:
        self._vocabulary = vocabulary
        self._workers = workers
        self._by_rank = pc.sort_indices(vocabulary.text).to_numpy().astype(np.int32)
        ranks = np.empty_like(self._by_rank)
        ranks[self._by_rank] = np.arange(len(ranks))
        # A token starts about as large a share of the contexts as it has of the text.
        target = int(counts.sum()) * BUCKET_CONTEXTS // max(contexts, BUCKET_CONTEXTS)
        bucket_of = plan_buckets(counts[self._by_rank], max(target, 1))
        self._buckets = int(bucket_of[-1]) + 1
        self.plan = TextPlan(
            order - 1,
            workers.share(ranks),
            workers.share(bucket_of),
        )

    def rows(self, files: Sequence[tuple[Path, int]]) -> Iterator[tuple[pa.Array, Ints]]:
        """The table in order. Each file comes with the number to add to its ids."""
        tasks = ((files, bucket, self.plan.width) for bucket in range(self._buckets * bool(files)))
        for ranks, ids in self._workers.map(_sorted_bucket, tasks):
            yield self._vocabulary.phrases(np.where(ranks < 0, -1, self._by_rank.take(ranks))), ids


def _sorted_bucket(files: Sequence[tuple[Path, int]], bucket: int, width: int) -> tuple[Ints, Ints]:
    parts = [read_bucket(path, bucket, width + 1) for path, _ in files]
    rows = np.concatenate(parts)
    ids = rows[:, -1] + np.repeat([first for _, first in files], [len(part) for part in parts])
    order = sort_order(*rows.T[:-1])
    return rows.take(order, axis=0)[:, :-1], ids.take(order)
