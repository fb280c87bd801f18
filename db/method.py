"""What every way of ranking words has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from math import isqrt
from typing import ClassVar, NamedTuple

from nextword.db.store import Store, Word
from nextword.text.cursor import Cursor

Ranked = list[tuple[Word, float]]


class Question(NamedTuple):
    cursor: Cursor
    first: int
    last: int
    """The answer is among the ids from `first` to `last`."""


class Method(ABC):
    name: str
    gives_probabilities: ClassVar[bool] = True

    def __init__(self, store: Store) -> None:
        self.store = store
        # A walk by cost passes about V / width rows for each that it wants. A walk by word reads
        # all of a context's rows with the prefix. They take about as long at this width.
        self._narrow = isqrt(store.all_words[1]) * 8

    @abstractmethod
    def rank(self, question: Question, k: int) -> Ranked:
        """The best `k` words with their scores, best first. Fewer only if there are no more."""

    @abstractmethod
    def scores(self, context: tuple[str, ...], words: Collection[int]) -> dict[int, float]:
        """The scores of these tokens after a context."""

    def terms(self, question: Question, word: Word) -> dict[str, float]:
        """The named parts of a word's score, for an explanation."""
        return {}

    def is_narrow(self, question: Question) -> bool:
        return question.last - question.first < self._narrow
