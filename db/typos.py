"""Telling that a prefix is mistyped, and what was meant."""

import json
from collections.abc import Callable
from functools import cached_property, lru_cache
from math import exp, log

from nextword.db.format import COST_SCALE, query
from nextword.db.frequency import Frequency
from nextword.db.kneser_ney import KneserNey
from nextword.db.lexicon import Lexicon, Trie
from nextword.db.method import Method, Question, Ranked
from nextword.db.sieve import Sieve
from nextword.db.store import Store, Word
from nextword.text.tokens import match_key

SHORTEST_FORGIVEN = 3
# A known word is only ever taken for a typo of one that is this many times as common.
COMMONER = 3
# And that is among this many of the likeliest words.
COMMON_WORDS = 15_000
# Rows read for each correction wanted: a word has one in each context, and some do not fit.
_SPARE_ROWS = 16


class Typos:
    def __init__(self, store: Store, frequency: Frequency) -> None:
        self._store = store
        self._frequency = frequency
        self._kneser_ney = KneserNey(store)
        self._lexicon = Lexicon(store.connection)
        self._ranges = lru_cache(1 << 13)(self._near_ranges)

    def least_share(self, question: Question, exact: Ranked, sieve: Sieve) -> float | None:
        """How common a correction must be; None if the prefix is a fair start of known words."""
        is_rare = self._frequency.is_rare
        for word, _ in exact:
            if not is_rare(word):
                return None
        if len(match_key(question.cursor.prefix)) < SHORTEST_FORGIVEN:
            return None
        known = [word for word, _ in exact]
        if not sieve.marked and question.first <= question.last:
            # Hidden words count here, or profanity would be "corrected" to its neighbours.
            anywhere = question._replace(cursor=question.cursor._replace(context=()))
            known += [word for word, _ in self._kneser_ney.rank(anywhere, 1)]
        if not all(map(is_rare, known)):
            return None
        return COMMONER * max(map(self._frequency.share, known), default=0.0)

    def meant(
        self, method: Method, question: Question, k: int, fits: Callable[[Word], bool]
    ) -> tuple[Ranked, dict[str, float]]:
        """The likeliest `k` words that fit, one slip from the prefix, and each slip's weight."""
        cursor, first, last = question
        context, ranges = cursor.context, self._ranges(match_key(cursor.prefix), first <= last)
        if not ranges:
            return [], {}
        parameters = self._store.suffixes(context) | {"ranges": ranges, "rows": k * _SPARE_ROWS}
        rows = self._store.connection.execute(query("matched", "corrections"), parameters)
        costs: dict[int, int] = {}
        for id, cost in rows:
            if id not in costs and fits(self._store.word(id)):
                costs[id] = cost
                if len(costs) == k:
                    rows.close()
                    break
        scores = method.scores(context, costs) if costs else {}
        ranked = [(self._store.word(id), scores[id]) for id in costs if id in scores]
        slips = {self._store.word(id).text: exp(cost / -COST_SCALE) for id, cost in costs.items()}
        return ranked, slips

    def _near_ranges(self, key: str, is_known: bool) -> str | None:
        starts = (self._common if is_known else self._lexicon).near_starts(key)
        ranges = [
            (*self._store.prefix_range(start), round(-COST_SCALE * log(weight)))
            for start, weight in starts.items()
            # Dropping the last letter already covers every wrong last letter.
            if len(start) != len(key) or start[:-1] != key[:-1]
        ]
        return json.dumps(ranges) if ranges else None

    @cached_property
    def _common(self) -> Trie:
        rows = self._store.connection.execute(query("likeliest_words"), {"rows": COMMON_WORDS})
        return Trie(key for _, key in rows)
