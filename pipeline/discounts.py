"""How much of each count is given up for the unseen, from the numbers of rare n-grams.

Each function takes `rare`, where `rare[r]` n-grams of one order were seen r times.
"""

from collections.abc import Sequence

FALLBACK = [0.5, 1.0, 1.5]
KATZ_LIMIT = 5  # higher counts are trusted as they are


def kneser_ney_discounts(rare: Sequence[int]) -> list[float]:
    """What to subtract from counts of 1, 2, and 3 or more (Chen and Goodman 1998, equation 26)."""
    if not all(rare[1:5]):
        return FALLBACK
    y = rare[1] / (rare[1] + 2 * rare[2])
    discounts = [r - (r + 1) * y * rare[r + 1] / rare[r] for r in (1, 2, 3)]
    return discounts if min(discounts) > 0 else FALLBACK


def good_turing_ratios(rare: Sequence[int]) -> list[float]:
    """What to multiply counts of 1 to 5 by (Katz 1987); 1 where the estimate is of no use."""
    common = (KATZ_LIMIT + 1) * rare[KATZ_LIMIT + 1] / rare[1] if rare[1] else 1
    ratios = [
        ((r + 1) * rare[r + 1] / (r * rare[r]) - common) / (1 - common)
        if rare[r] and common < 1
        else 1.0
        for r in range(1, KATZ_LIMIT + 1)
    ]
    return [ratio if 0 < ratio < 1 else 1.0 for ratio in ratios]
