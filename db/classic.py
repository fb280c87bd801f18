"""The methods that work from raw counts. Each one's formula is in its file in `queries/`."""

import json
from collections.abc import Collection
from typing import Any, ClassVar

from nextword.db.format import KATZ_RESERVE, query
from nextword.db.kneser_ney import KneserNey
from nextword.db.method import Method, Question, Ranked
from nextword.db.store import Store, Word

DEFAULT_FACTOR = 0.4
# A little is taken off the bound, so that rounding cannot lose a tie.
_SLACK = 1 - 1e-9


class Classic(Method):
    adds_up: ClassVar[bool] = False

    def __init__(self, store: Store, **constants: object) -> None:
        super().__init__(store)
        self._seeds = KneserNey(store)
        self._constants = constants
        self._levels = self.name.replace("-", "_")
        ending = "add_up" if self.adds_up else "back_off"
        self._sql = query("matched", self._levels, "contenders", "seen", ending)

    def rank(self, question: Question, k: int) -> Ranked:
        """The best `k` reach the lowest score of any `k` words, which rules out most others."""
        context = question.cursor.context
        seeds = self._seeds.best(question, k)
        ranked = self.scores(context, seeds)
        if len(seeds) == k:
            least = min(ranked.values()) * _SLACK / (len(context) + 1 if self.adds_up else 1)
            bounds = {"first": question.first, "last": question.last, "least": least}
            ranked = self._ask(context, seeds, rows=k, narrow=self.is_narrow(question), **bounds)
        return [(self.store.word(id), score) for id, score in ranked.items()]

    def scores(self, context: tuple[str, ...], words: Collection[int]) -> dict[int, float]:
        return self._ask(context, words, rows=-1, narrow=True, first=0, last=0, least=None)

    def terms(self, question: Question, word: Word) -> dict[str, float]:
        context = question.cursor.context
        sql = f"{query('matched', self._levels)} SELECT length, weight * total"
        sql += " FROM matched JOIN level USING (id)"
        weights = dict(self.store.connection.execute(sql, self._parameters(context)))
        lengths = sorted(
            (row.length for row in self.store.seen(context, [word.id or 0])), reverse=True
        )
        if self.adds_up:
            return {f"weight of order {length + 1}": weights[length] for length in lengths}
        return {"backoff": weights[lengths[0]]}

    def _ask(
        self, context: tuple[str, ...], words: Collection[int], **more: object
    ) -> dict[int, float]:
        parameters = self._parameters(context) | more | {"words": json.dumps(list(words))}
        return {id: score for id, score, _ in self.store.connection.execute(self._sql, parameters)}

    def _parameters(self, context: tuple[str, ...]) -> dict[str, Any]:
        length = min(len(context), self.store.order - 1)
        return self.store.suffixes(context) | self._constants | {"length": length}


class LongestMatch(Classic):
    name = "longest-match"
    gives_probabilities = False


class StupidBackoff(Classic):
    name = "stupid-backoff"
    gives_probabilities = False

    def __init__(self, store: Store, factor: float = DEFAULT_FACTOR) -> None:
        super().__init__(store, factor=factor)


class Katz(Classic):
    name = "katz"

    def __init__(self, store: Store) -> None:
        super().__init__(
            store, ratios=json.dumps(store.settings["katz_ratios"]), reserve=KATZ_RESERVE
        )


class Interpolated(Classic):
    name = "interpolated"
    adds_up = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, shares=json.dumps(store.weights("interpolated")))
