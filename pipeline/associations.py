"""Counts of what follows each cue, beside what a bigram model expects there.

Measuring against that model leaves only what the n-grams do not already say, and most pairs then
need no row.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nextword.db.cues import CLASS_BASE, CUE_KINDS, KIND_BASE, OUTCOME_BASE, PRIOR, REACH, CueKind
from nextword.pipeline.arrays import Floats, Ints, sort_order
from nextword.pipeline.encode import Chunk
from nextword.text.tokens import END_ID, START_ID

MOST_CUES = 12_000
LEAST_CUE_COUNT = 20
LEAST_LIFT = 0.1
LEAST_DEVIATIONS = 2
_BLOCK = 500


class Profiles(NamedTuple):
    """The columns of `word_profile`, by rank. The last rank stands for all rarer tokens."""

    word: Ints
    symbol: Ints
    outcome: Ints
    fine: Ints
    coarse: Ints
    previous: Ints
    """Like `symbol`, for the last token of the bigram model."""


class Sample(NamedTuple):
    """A chunk's tokens as ranks. Boundaries are single, and REACH of them lead the way."""

    ranks: Ints
    age: Ints
    """How many tokens of its line precede each one after the lead, up to REACH."""

    def back(self, distance: int) -> Ints:
        return self.ranks[REACH - distance : len(self.ranks) - distance]


def read_sample(chunk: Chunk, rank_of: Ints) -> Sample:
    stream = chunk.stream()
    after_line = np.append(True, stream[:-1] == START_ID)[: len(stream)]
    kept = (stream > END_ID) | np.append(False, stream[:-1] > END_ID)[: len(stream)]
    ranks = np.append(np.full(REACH, rank_of[END_ID]), rank_of.take(stream[kept]))
    age = np.full(len(ranks), REACH, np.uint8)
    line_starts = np.flatnonzero(after_line[kept])
    for place in reversed(range(REACH)):
        age[line_starts + place] = place
    return Sample(ranks, age[:-REACH])


def count_associations(number: int, samples: Sequence[Sample], profiles: Profiles) -> Ints:
    """The rows of `association` for one kind of cue, a column at a time."""
    kind = CUE_KINDS[number]
    column: Ints = getattr(profiles, kind.column).astype(np.int32)
    base = int(column.max()) + 1
    shape = (base,) * (1 if kind.pooled else len(kind.distances))
    uses = np.zeros(np.prod(shape), np.int64)
    for sample in samples:
        keys, _ = next(_keys(kind, sample, column, base))
        uses += np.bincount(keys, minlength=len(uses))
    cues = np.flatnonzero(uses >= LEAST_CUE_COUNT)
    cues = cues[sort_order(-uses[cues])[:MOST_CUES]]
    row_of = np.full(len(uses), len(cues), np.int32)  # the last row takes what is ignored
    row_of[cues] = np.arange(len(cues))

    width, previous_width = int(profiles.outcome.max()) + 1, int(profiles.previous.max()) + 1
    seen = np.zeros((len(cues) + 1, width), np.int32)
    after = np.zeros((len(cues) + 1, previous_width), np.int32)
    bigrams = np.zeros((previous_width, width), np.int32)
    for sample in samples:
        outcome = profiles.outcome.astype(np.int32).take(sample.back(0))
        previous = profiles.previous.astype(np.int32).take(sample.back(1))
        _add(bigrams, previous, outcome)
        for keys, distance in _keys(kind, sample, column, base):
            rows = row_of.take(keys)
            rows[sample.age < distance] = len(cues)
            _add(seen, rows, outcome)
            _add(after, rows, previous)

    chances = (bigrams / np.maximum(bigrams.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    digits = np.stack(np.unravel_index(cues, shape))
    numbers = CLASS_BASE ** np.arange(len(shape))[::-1] @ digits * KIND_BASE + number
    parts = [np.zeros((3, 0), np.int64)]
    for start in range(0, len(cues), _BLOCK):
        block = slice(start, min(start + _BLOCK, len(cues)))
        counts, expected = seen[block], np.rint(after[block].astype(np.float32) @ chances)
        cells = np.nonzero(deviations(counts.astype(np.float32), expected) >= LEAST_DEVIATIONS)
        large = _lift(counts[cells], expected[cells]) >= LEAST_LIFT
        cells = cells[0][large], cells[1][large]
        ids = numbers[block][cells[0]] * OUTCOME_BASE + cells[1]
        parts.append(np.stack([ids, counts[cells], expected[cells].astype(np.int64)]))
    return np.hstack(parts)


def _keys(kind: CueKind, sample: Sample, column: Ints, base: int) -> Iterator[tuple[Ints, int]]:
    """Each position's cue, and how far into its line a position must be for that to count."""
    values = sample._replace(ranks=column.take(sample.ranks))
    if kind.pooled:
        yield from ((values.back(distance), distance) for distance in kind.distances)
        return
    keys = np.zeros(len(sample.age), np.int32)
    for distance in kind.distances:
        keys *= base
        keys += np.where(sample.age >= distance, values.back(distance), values.ranks[0])
    yield keys, 0


def _add(table: Ints, rows: Ints, columns: Ints) -> None:
    np.add.at(table.reshape(-1), rows * table.shape[1] + columns, np.int32(1))


def deviations(counts: Ints | Floats, expected: Ints | Floats) -> Floats:
    """About how many standard deviations a count lies from its expectation."""
    distance: Floats = _lift(counts, expected) * np.sqrt((counts + expected) / 2 + PRIOR)
    return distance


def _lift(counts: Ints | Floats, expected: Ints | Floats) -> Floats:
    lift: Floats = np.abs(np.log((counts + PRIOR) / (expected + PRIOR)))
    return lift
