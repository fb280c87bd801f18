"""Stage 5: counts to probabilities, by interpolated modified Kneser-Ney and by Katz's method.

    P(w | c) = (adjusted(c w) - discount) / adjusted total(c) + leftover(c) * P(w | parent of c)

The leftover is whatever the stored rows do not take, so pruned n-grams back off.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nextword.db.format import KATZ_RESERVE
from nextword.pipeline.arrays import Floats, Ints
from nextword.pipeline.count import Kept
from nextword.pipeline.discounts import good_turing_ratios, kneser_ney_discounts
from nextword.text.tokens import END_ID, START_ID, UNKNOWN_ID


class Discounts(NamedTuple):
    """One list for each order, from 1."""

    kneser_ney: list[list[float]]
    katz: list[list[float]]


@dataclass
class Smoothed:
    """One level of contexts with their rows, in the order of (context, word)."""

    counts: Kept
    backoff: Floats
    """For each context, the product of the leftovers from it down to the empty context."""
    katz_backoff: Floats
    probability: Floats
    katz_probability: Floats
    suffix: Ints
    """For each row, the row of the same word after the parent context."""

    @property
    def probabilities(self) -> Floats:
        return np.stack([self.probability, self.katz_probability])


def estimate_discounts(rare: Ints, predecessors: Ints) -> Discounts:
    """`rare` is as in `Counted`. `predecessors` has an entry for each token."""
    rare = rare.copy()
    rare[1, 1] = np.bincount(np.minimum(predecessors, rare.shape[2] - 1), minlength=rare.shape[2])
    plain, adjusted = rare[:, 1:].tolist()
    # Katz has nothing to back off to from single words, so their counts stay whole.
    return Discounts(
        list(map(kneser_ney_discounts, adjusted)), list(map(good_turing_ratios, plain))
    )


def smooth_root(counts: Ints, predecessors: Ints, discounts: Discounts) -> Smoothed:
    """The empty context, which backs off to all tokens alike. Its row for a token is at id - 1."""
    counts, adjusted = counts[END_ID:], predecessors[END_ID:]
    own = _discounted(adjusted, discounts.kneser_ney[0]) / adjusted.sum()
    katz = (1 - KATZ_RESERVE) * counts / counts.sum()
    katz[UNKNOWN_ID - END_ID] += KATZ_RESERVE
    none, zeros = np.zeros(1, np.int64), np.zeros(len(counts), np.int32)
    totals = np.array([counts.sum()]), np.array([adjusted.sum()])
    words = np.arange(END_ID, len(counts) + END_ID, dtype=np.int32)
    kept = Kept(none, none, *totals, zeros, words, counts, adjusted)
    return Smoothed(kept, np.ones(1), np.ones(1), own + (1 - own.sum()) / len(own), katz, zeros)


def smooth_levels(levels: Sequence[Kept], root: Floats, discounts: Discounts) -> list[Smoothed]:
    """`root` is the `probabilities` of the empty context."""
    none = np.zeros(0, np.int32)
    result = [Smoothed(Kept(*[none] * 8), np.ones(1), np.ones(1), root[0], root[1], none)]
    for n, level in enumerate(levels, 2):
        result.append(_smooth(level, result[-1], discounts, n))
    return result[1:]


def _smooth(level: Kept, above: Smoothed, discounts: Discounts, n: int) -> Smoothed:
    level = level._replace(word=np.where(level.word == START_ID, END_ID, level.word))
    context, size = level.context, len(level.total)
    if n == 2:
        suffix = level.word - END_ID
    else:
        known = _pairs(above.counts.context, above.counts.word)
        suffix = known.searchsorted(_pairs(level.parent.take(context), level.word))

    own = _discounted(level.adjusted, discounts.kneser_ney[n - 1])
    own /= level.adjusted_total.take(context)
    leftover = 1 - np.bincount(context, own, size)
    probability = own + leftover.take(context) * above.probability.take(suffix)

    ratios = (1 - KATZ_RESERVE) * np.array([1, *discounts.katz[n - 1], 1])
    katz = ratios.take(level.times, mode="clip") * level.times / level.total.take(context)
    unseen_below = 1 - np.bincount(context, above.katz_probability.take(suffix), size)
    katz_backoff = (1 - np.bincount(context, katz, size)) / np.maximum(unseen_below, 1e-12)
    backoff = leftover * above.backoff.take(level.parent)
    return Smoothed(level, backoff, katz_backoff, probability, katz, suffix)


def _discounted(adjusted: Ints, discounts: list[float]) -> Floats:
    result: Floats = adjusted - np.array([0, *discounts]).take(adjusted, mode="clip")
    return result


def _pairs(contexts: Ints, words: Ints) -> Ints:
    return (contexts.astype(np.int64) << 32) | words
