"""Word classes: tokens grouped by the company they keep."""

import numpy as np

from nextword.pipeline.arrays import Floats, Ints

ROUNDS = 8
OWN_FEATURES = 300  # the commonest neighbours are told apart; the others count by their class
_SMOOTHING = 0.05


def cluster(left: Ints, right: Ints, counts: Ints, tokens: int, classes: int) -> Ints:
    """Give each token, numbered from the commonest, the class that best predicts its neighbours.

    This is k-means under cross-entropy, from the counts of pairs of neighbours. It starts with the
    commonest tokens in classes of their own, so it needs no random numbers.
    """
    numbers = np.arange(tokens)
    own = min(OWN_FEATURES, tokens)
    width = classes + own
    assigned: Ints = np.minimum(numbers, classes - 1)
    for _ in range(ROUNDS if tokens > classes else 0):
        feature = np.where(numbers < own, classes + numbers, assigned)
        neighbours = np.zeros((tokens, 2 * width), np.float32)
        for side, (token, other) in enumerate(((left, right), (right, left))):
            cells = token * (2 * width) + side * width + feature.take(other)
            np.add.at(neighbours.reshape(-1), cells, counts.astype(np.float32))
        assigned = (neighbours @ np.log(_centres(neighbours, assigned, classes)).T).argmax(axis=1)
    return assigned


def _centres(neighbours: Floats, assigned: Ints, classes: int) -> Floats:
    # Weighed by the root of its count, a common token leads its class without drowning it.
    members = np.zeros((classes, len(assigned)), np.float32)
    members[assigned, np.arange(len(assigned))] = 1 / np.sqrt(neighbours.sum(axis=1) + 1)
    centres = members @ neighbours
    centres /= centres.sum(axis=1, keepdims=True) + 1e-9
    overall = neighbours.sum(axis=0) / neighbours.sum()
    smoothed: Floats = (1 - _SMOOTHING) * centres + _SMOOTHING * overall + 1e-9
    return smoothed
