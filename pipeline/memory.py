"""Keeping a build within --memory. The sizes here are measured peaks, rounded up.

Text, windows and counts go through scratch files. What cannot is the vocabulary, and the windows
that end in one pair of words; a build that has too many of either is refused as soon as that shows.
"""

import os

from nextword.errors import OptionError
from nextword.pipeline.options import MEGABYTE, BuildOptions, show_size

_LIBRARIES = 150 * MEGABYTE
# Chunks and partitions in hand. A small corpus needs less.
_WORK, _WORK_FOR_BLEND, _WORK_PER_WORD = 250 * MEGABYTE, 200 * MEGABYTE, 80
_PER_RUN, _PER_FORM = 110, 190
_PER_WINDOW = 200
_PER_THREAD = 500 * MEGABYTE  # most of it is left to the vocabulary


def thread_count(options: BuildOptions) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, options.memory // _PER_THREAD))


def partitions_ahead(options: BuildOptions) -> int:
    """A very common word takes as long as many partitions. Given room, they do not wait for it."""
    return 8 if options.memory >= 4 * _PER_THREAD else 2


def check_vocabulary(options: BuildOptions, words: int, runs: int, forms: int) -> None:
    """Of `words` so far, `runs` are distinct with their punctuation and `forms` without."""
    work = min(_WORK + _WORK_FOR_BLEND * options.blend, _WORK_PER_WORD * words)
    needed = _LIBRARIES + max(work, min(work, _WORK) + _PER_RUN * runs + _PER_FORM * forms)
    if needed > options.memory:
        # Before the forms are known, more text may be on its way.
        raise _refusal(
            f"A text with {runs:,} or more distinct words", needed * (1.1 if forms else 3)
        )


def check_partition(memory: int, windows: int) -> None:
    if windows * _PER_WINDOW > memory // 4:
        raise _refusal("A pair of words in so many different phrases", 16 * windows * _PER_WINDOW)


def _refusal(cause: str, needed: float) -> OptionError:
    return OptionError(
        f"{cause} does not fit in the memory. "
        f"Build with --memory {show_size(needed)}, or with less text (--sample)."
    )
