"""Keeping only the rows that matter most to prediction.

A row is worth how often it occurs, times how much likelier it makes its word than the parent
context would, times a share that falls with the word's rank: only the first few are ever shown.
A row is worth at least as much as any longer n-gram that ends with it, so those that stay can
still back off.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nextword.pipeline.arrays import (
    Flags,
    Floats,
    Ints,
    numbering,
    rank_within,
    sort_order,
)
from nextword.pipeline.count import Branch, Kept, Tree
from nextword.pipeline.rows import cost
from nextword.pipeline.smooth import Discounts, Smoothed, smooth_levels
from nextword.pipeline.workers import Shared, restore, save

GRADES = 1000
_GRADES_PER_DOUBLING = 25
ROW_BYTES, CONTEXT_BYTES = 15, 46
_SHOWN = 3
_NOT_A_WORD = 0.01  # punctuation is never offered, but it shapes the probabilities


def grade_tree(tree: Tree, root: Shared, discounts: Discounts, first_word: int) -> Ints:
    """Save each row's worth as a grade, and say how many bytes each grade would take."""
    head: Kept = restore(tree.head.path)
    [smoothed] = smooth_levels([head], root.array, discounts)
    head_grades = _grades(smoothed, root.array[0], first_word)
    sizes = np.zeros(GRADES, np.int64)
    for branch in tree.branches:
        levels = smooth_levels([head, *restore(branch.path)], root.array, discounts)
        pairs = zip(levels[1:], levels, strict=False)
        grades = [
            head_grades,
            *(_grades(own, above.probability, first_word) for own, above in pairs),
        ]
        for length in range(len(levels) - 1, 0, -1):
            np.maximum.at(grades[length - 1], levels[length].suffix, grades[length])
            sizes += _sizes(levels[length].counts, grades[length])
        save(_beside(branch.path, "grades"), grades[1:])
    save(_beside(tree.head.path, "grades"), head_grades)
    return sizes + _sizes(head, head_grades)


def cut_tree(tree: Tree, least_grade: int) -> Tree:
    """A tree of the rows with that grade or more."""
    head: Kept = restore(tree.head.path)
    keep = restore(_beside(tree.head.path, "grades")) >= least_grade
    small_head, head_places = _cut(head, keep, np.zeros(1, np.int32))
    branches = []
    for branch in tree.branches:
        levels, places = [], head_places
        for level, grades in zip(
            restore(branch.path), restore(_beside(branch.path, "grades")), strict=True
        ):
            small, places = _cut(level, grades >= least_grade, places)
            levels.append(small)
        branches.append(_saved(branch, levels, levels))
    return Tree(_saved(tree.head, small_head, [small_head]), branches)


def _grades(level: Smoothed, above: Floats, first_word: int) -> Ints:
    counts = level.counts
    is_word = counts.word >= first_word
    order = sort_order(counts.context, (~is_word).view(np.uint8), cost(level.probability))
    rank = np.empty(len(order))
    rank[order] = rank_within(counts.context[order])
    shown = np.where(is_word, 1 / (1 + (rank / _SHOWN) ** 2), _NOT_A_WORD)
    worth = counts.times * np.abs(np.log(level.probability / above.take(level.suffix))) * shown
    grades = _GRADES_PER_DOUBLING * np.log2(np.maximum(worth, 1e-9)) + GRADES // 4
    whole: Ints = np.clip(grades, 0, GRADES - 1).astype(np.int16)
    return whole


def _sizes(level: Kept, grades: Ints) -> Ints:
    best = np.zeros(len(level.total), np.int16)
    np.maximum.at(best, level.context, grades)
    rows, contexts = (np.bincount(own, minlength=GRADES) for own in (grades, best))
    return ROW_BYTES * rows + CONTEXT_BYTES * contexts


def _cut(level: Kept, keep: Flags, parent_places: Ints) -> tuple[Kept, Ints]:
    """Also give each context's place among those that stay."""
    stays = np.zeros(len(level.total), bool)
    stays[level.context[keep]] = True
    places = numbering(stays)
    contexts = level._replace(parent=parent_places.take(level.parent))[:4]
    rows = level._replace(context=places.take(level.context))[4:]
    return Kept(*(c[stays] for c in contexts), *(c[keep] for c in rows)), places


def _saved(whole: Branch, value: object, levels: Sequence[Kept]) -> Branch:
    save(_beside(whole.path, "cut"), value)
    return Branch(_beside(whole.path, "cut"), sum(len(level.parent) for level in levels))


def _beside(path: Path, kind: str) -> Path:
    return path.with_name(f"{path.name}.{kind}")
