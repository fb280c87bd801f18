"""What the statistics need from a partition before it is pruned.

Only n-grams made of words are looked at. Source 0 stands for the whole corpus.
"""

from typing import NamedTuple

import numpy as np

from nextword.pipeline.arrays import (
    Flags,
    Ints,
    changes,
    leading,
    numbering,
    ranges,
    run_lengths,
    run_totals,
    tally,
)
from nextword.pipeline.windows import Windows
from nextword.pipeline.workers import Shared

WHOLE = 0


class CensusRules(NamedTuple):
    first_word: int
    stop: Shared
    floors: Ints
    """By order, holding a stop word or not, and source: the least count worth reporting."""


class Phrases(NamedTuple):
    """Some n-grams of one order, and in `phrase`, `source` and `times` where they occur."""

    words: Ints
    stop: Flags
    phrase: Ints
    source: Ints
    times: Ints

    def only(self, wanted: Ints) -> "Phrases":
        keep = np.zeros(len(self.words), bool)
        keep[wanted] = True
        rows = np.flatnonzero(keep.take(self.phrase))
        phrase = numbering(keep).take(self.phrase[rows])
        return Phrases(
            self.words[keep], self.stop[keep], phrase, self.source[rows], self.times[rows]
        )


class Groups:
    """Rows of windows, sorted so that each n-gram's are together and in the order of sources."""

    def __init__(self, rows: Ints, new_ngram: Flags, weight: Ints | None, least: int) -> None:
        self.rows = rows
        self.starts = np.flatnonzero(new_ngram)
        self.lengths = run_lengths(self.starts, len(rows))
        self._weight = None if weight is None else weight.take(rows)
        counts = self.lengths if weight is None else self.sizes(self.starts)
        # The n-grams seen `least` times or more, and how often.
        self.listed = np.flatnonzero(counts >= least)
        self.counts = counts.take(self.listed)

    def places(self) -> Ints:
        """For each row, its n-gram's place among the listed ones; else one past the last."""
        places = np.full(len(self.starts), len(self.listed), np.int32)
        places[self.listed] = np.arange(len(self.listed))
        return np.repeat(places, self.lengths)

    def sizes(self, starts: Ints) -> Ints:
        """How many occurrences lie between each of these rows and the next."""
        return run_totals(starts, len(self.rows), self._weight)


class Census:
    def __init__(self, rules: CensusRules) -> None:
        self.rules = rules
        orders, _, sources = rules.floors.shape
        self.totals = np.zeros((orders, sources), np.int64)
        # Order, source, count, and how many n-grams have it. The rest of `totals` are seen once.
        self.repeated: list[Ints] = []
        self.phrases: list[Phrases] = []


class Survey:
    """Adds one set of windows to a census."""

    def __init__(self, census: Census, windows: Windows) -> None:
        self._census = census
        self._windows = windows
        self._reach = leading(windows.columns >= census.rules.first_word)
        self._source_starts = np.flatnonzero(changes(windows.source))

    def add(self, n: int, groups: Groups) -> None:
        self._add_totals(n)
        floors = self._census.rules.floors[n]
        firsts = groups.rows.take(groups.starts.take(groups.listed))
        chosen = np.flatnonzero(self._reach.take(firsts) >= n)
        phrase, source, count = self._by_source(groups, chosen)

        again = count > 1
        [sources, counts], ngrams = tally(source[again], count[again])
        self._census.repeated.append(np.stack([np.full(len(ngrams), n), sources, counts, ngrams]))

        words = np.stack(
            [column.take(firsts.take(chosen)) for column in self._windows.columns[n - 1 :: -1]]
        )
        stop: Flags = np.logical_or.reduce(self._census.rules.stop.array.take(words))
        floor = np.where(stop.take(phrase), floors[1].take(source), floors[0].take(source))
        phrases = Phrases(words.T, stop, phrase, source, count)
        self._census.phrases.append(phrases.only(phrase[count >= floor]))

    def _add_totals(self, n: int) -> None:
        weight = self._windows.weight
        counted = self._reach >= n if weight is None else weight * (self._reach >= n)
        totals = np.add.reduceat(counted, self._source_starts, dtype=np.int64)
        self._census.totals[n, self._windows.source[self._source_starts]] += totals
        self._census.totals[n, WHOLE] += totals.sum()

    def _by_source(self, groups: Groups, chosen: Ints) -> tuple[Ints, Ints, Ints]:
        """The counts of the chosen n-grams: overall, then in each source."""
        ngrams = groups.listed.take(chosen)
        lengths = groups.lengths.take(ngrams)
        rows = groups.rows.take(ranges(groups.starts.take(ngrams), lengths))
        sources = self._windows.source.take(rows)
        phrases = np.repeat(np.arange(len(chosen), dtype=np.int32), lengths)
        starts = np.flatnonzero(changes(phrases, sources))
        weight = self._windows.weight
        counts = run_totals(starts, len(rows), None if weight is None else weight.take(rows))
        return (
            np.append(np.arange(len(chosen)), phrases.take(starts)),
            np.append(np.full(len(chosen), WHOLE, sources.dtype), sources.take(starts)),
            np.append(groups.counts.take(chosen), counts),
        )
