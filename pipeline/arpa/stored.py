"""A model's n-grams and backoffs as rows of token ids, the way an ARPA file lists them."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from nextword.db.format import ROOT
from nextword.db.store import Store
from nextword.pipeline.arrays import Ints

BLOCK_ROWS = 200_000


class Stored:
    """Holds the tree of contexts in memory, at 13 bytes each. N-grams stream past it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        [(last,)] = store.connection.execute("SELECT max(id) FROM context")
        self._parent, self._word, self._backoff = table = np.zeros((3, last + 1), np.int32)
        self._length = np.zeros(last + 1, np.uint8)
        for block in self._blocks("id, parent, word, backoff FROM context WHERE id > 0", 4):
            table[:, block[0]] = block[1:]
            self._length[block[0]] = 1
        is_nested = self._parent != ROOT
        for _ in range(store.order - 2):
            np.add(self._length[self._parent], 1, out=self._length, where=is_nested)

    def probabilities(self) -> Iterator[tuple[Ints, Ints]]:
        """N-grams of one order at a time, a row each, with the costs of their probabilities."""
        for context, cost, word in self._blocks("context, cost, word FROM ngram", 3):
            for rows, tokens in self._spelled(context):
                yield np.column_stack([tokens, word[rows]]), (cost + self._backoff[context])[rows]

    def backoffs(self) -> Iterator[tuple[Ints, Ints]]:
        """Likewise the contexts, with the cost of backing off from each to its parent."""
        for first in range(0, len(self._length), BLOCK_ROWS):
            ids = first + np.flatnonzero(self._length[first : first + BLOCK_ROWS])
            own = self._backoff[ids] - self._backoff[self._parent[ids]]
            for rows, tokens in self._spelled(ids):
                yield tokens, own[rows]

    def _spelled(self, contexts: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each length, the places of such contexts, and their tokens."""
        lengths = self._length.take(contexts)
        for length in np.flatnonzero(np.bincount(lengths)):
            rows = np.flatnonzero(lengths == length)
            tokens, rest = np.empty((len(rows), length), np.int32), contexts.take(rows)
            for place in range(length):
                tokens[:, place], rest = self._word.take(rest), self._parent.take(rest)
            yield rows, tokens

    def _blocks(self, selected: str, width: int) -> Iterator[Ints]:
        values = chain.from_iterable(self._store.connection.execute(f"SELECT {selected}"))
        while len(block := np.fromiter(islice(values, width * BLOCK_ROWS), np.int32)):
            yield block.reshape(-1, width).T
