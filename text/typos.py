"""The starts of words that are one slip of the finger away from what was typed."""

from collections.abc import Callable, Iterable

from nextword.text.tokens import keeps_typed_marks, match_key

# How much a correction's probability is discounted. A wrong or extra letter could have been any
# of several, so each one is less likely than a swap or a gap.
SWAPPED_OR_MISSING = 0.01
WRONG_OR_EXTRA = 0.0005


def edits(typed: str, letters_after: Callable[[str], Iterable[str]]) -> dict[str, float]:
    """What may have been meant, each with the weight of its slip.

    `letters_after` gives the letters that can follow the start of a word.
    """
    unlikely: list[str] = []
    likely: list[str] = []
    for place, letter in enumerate(typed):
        head, tail = typed[:place], typed[place + 1 :]
        starts = [head + other for other in letters_after(head)]
        unlikely += [head + tail, *(start + tail for start in starts)]
        likely += [head + tail[:1] + letter + tail[1:], *(s + letter + tail for s in starts)]
        if head + letter not in starts:
            break  # no word goes on like this, so the slip cannot come later
    weights = dict.fromkeys(unlikely, WRONG_OR_EXTRA) | dict.fromkeys(likely, SWAPPED_OR_MISSING)
    weights.pop(typed, None)
    return weights


def is_one_slip_from(word: str, typed: str) -> bool:
    """Does `word` start with `typed` but for one slip? Typed accents and apostrophes count."""
    typed, right = typed.lower(), 0
    while right < len(typed) and keeps_typed_marks(word, typed[: right + 1]):
        right += 1
    # The slip is at the first letter that is not right. Apostrophes left out shift the word.
    letters = word[right : right + 1 + word.count("'")]
    meant = edits(typed[right:], lambda head: "" if head else letters)
    return any(keeps_typed_marks(word, typed[:right] + rest) for rest in meant)


def is_misspelling_of(word: str, typed: str) -> bool:
    """Is the whole of `typed` one slip from `word`, or `word` without its marks?"""
    if abs(len(word) - len(typed)) > 1 or len({*word} ^ {*typed}) > 2:
        return False
    return match_key(word) == match_key(typed) or is_one_slip_from(f"{word} ", f"{typed} ")
