"""Ranking by the probabilities that the model stores."""

from collections.abc import Collection
from functools import lru_cache
from math import exp, inf
from typing import Any

from nextword.db.format import COST_SCALE, query
from nextword.db.method import Method, Question, Ranked
from nextword.db.store import Store, Word, as_json


class KneserNey(Method):
    name = "kneser-ney"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._anywhere = lru_cache(1 << 14)(self._best_anywhere)

    def rank(self, question: Question, k: int) -> Ranked:
        word = self.store.word
        return [(word(id), exp(cost / -COST_SCALE)) for id, cost in self.best(question, k).items()]

    def best(self, question: Question, k: int) -> dict[int, int]:
        """The ids and costs of the best `k` words, in order."""
        cursor, first, last = question
        if self.is_narrow(question):
            sql, parameters = query("kneser_ney_narrow"), self._narrow_parameters(question, k)
        else:
            sql, parameters = query("kneser_ney"), self.store.suffixes(cursor.context)
            parameters["rows"] = k * self.store.order
        parameters["first"], parameters["last"] = first, last
        rows = self.store.connection.execute(sql, parameters)
        best: dict[int, int] = {}
        for word, cost in rows:
            if word not in best:
                best[word] = cost
                if len(best) == k:
                    rows.close()
                    break
        return best

    def scores(self, context: tuple[str, ...], words: Collection[int]) -> dict[int, float]:
        return {id: exp(cost / -COST_SCALE) for id, cost in self.costs(context, words).items()}

    def costs(self, context: tuple[str, ...], words: Collection[int]) -> dict[int, int]:
        """Each word's cost, from the longest context that has seen it."""
        chain = self.store.chain(context)
        backoff = chain.contexts[-1].backoff
        return {word: cost + backoff for _, word, cost, _ in self.store.rows(chain, words)}

    def terms(self, question: Question, word: Word) -> dict[str, float]:
        contexts = self.store.matched(question.cursor.context)
        row = max(self.store.seen(question.cursor.context, [word.id or 0]), key=lambda r: r.length)
        own = next(context for context in contexts if context.length == row.length)
        return {
            "probability there": exp((row.cost + own.backoff) / -COST_SCALE),
            "backoff": exp((contexts[-1].backoff - own.backoff) / -COST_SCALE),
        }

    def _narrow_parameters(self, question: Question, k: int) -> dict[str, Any]:
        contexts, crowded, small = self.store.chain(question.cursor.context)
        anywhere, ceiling = self._anywhere(question.first, question.last, k)
        return {
            "crowded": as_json(filter(None, crowded)),
            "small": as_json(filter(None, small)),
            "backoff": contexts[-1].backoff,
            "anywhere": anywhere,
            "ceiling": ceiling,
        }

    def _best_anywhere(self, first: int, last: int, k: int) -> tuple[str, float]:
        parameters = {"first": first, "last": last, "rows": k}
        rows = self.store.connection.execute(query("anywhere"), parameters).fetchall()
        members = ",".join([f'"{id}":{cost}' for id, cost in rows])
        return f"{{{members}}}", rows[-1][1] if len(rows) == k else inf


class Imported(KneserNey):
    """Another toolkit's model, where a longer context may make a word less likely."""

    def best(self, question: Question, k: int) -> dict[int, int]:
        # A word's lowest cost is now only a bound, so read on until none unread can do better.
        depth = 2 * k
        while True:
            bounds = super().best(question, depth)
            costs = self.costs(question.cursor.context, bounds)
            best = sorted((cost, word) for word, cost in costs.items())[:k]
            if len(bounds) < depth or best[-1] <= max((c, word) for word, c in bounds.items()):
                return {word: cost for cost, word in best}
            depth *= 4
