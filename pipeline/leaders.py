"""The commonest n-grams of one order, kept up to date as partitions report theirs."""

from collections.abc import Sequence

import numpy as np

from nextword.pipeline.arrays import Ints, offsets, rank_within, sort_order
from nextword.pipeline.census import Phrases


class Leaders:
    """Each source's top `lengths[source]`: of all n-grams, and of those without a stop word.

    A tie goes to the n-gram that came first, in an order that partitioning does not change.
    """

    def __init__(self, n: int, lengths: Ints, least: int) -> None:
        self._lengths = lengths
        self._least = least
        none = np.zeros(0, np.int32)
        self._parts = [Phrases(none.reshape(0, n), np.zeros(0, bool), none, none, none)]
        # By holding a stop word or not, and source: the count that a newcomer needs.
        self.floors = np.full((2, len(lengths)), least, np.int64)

    def add(self, phrases: Phrases) -> None:
        self._parts.append(phrases)
        if sum(len(part.stop) for part in self._parts) > 2 * len(self._parts[0].stop):
            self.top()

    def top(self) -> Phrases:
        merged = concatenate(self._parts)
        order = sort_order(merged.source, -merged.times)
        order = order[merged.times[order] >= self._least]
        wanted = []
        for floors, rows in zip(
            self.floors, (order[~merged.stop[merged.phrase[order]]], order), strict=True
        ):
            room = self._lengths[merged.source[rows]] - rank_within(merged.source[rows])
            wanted.append(merged.phrase[rows[room > 0]])
            last = rows[room == 1]
            floors[merged.source[last]] = merged.times[last] + 1
        self._parts = [merged.only(np.concatenate(wanted))]
        return self._parts[0]


def concatenate(parts: Sequence[Phrases]) -> Phrases:
    firsts = offsets(np.array([len(part.stop) for part in parts]))
    shifted = [p._replace(phrase=p.phrase + first) for p, first in zip(parts, firsts, strict=False)]
    return Phrases(*(np.concatenate(column) for column in zip(*shifted, strict=True)))
