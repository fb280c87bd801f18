"""Pairs of words as a directed network, laid out so that each arrow reads from left to right."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from statistics import mean
from typing import NamedTuple

_LETTER, _PADDING, _GAP, _ROW = 7.6, 20, 30, 30  # in pixels


class Node(NamedTuple):
    word: str
    x: float
    y: float
    width: float


class Arrow(NamedTuple):
    start: Node
    end: Node
    weight: float
    """From 0 to 1."""
    label: str


class Cluster(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    arrows: list[Arrow]


class Network(NamedTuple):
    title: str
    clusters: list[Cluster]
    caption: str


Pair = tuple[str, str]


def clusters(counts: dict[Pair, int]) -> list[Cluster]:
    """The connected parts, largest first. A pair that would close a circle stands apart."""
    groups: list[list[Pair]] = []
    circular: list[Pair] = []
    for pair in counts:
        touched = [group for group in groups if any(set(pair) & set(other) for other in group)]
        joined = [*(other for group in touched for other in group), pair]
        try:
            _columns(joined)
        except CycleError:
            circular.append(pair)
        else:
            groups = [*(group for group in groups if group not in touched), joined]
    most = max(counts.values(), default=1)
    drawn = [_draw(_columns(group), group, counts, most) for group in groups]
    drawn += [_draw([[a], [b]], [(a, b)], counts, most) for a, b in circular]
    return sorted(drawn, key=lambda cluster: (-cluster.height, -len(cluster.nodes)))


def _columns(pairs: Sequence[Pair]) -> list[list[str]]:
    """Each word stands to the right of all that precede it, and level with them if it can."""
    before: dict[str, list[str]] = defaultdict(list)
    for first, second in pairs:
        before[second].append(first)
    sorter = TopologicalSorter(before)
    sorter.prepare()
    columns, place = [], dict[str, float]()
    while ready := sorter.get_ready():
        column = sorted(ready, key=lambda word: mean([place[w] for w in before[word]] or [0]))
        place |= {word: row - len(column) / 2 for row, word in enumerate(column)}
        columns.append(column)
        sorter.done(*ready)
    # A word that only starts pairs moves up to them, so that its arrows cross no other word.
    for word in list(columns[0]):
        nearest = next(
            n for n, later in enumerate(columns) if any(word in before[w] for w in later)
        )
        if nearest > 1:
            columns[0].remove(word)
            columns[nearest - 1].append(word)
    return columns


def _draw(
    columns: list[list[str]], pairs: Sequence[Pair], counts: dict[Pair, int], most: int
) -> Cluster:
    height, x = _ROW * max(map(len, columns)), 0.0
    gap = _GAP + height / 3  # more arrows need more room to fan out
    nodes = []
    for column in columns:
        width = round(_PADDING + _LETTER * max(map(len, column)))
        top = (height - _ROW * (len(column) - 1)) / 2
        nodes += [Node(word, x, top + _ROW * row, width) for row, word in enumerate(column)]
        x += width + gap
    # A word that follows itself is drawn twice.
    starts, ends = {n.word: n for n in reversed(nodes)}, {n.word: n for n in nodes}
    arrows = [
        Arrow(starts[a], ends[b], counts[a, b] / most, f"{a} {b}: {counts[a, b]:,} times")
        for a, b in pairs
    ]
    return Cluster(x - gap, height, nodes, arrows)
