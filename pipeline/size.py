"""Writing a model that fits --max-size."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from nextword.errors import OptionError
from nextword.pipeline.options import show_size
from nextword.pipeline.prune import GRADES, cut_tree, grade_tree
from nextword.pipeline.stages import Counts, Encoded
from nextword.pipeline.workers import Workers

_FIRST_GUESS = 0.55  # of the file, the share that n-grams take
_AIM = 0.99
_CLOSE_ENOUGH = 0.95
_TRIES_TO_GROW = 2


def write_within(
    size: int,
    write: Callable[[Counts], int],
    path: Path,
    corpus: Encoded,
    counts: Counts,
    workers: Workers,
) -> int:
    """Call `write` with fewer or more rows until `path` just fits. Give its last result."""
    root = workers.share(counts.root.probabilities)
    tasks = ((tree, root, counts.discounts, corpus.vocabulary.first_word) for tree in counts.trees)
    by_grade = sum(workers.map(grade_tree, tasks), np.zeros(GRADES, np.int64))
    taken = np.append(np.cumsum(by_grade[::-1])[::-1], 0)  # by the rows of each grade or higher

    room, tries = size * _FIRST_GUESS, 0
    while True:
        least = int(np.argmax(taken <= max(room, 0)))
        trees = workers.map(cut_tree, ((tree, least) for tree in counts.trees))
        result = write(replace(counts, trees=list(trees), is_cut=bool(taken[least] < taken[0])))
        written, tries = path.stat().st_size, tries + 1
        if written > size and not taken[least]:
            raise OptionError(
                f"The model's words and statistics alone take {show_size(written)}. "
                "Raise --max-size to that, add --vocab or --no-blend, or use fewer sources."
            )
        is_final = written >= size * _CLOSE_ENOUGH or taken[least] == taken[0]
        if written <= size and (is_final or tries > _TRIES_TO_GROW):
            return result
        room = taken[least] + size * _AIM - written
