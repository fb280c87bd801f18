"""Stage 4: a partition's windows to the counts of its n-grams, one order after another.

Nothing is pruned until smoothing and statistics have seen it. The result is left in scratch files.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword.pipeline.arrays import (
    Ints,
    changes,
    leading,
    narrowed,
    numbering,
    ranges,
    run_lengths,
    sort_order,
    sum_by,
    tally,
)
from nextword.pipeline.census import Census, CensusRules, Groups, Survey
from nextword.pipeline.windows import Partition, Windows
from nextword.pipeline.workers import save
from nextword.text.tokens import START_ID

# Both discounting schemes look at the n-grams seen up to this many times.
MOST_DISCOUNTED = 6


@dataclass
class Level:
    """The contexts of one length, in the order of (parent, word), and the n-grams after them.

    N-grams seen once have no row unless the model keeps them. `distinct` counts them all the same.
    """

    parent: Ints
    context_word: Ints
    total: Ints
    distinct: Ints
    context: Ints
    word: Ints
    count: Ints
    extensions: Ints
    """How many distinct tokens were seen to the left of each n-gram; 0 if nobody looked."""


class Kept(NamedTuple):
    """What is left of a `Level` after pruning. `adjusted` is the count that Kneser-Ney uses."""

    parent: Ints
    context_word: Ints
    total: Ints
    adjusted_total: Ints
    context: Ints
    word: Ints
    times: Ints
    adjusted: Ints


class Branch(NamedTuple):
    """A file of `Kept` levels, and how many contexts they hold."""

    path: Path
    contexts: int


class Tree(NamedTuple):
    """A counted partition: its bigrams, and the longer n-grams in one file or several."""

    head: Branch
    branches: list[Branch]

    @property
    def contexts(self) -> int:
        return self.head.contexts + sum(branch.contexts for branch in self.branches)


class Counted(NamedTuple):
    tree: Tree
    rare: Ints
    """By kind of count (plain, adjusted), order and count: how many n-grams have it."""
    followers: Ints
    predecessors: Ints
    """For each of `followers`, how many distinct tokens precede it in this partition."""
    census: Census


def count_partition(partition: Partition, min_count: int, rules: CensusRules) -> Counted:
    counter = _Counter(partition.order, min_count, Census(rules))
    folder, number = partition.chunks[0].folder, partition.first_bucket
    branches: list[Branch] = []

    def save_branch(levels: list[Level]) -> None:
        kept = counter.prune(levels, first=1)
        path = folder / f"{number}.branch{len(branches)}"
        save(path, kept)
        branches.append(Branch(path, sum(len(level.parent) for level in kept)))

    if partition.is_oversize:
        # One very common word: its bigrams are counted whole, the rest a slice at a time.
        [head] = counter.levels(partition.bigrams())
        if partition.order > 2 and head.context_word[0] != START_ID:
            extensions = np.zeros(counter.followers.max() + 1, np.int64)
            for windows in partition.slices():
                levels = counter.levels(windows, is_slice=True)
                extensions[levels[0].word] += levels[0].extensions
                save_branch(levels)
            head.extensions = extensions.take(head.word)
    else:
        head, *_ = levels = counter.levels(partition.whole())
        save_branch(levels)

    [kept] = counter.prune([head], first=0)
    save(folder / f"{number}.head", kept)
    [followers], predecessors = tally(counter.followers)
    tree = Tree(Branch(folder / f"{number}.head", len(kept.parent)), branches)
    return Counted(tree, counter.rare, followers, predecessors, counter.census)


class _Counter:
    def __init__(self, order: int, min_count: int, census: Census) -> None:
        self._min_count = min_count
        self.census = census
        self.rare = np.zeros((2, order + 1, MOST_DISCOUNTED + 2), np.int64)
        self.followers: Ints = np.zeros(0, np.int32)
        """The last token of each distinct bigram."""

    def levels(self, windows: Windows, *, is_slice: bool = False) -> list[Level]:
        """Count every order. A slice's bigrams have been tallied already."""
        columns = windows.columns
        # How many rows are long enough for each order from 2, within their sentence.
        reach = np.bincount(leading(columns[1:-1] != START_ID), windows.weight, len(columns) - 1)
        reaching = np.cumsum(reach[::-1])[::-1].astype(np.int64)
        survey = Survey(self.census, windows)
        levels: list[Level] = []
        for n, (level, groups) in enumerate(self._group(columns, windows.weight, is_slice), 2):
            if n > 2 or not is_slice:
                survey.add(n, groups)
                self.rare[:, n, 1] += reaching[n - 2] - level.count.sum()
            levels.append(level)
        return levels

    def _group(
        self, columns: Ints, weight: Ints | None, is_slice: bool
    ) -> Iterator[tuple[Level, Groups]]:
        """Rows are kept in the order of (context, next word, source).

        So one stable sort by the next word to the left groups contexts and n-grams alike.
        """
        rows = sort_order(columns[1], columns[0])
        left, words = columns[1].take(rows), columns[0].take(rows)
        going_on: Ints = np.zeros(1, np.int64)  # the contexts whose rows are still here
        parents: Ints = np.zeros(len(rows), np.int32)  # for each row, its place in those
        # The level above, and for each row its n-gram there: one past the last if it has no row.
        shorter: tuple[Level, Ints] | None = None
        for length in range(1, len(columns)):
            new_context = changes(parents, left)
            # What a slice sees once may be seen again in another.
            least = 1 if is_slice and length == 1 else min(self._min_count, 2)
            groups = Groups(rows, new_context | changes(words), weight, least)
            first_ngrams = np.flatnonzero(new_context.take(groups.starts))
            context_starts = groups.starts.take(first_ngrams)
            distinct = run_lengths(first_ngrams, len(groups.starts))
            if shorter:
                above, suffixes = shorter
                found = np.bincount(suffixes.take(groups.starts), minlength=len(above.word) + 1)
                above.extensions = found[:-1]
            elif not is_slice:
                self.followers = words.take(groups.starts)
            level = Level(
                parent=going_on.take(parents.take(context_starts)),
                context_word=left.take(context_starts),
                total=groups.sizes(context_starts),
                distinct=distinct,
                context=np.repeat(np.arange(len(distinct)), distinct).take(groups.listed),
                word=words.take(groups.starts.take(groups.listed)),
                count=groups.counts,
                extensions=np.zeros(len(groups.listed), np.int64),
            )
            yield level, groups
            if length + 1 == len(columns):
                return

            # A context leaves if nothing follows it twice: its longer n-grams are all seen once.
            goes_on = np.zeros(len(distinct), bool)
            goes_on[level.context] = True
            goes_on &= level.context_word != START_ID
            going_on = np.flatnonzero(goes_on)
            lengths = run_lengths(context_starts, len(rows)).take(going_on)
            staying = ranges(context_starts.take(going_on), lengths)
            parents = np.repeat(np.arange(len(going_on), dtype=np.int32), lengths)
            left = columns[length + 1].take(rows.take(staying))
            order = sort_order(parents, left)
            staying, left = staying.take(order), left.take(order)
            rows, words = rows.take(staying), words.take(staying)
            shorter = level, groups.places().take(staying)

    def prune(self, levels: list[Level], first: int) -> list[Kept]:
        """Tally the rare n-grams of `levels[first:]`, then drop those under the minimum count."""
        result = []
        places: Ints = np.zeros(1, np.int32)  # of the last level's contexts, among those kept
        for length, level in enumerate(levels):
            rows = np.flatnonzero(level.count >= self._min_count)
            contexts = level.context.take(rows)
            new_context = changes(contexts)
            kept = contexts[new_context]
            if length >= first:
                adjusted = np.where(level.extensions > 0, level.extensions, level.count)
                for rare, counts in zip(
                    self.rare[:, length + 2], (level.count, adjusted), strict=True
                ):
                    rare += np.bincount(np.minimum(counts, len(rare) - 1), minlength=len(rare))
                beyond_one = sum_by(level.context, adjusted - 1, len(level.total))
                columns = (
                    places.take(level.parent.take(kept)),
                    level.context_word.take(kept),
                    level.total.take(kept),
                    level.distinct.take(kept) + beyond_one.take(kept),
                    numbering(new_context),
                    level.word.take(rows),
                    level.count.take(rows),
                    adjusted.take(rows),
                )
                result.append(Kept(*map(narrowed, columns)))
            places = np.zeros(len(level.total), np.int32)
            places[kept] = np.arange(len(kept))
        return result
