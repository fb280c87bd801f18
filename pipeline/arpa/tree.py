"""Contexts, as they come in order, to the rows of `context`, `ngram` and `ngram_by_word`.

Sorted by their tokens from right to left, contexts are in the order in which `schema.sql` numbers
them. A context's ancestors that the file lacks are added just before it.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nextword.db.format import CROWDED, ROOT
from nextword.pipeline.arpa.merge import Merged
from nextword.pipeline.arrays import Ints, leading, offsets, ranges
from nextword.pipeline.rows import Rows


class Grown(NamedTuple):
    rows: Rows
    """Without the columns that need counts."""
    tokens: Ints
    """Each new context's tokens from left to right, padded with -1."""


class Tree:
    def __init__(self, order: int) -> None:
        self._next_id = ROOT
        # The last context so far, and the ids and cumulative backoffs from the root down to it.
        self._last: Ints = np.full((order - 1, 1), -1, np.int32)
        self._path_ids = np.zeros(0, np.int64)
        self._path_backoffs = np.zeros(0)

    def grow(self, merged: Merged) -> Grown:
        contexts, known = merged.contexts, len(self._path_ids)
        length = np.count_nonzero(contexts >= 0, axis=0)
        before = np.hstack([self._last, contexts[:, :-1]])
        # Each context adds a node for itself and for every ancestor that the one before lacks.
        first_depth = leading(contexts == before).astype(np.int64) + 1
        if not known:
            first_depth[0] = 0
        added = length + 1 - first_depth
        owner = np.repeat(np.arange(len(added)), added)
        own = known + offsets(added)[1:] - 1

        # Nodes are the last path, then the new ones.
        depth = np.append(np.arange(known), ranges(first_depth, added))
        ids = np.append(self._path_ids, self._next_id + np.arange(len(owner)))
        backoff = np.append(self._path_backoffs, np.zeros(len(owner)))
        backoff[own] = merged.backoff
        parent = np.zeros(len(depth), np.int64)
        levels = [np.flatnonzero(depth == level) for level in range(len(contexts) + 1)]
        for above, level in pairwise(levels):
            new = level[level >= known]
            parent[new] = above.take(above.searchsorted(new) - 1)
            backoff[new] += backoff.take(parent[new])
        path = [level[-1] for level in levels[: length[-1] + 1]]
        self._last, self._path_ids, self._path_backoffs = contexts[:, -1:], ids[path], backoff[path]
        self._next_id += len(owner)

        # The last column is padding for every context, and the leftmost token of the empty one.
        places = depth[known:, None] - 1 - np.arange(len(contexts) + 1)
        padded = np.vstack([contexts, np.full_like(length, -1)])
        tokens = padded[np.maximum(places, -1), owner[:, None]]
        node = own.take(merged.context)
        followers = np.bincount(node, minlength=len(depth))
        costs = np.rint(backoff).astype(np.int64)
        context = [ids[known:], ids[parent[known:]], tokens[:, 0], followers[known:], costs[known:]]
        ngram = np.stack([ids.take(node), merged.cost - costs.take(node), merged.word])
        by_word = ngram[:, followers.take(node) > CROWDED][[0, 2, 1]]
        rows = Rows(np.stack(context), ngram.take(merged.by_cost, axis=1), by_word)
        return Grown(rows, tokens[:, :-1])
