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
    offsets,
    run_lengths,
    tally,
)
from nextword.pipeline.partition import Windows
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

    def __init__(self, rows: Ints, new_ngram: Flags, weight: Ints | None) -> None:
        self.rows = rows
        self.new_ngram = new_ngram
        self.starts = np.flatnonzero(new_ngram)
        self._weight_before = None if weight is None else offsets(weight.take(rows))
        self.counts = self.sizes(self.starts)

    def sizes(self, starts: Ints) -> Ints:
        """How many occurrences lie between each of these rows and the next."""
        if self._weight_before is None:
            return run_lengths(starts, len(self.rows))
        return run_lengths(self._weight_before.take(starts), int(self._weight_before[-1]))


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

    def __init__(self, census: Census, windows: Windows, columns: Ints) -> None:
        self._census = census
        self._windows = windows
        self._columns = columns
        self._reach = leading(columns >= census.rules.first_word)
        self._source_starts = np.flatnonzero(changes(windows.source))

    def add(self, n: int, groups: Groups) -> None:
        self._add_totals(n)
        floors = self._census.rules.floors[n]
        chosen = np.flatnonzero(groups.counts >= min(floors.min(), 2))
        chosen = chosen[self._reach.take(groups.rows.take(groups.starts.take(chosen))) >= n]
        phrase, source, count = self._by_source(groups, chosen)

        again = count > 1
        [sources, counts], ngrams = tally(source[again], count[again])
        self._census.repeated.append(np.stack([np.full(len(ngrams), n), sources, counts, ngrams]))

        words = self._columns[n - 1 :: -1].take(
            groups.rows.take(groups.starts.take(chosen)), axis=1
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
        sources = self._windows.source.take(groups.rows)
        starts = np.flatnonzero(groups.new_ngram | changes(sources))
        places = np.full(len(groups.starts), -1, np.int32)
        places[chosen] = np.arange(len(chosen))
        phrase = places.take(numbering(groups.new_ngram.take(starts)))
        runs = np.flatnonzero(phrase >= 0)
        return (
            np.append(np.arange(len(chosen)), phrase.take(runs)),
            np.append(np.full(len(chosen), WHOLE, sources.dtype), sources.take(starts.take(runs))),
            np.append(groups.counts.take(chosen), groups.sizes(starts).take(runs)),
        )
