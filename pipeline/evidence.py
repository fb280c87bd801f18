"""The tables of the blend method. One worker counts them while the others go on."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

import apsw
import numpy as np
from threadpoolctl import threadpool_limits

from nextword.db.cues import CUE_KINDS
from nextword.pipeline.arrays import Ints, sort_order, tally
from nextword.pipeline.associations import (
    Profiles,
    Sample,
    count_associations,
    deviations,
    read_sample,
)
from nextword.pipeline.classes import cluster
from nextword.pipeline.encode import Chunk
from nextword.pipeline.insert import insert, insert_packed
from nextword.pipeline.stages import Encoded
from nextword.pipeline.workers import Shared, Workers
from nextword.text.tokens import END_ID, START_ID, UNKNOWN_ID

# Only common tokens have evidence of their own, and this much text says enough about those.
SAMPLE_TOKENS = 30_000_000
CLUSTERING_TOKENS = 8_000_000
PROFILED = 10_000
OWN_SYMBOL, OWN_OUTCOME, OWN_PREVIOUS = 4000, 1500, 400
FINE, COARSE = 100, 32
_ROW_BYTES = 14


class Evidence(NamedTuple):
    word_profile: Ints
    association: Ints

    def within(self, size: int) -> "Evidence":
        """Only as many of the most significant associations as take `size` bytes."""
        _, count, expected = self.association
        best = np.argsort(-deviations(count, expected), kind="stable")[: size // _ROW_BYTES]
        return self._replace(association=self.association[:, np.sort(best)])


def start_evidence(corpus: Encoded, workers: Workers) -> Future[Evidence]:
    counts = corpus.counts.copy()
    counts[[START_ID, UNKNOWN_ID]] = 0
    profiled = sort_order(-counts)[: min(PROFILED, np.count_nonzero(counts))]
    rank_of = np.full(len(counts), len(profiled), np.uint16)
    rank_of[profiled] = np.arange(len(profiled))
    rank_of[START_ID] = rank_of[END_ID]
    chunks = _spread(corpus.chunks, SAMPLE_TOKENS / counts.sum())
    return workers.submit(_count, chunks, np.append(profiled, UNKNOWN_ID), workers.share(rank_of))


def write_evidence(connection: apsw.Connection, evidence: Evidence, max_size: int | None) -> None:
    if max_size is not None:
        evidence = evidence.within(max_size // 7)
    insert(connection, "word_profile", list(evidence.word_profile))
    insert_packed(connection, "association", evidence.association)


def _spread(items: Sequence[Chunk], share: float) -> list[Chunk]:
    """That share of the items, evenly spaced."""
    wanted = min(len(items), int(len(items) * share) + 1)
    return [items[place * len(items) // wanted] for place in range(wanted)]


def _count(chunks: Sequence[Chunk], words: Ints, rank_of: Shared) -> Evidence:
    # The other cores are busy already, and idle BLAS threads spin.
    with threadpool_limits(1, "blas"):
        return _evidence([read_sample(chunk, rank_of.array) for chunk in chunks], words)


def _evidence(samples: Sequence[Sample], words: Ints) -> Evidence:
    left, right, counts = _neighbours(samples)
    fine, coarse = (cluster(left, right, counts, len(words), size) for size in (FINE, COARSE))

    def own_or_class(own: int) -> Ints:
        own = min(own, len(words))
        return np.append(np.arange(own), own + fine[own:])

    symbol, outcome, previous = map(own_or_class, (OWN_SYMBOL, OWN_OUTCOME, OWN_PREVIOUS))
    profiles = Profiles(words, symbol, outcome, fine, coarse, previous)
    rows = np.hstack(
        [count_associations(kind, samples, profiles) for kind in range(len(CUE_KINDS))]
    )
    return Evidence(
        np.stack(profiles[:-1]).take(sort_order(words), axis=1),
        rows.take(sort_order(rows[0]), axis=1),
    )


def _neighbours(samples: Sequence[Sample]) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs of neighbours at the start of each sample, and their counts."""
    share = min(CLUSTERING_TOKENS / sum(len(sample.age) for sample in samples), 1)
    parts = []
    for sample in samples:
        size = int(len(sample.age) * share) + 1
        pairs, counts = tally(sample.back(1)[:size], sample.back(0)[:size])
        parts.append(np.array([*pairs, counts], np.int32))
    left, right, counts = np.hstack(parts)
    [left, right], counts = tally(left, right, weights=counts)
    return left.astype(np.int64), right.astype(np.int64), counts
