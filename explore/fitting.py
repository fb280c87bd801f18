"""The two fits behind `tune`. Each leans on the weights it starts from where the data is thin."""

from collections.abc import Sequence

import numpy as np

from nextword.pipeline.arrays import Floats, offsets

_PULL = 10.0  # towards the starting weights, as the precision of a Gaussian prior
_ROUNDS = 30
_SHARES = np.linspace(0.01, 0.99, 99)


def fit_shares(own: Floats, kept: Floats, start: Sequence[float]) -> list[float]:
    """The shares of queries/interpolated.sql under which the tokens are likeliest.

    For each context length and token: `own` is its count and `kept` that of all stored rows, over
    the context's total; both are 0 where the context is unknown.
    """
    shares = list(start)

    def likelihood(length: int, share: float) -> float:
        chance = own[0]
        for level, weight in enumerate(
            [*shares[:length], share, *shares[length + 1 :]][1 : len(own)], 1
        ):
            chance = weight * own[level] + (1 - weight * kept[level]) * chance
        return float(np.log(chance, dtype=np.float64).sum()) - _PULL * (share - start[length]) ** 2

    for _ in range(4):
        for length in range(1, len(own)):
            tried = [likelihood(length, float(share)) for share in _SHARES]
            shares[length] = round(float(_SHARES[np.argmax(tried)]), 2)
    return shares


def fit_log_linear(choices: Sequence[tuple[Floats, int]], start: Floats) -> Floats:
    """The weights under which a softmax best picks each right row of terms, by Newton's method."""
    if not choices:
        return start
    terms = np.concatenate([rows for rows, _ in choices]).astype(np.float64)
    sizes = np.array([len(rows) for rows, _ in choices])
    firsts = offsets(sizes)[:-1]
    right = terms[firsts + np.array([place for _, place in choices])].sum(axis=0)

    def fit(weights: Floats) -> tuple[float, Floats]:
        scores = terms @ weights
        totals = np.logaddexp.reduceat(scores, firsts)
        value = right @ weights - totals.sum() - _PULL / 2 * np.square(weights - start).sum()
        return float(value), np.exp(scores - np.repeat(totals, sizes))

    weights = start
    value, chances = fit(weights)
    for _ in range(_ROUNDS):
        weighted = terms * chances[:, None]
        means = np.add.reduceat(weighted, firsts)
        slope = right - means.sum(axis=0) - _PULL * (weights - start)
        step = np.linalg.solve(
            weighted.T @ terms - means.T @ means + _PULL * np.eye(len(start)), slope
        )
        if np.abs(step).max() < 1e-4:
            break
        while (trial := fit(weights + step))[0] < value:
            step /= 2
        weights, (value, chances) = weights + step, trial
    return weights
