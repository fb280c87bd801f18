"""The contexts that a model knows at the end of a text."""

from typing import NamedTuple

from nextword.db.format import CROWDED

FIND_CONTEXT = """
    SELECT id, followers, total, pruned, backoff
    FROM context_text CROSS JOIN context ON id = context WHERE text = ?
"""


class Context(NamedTuple):
    text: str
    length: int
    id: int
    followers: int
    total: int | None
    pruned: int | None
    backoff: int


class Chain(NamedTuple):
    contexts: tuple[Context, ...] = ()
    """Shortest first, from the empty one."""
    crowded: tuple[int, ...] = ()
    """The ids of those that are in `ngram_by_word`."""
    small: tuple[int, ...] = ()
    """The ids of the others."""

    def extended(self, longer: Context) -> "Chain":
        contexts, crowded, small = self
        if longer.followers > CROWDED:
            return Chain((*contexts, longer), (*crowded, longer.id), small)
        return Chain((*contexts, longer), crowded, (*small, longer.id))
