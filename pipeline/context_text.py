"""The table `context_text`.

Contexts are made in the order of their last token, and this table is in that of their first, so
they go through scratch files to be sorted.
"""

import apsw
import numpy as np
import pyarrow.compute as pc

from nextword.pipeline.arrays import Ints, sort_order
from nextword.pipeline.batches import Batches
from nextword.pipeline.insert import insert
from nextword.pipeline.progress import Progress
from nextword.pipeline.vocabulary import Vocabulary
from nextword.pipeline.workers import Workers

_ID_BASE = 2**31  # an id is spilled as two columns


class ContextTexts:
    def __init__(self, vocabulary: Vocabulary, order: int, workers: Workers) -> None:
        self._vocabulary = vocabulary
        self._workers = workers
        by_rank = pc.sort_indices(vocabulary.text).to_numpy().astype(np.int32)
        # Padding, -1, takes the last entry, and so stays as it is.
        self._by_rank = np.append(by_rank, np.int32(-1))
        self._ranks = np.append(sort_order(by_rank), -1).astype(np.int32)
        self._batches = Batches(workers.scratch, order + 1, order - 1, len(vocabulary))

    def add(self, tokens: Ints, ids: Ints) -> None:
        """`tokens` has a row for each context, from left to right and padded with -1."""
        halves = np.array(np.divmod(ids.astype(np.int64), _ID_BASE), np.int32)
        self._batches.add(np.column_stack([self._ranks.take(tokens), *halves]))

    def write(self, connection: apsw.Connection, progress: Progress) -> None:
        for rows in self._workers.map(_sorted, zip(self._batches.drain())):
            texts = self._vocabulary.phrases(self._by_rank.take(rows[:, :-2]))
            ids = rows[:, -2].astype(np.int64) * _ID_BASE + rows[:, -1]
            insert(connection, "context_text", [texts, ids])
            progress("Indexing", self._batches.drained, len(self._batches))


def _sorted(rows: Ints) -> Ints:
    return rows.take(sort_order(*rows.T[:-2]), axis=0) if len(rows) > 1 else rows
