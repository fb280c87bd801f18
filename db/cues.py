"""The kinds of cue in the table `association`, as the build and the queries both know them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

CLASS_BASE = 100  # a class takes two digits of a cue
KIND_BASE = 10
OUTCOME_BASE = 10_000
# Added to a count and to its expectation before one is divided by the other, so that rare events
# say little. queries/associations.sql has it too.
PRIOR = 5


class CueKind(NamedTuple):
    name: str
    column: Literal["symbol", "fine", "coarse"]
    """What it reads of a token in `word_profile`."""
    distances: tuple[int, ...]
    """How far back those tokens are."""
    pooled: bool = False
    """Is each of them a cue by itself? Otherwise they make one together."""


CUE_KINDS = (
    CueKind("skip-gram", "symbol", (2,)),
    CueKind("triggers", "symbol", (3, 4, 5, 6, 7, 8), pooled=True),
    CueKind("class pair", "fine", (2, 3)),
    CueKind("class sequence", "coarse", (1, 2, 3, 4)),
)
REACH = max(distance for kind in CUE_KINDS for distance in kind.distances)


def cue_number(kind: int, parts: Iterable[int]) -> int:
    key = 0
    for part in parts:
        key = key * CLASS_BASE + part
    return key * KIND_BASE + kind
