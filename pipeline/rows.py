"""Smoothed levels to the rows of `context`, `ngram` and `ngram_by_word`, each in its key order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword.db.format import COST_SCALE, CROWDED, ROOT
from nextword.pipeline.arrays import Floats, Ints, changes, numbering, offsets, sort_order, sum_by
from nextword.pipeline.count import Kept
from nextword.pipeline.smooth import Smoothed


class Rows(NamedTuple):
    """Each field is a table, as one array with a row for each column."""

    context: Ints
    ngram: Ints
    ngram_by_word: Ints


def cost(probability: Floats) -> Ints:
    costs: Ints = np.rint(-COST_SCALE * np.log(probability)).astype(np.int64)
    return costs


def context_ids(levels: Sequence[Kept], first: int, skipped: int) -> list[Ints]:
    """Number contexts from `first`, so that each one's descendants follow it.

    `skipped` descendants of the first context are in earlier branches.
    """
    sizes: list[Ints] = [np.ones(len(levels[-1].parent), np.int64)]
    for level, below in zip(levels[-2::-1], levels[:0:-1], strict=True):
        sizes.insert(0, 1 + sum_by(below.parent, sizes[0], len(level.parent)))
    ids = [first + offsets(sizes[0])[:-1]]
    for level, size in zip(levels[1:], sizes[1:], strict=True):
        before = offsets(size)[:-1]
        eldest = changes(level.parent)
        siblings_before = before - before[eldest].take(numbering(eldest))
        ids.append(ids[-1].take(level.parent) + 1 + siblings_before + skipped)
        skipped = 0
    return ids


def table_rows(levels: Sequence[Smoothed], ids: Sequence[Ints], start: int = 0) -> Rows:
    """The rows of `levels[start:]`."""
    contexts, ngrams, crowded = [], [], []
    parents = [np.full(1, ROOT), *ids]
    for level, own, parent in list(zip(levels, ids, parents, strict=False))[start:]:
        counts, size = level.counts, len(own)
        followers = np.bincount(counts.context, minlength=size)
        contexts.append([
            own,
            parent.take(counts.parent),
            counts.context_word,
            followers,
            counts.total,
            counts.total - sum_by(counts.context, counts.times, size),
            cost(level.backoff),
            cost(level.katz_backoff),
        ])  # fmt: skip
        costs = cost(level.probability / level.backoff.take(counts.context))
        ngrams.append([own.take(counts.context), costs, counts.word, counts.times])
        crowded.append((followers > CROWDED).take(counts.context))

    context, ngram = np.hstack(contexts), np.hstack(ngrams)
    by_word = ngram[:, np.concatenate(crowded)][[0, 2, 1, 3]]
    return Rows(
        context.take(sort_order(context[0]), axis=1),
        ngram.take(sort_order(ngram[0], ngram[1]), axis=1),
        by_word.take(sort_order(by_word[0]), axis=1),
    )
