"""Whole numbers given by how often each occurs: the lengths of lines, or the counts of n-grams."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate


class Distribution:
    """Items are ranked from the largest value down, as n-grams are by their counts."""

    def __init__(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Take each value, once, with the number of items that have it: one or more."""
        self.items = dict(sorted(pairs, reverse=True))
        self._values = list(self.items)
        self._ranks = [0, *accumulate(self.items.values())]
        self._sums = [0, *accumulate(value * items for value, items in self.items.items())]
        self.size = self._ranks[-1]
        self.total = self._sums[-1]

    def value_at(self, rank: int) -> int:
        return self._values[bisect_left(self._ranks, rank) - 1]

    def sum_to(self, rank: int) -> int:
        """The sum of the `rank` largest items."""
        step = bisect_left(self._ranks, rank)
        return self._sums[step] - (self._ranks[step] - rank) * self._values[step - 1]

    def percentile(self, percent: int) -> int | None:
        """The least value that this share of the items do not exceed (R's type 1)."""
        return self.value_at(self.size + 1 - _share(self.size, percent)) if self.size else None

    def covering(self, percent: int) -> int | None:
        """How many of the largest items add up to this share of the total."""
        if not self.total:
            return None
        wanted = _share(self.total, percent)
        step = bisect_left(self._sums, wanted)
        return self._ranks[step] - (self._sums[step] - wanted) // self._values[step - 1]

    def spaced_ranks(self) -> list[int]:
        """Ranks from first to last, twenty to each power of ten: enough to draw a curve."""
        ranks = {round(10 ** (step / 20)) for step in range(20 * len(str(self.size)))}
        return sorted(rank for rank in {*ranks, self.size} if 0 < rank <= self.size)


def _share(whole: int, percent: int) -> int:
    return -(-whole * percent // 100)
