"""Keeping a build within --memory. The sizes here are measured peaks, rounded up.

Text, windows and counts go through scratch files. What cannot is the vocabulary, the windows that
end in one pair of words, and the work in hand. A build that has no room for them is refused as soon
as that shows.
"""

import os
from dataclasses import replace
from math import sqrt

from nextword.errors import OptionError
from nextword.pipeline.options import MEGABYTE, BuildOptions, show_size

_LIBRARIES = 140 * MEGABYTE
# Chunks and partitions in hand. A corpus of under _FULL_WORDS fills only part of them.
_WORK, _WORK_PER_THREAD = 110 * MEGABYTE, 80 * MEGABYTE
_WORK_FOR_BLEND = 130 * MEGABYTE  # twice this where another thread counts meanwhile
_UNPRUNED_PER_ORDER = 40 * MEGABYTE
_FULL_WORDS, _FULL_WORDS_UNPRUNED = 1_200_000, 250_000
_PER_RUN = 115  # while the text is read
_PER_FORM = 330  # afterwards
_PER_WINDOW = 200
_PER_THREAD = 500 * MEGABYTE  # most of it is left to the vocabulary
_MORE_TO_COME = 3  # before the forms are known, the vocabulary may yet grow so many times


def thread_count(options: BuildOptions) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, options.memory // _PER_THREAD))


def partitions_ahead(options: BuildOptions) -> int:
    """A very common word takes as long as many partitions. Given room, they do not wait for it."""
    return 8 if options.memory >= 4 * _PER_THREAD else 2


def check_text(options: BuildOptions, words: int, runs: int, forms: int) -> None:
    """Of `words` so far, `runs` are distinct with their punctuation and `forms` without."""
    can_wait = not forms and words < _FULL_WORDS // 2  # for the end, when the advice is exact
    if can_wait or _needed(options, words, runs, forms) <= options.memory:
        return
    is_varied = _needed(options, words, 0, 0) <= options.memory
    cause = f"about {forms or runs:,} distinct" if is_varied else f"{words:,} or more"
    if not forms:
        words, runs = max(words, _FULL_WORDS), runs * _MORE_TO_COME
        forms = runs // 2
    # More memory brings more threads, which need some of it.
    while (needed := _needed(options, words, runs, forms)) > options.memory:
        options = replace(options, memory=round(needed * 1.05))
    raise _refusal(f"A text of {cause} words", options.memory)


def check_partition(memory: int, windows: int) -> None:
    if windows * _PER_WINDOW > memory // 4:
        raise _refusal("A pair of words in so many different phrases", 16 * windows * _PER_WINDOW)


def _needed(options: BuildOptions, words: int, runs: int, forms: int) -> float:
    share, threads = sqrt(min(words / _FULL_WORDS, 1)), thread_count(options)
    reading = _PER_RUN * runs + _hash_table(max(runs, forms))
    later = _PER_FORM * forms + share * _WORK_FOR_BLEND * min(threads, 2) * options.blend
    if options.min_count == 1:
        later += min(words / _FULL_WORDS_UNPRUNED, 1) * _UNPRUNED_PER_ORDER * options.order
    work = share * (_WORK + _WORK_PER_THREAD * threads)
    return _LIBRARIES + work + max(reading, later)


def _hash_table(entries: int) -> int:
    """Arrow's has slots of 16 bytes. Half full, it is copied to one with four times as many."""
    slots = 32
    while slots <= 2 * entries:
        slots *= 4
    return 16 * (slots + slots // 4)


def _refusal(cause: str, needed: float) -> OptionError:
    return OptionError(
        f"{cause} does not fit in the memory. "
        f"Build with --memory {show_size(needed)}, or with less text (--sample)."
    )
