"""Kneser-Ney's best words and some from the text so far, ranked again on further evidence.

    score(word) ∝ exp(sum of weight * term)

The candidates share their joint Kneser-Ney probability in those proportions.
"""

from collections.abc import Collection
from math import exp, log1p
from operator import itemgetter, mul
from typing import NamedTuple

from nextword.db.cues import CUE_KINDS
from nextword.db.format import COST_SCALE, query
from nextword.db.history import History, Profiles
from nextword.db.kneser_ney import KneserNey
from nextword.db.method import Method, Question, Ranked
from nextword.db.store import Store, Word, as_json
from nextword.text.cursor import Cursor
from nextword.text.tokens import UNKNOWN_ID, is_word, match_key
from nextword.text.wordlists import profanity

FROM_MODEL = 12
FROM_TEXT = 3
# A word's count in the text is weighed against what this many tokens of the corpus would hold.
RECENCY_SPAN = 300
PAIR_SPAN = 8
TERMS = (
    "kneser-ney",
    *(kind.name for kind in CUE_KINDS),
    "recency",
    "repeated pair",
    "repeated triple",
    "just written",
    "new word",
    "capital typed",
    "no capital typed",
)
_NOT_RECENT = (0.0,) * 5
_NO_CAPITAL = (0.0,) * 2


class Candidate(NamedTuple):
    word: Word
    terms: tuple[float, ...]
    """In the order of TERMS, before weighing."""


class Blend(Method):
    name = "blend"
    gives_probabilities = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._base = KneserNey(store)
        self._profiles = Profiles(store)
        self._tokens: int = store.matched(())[0].total or 1
        weights = store.weights("blend")
        self._weights: list[float] = [weights[name] for name in TERMS]

    def rank(self, question: Question, k: int) -> Ranked:
        candidates = self.candidates(question, k)
        weights = self._weights
        odds = [exp(sum(map(mul, weights, terms))) for _, terms in candidates]
        scale = min(sum(exp(terms[0]) for _, terms in candidates), 1) / (sum(odds) or 1)
        ranked = [(word, own * scale) for (word, _), own in zip(candidates, odds, strict=True)]
        ranked.sort(key=itemgetter(1), reverse=True)  # stable, so ties keep the base's order
        return ranked[:k]

    def scores(self, context: tuple[str, ...], words: Collection[int]) -> dict[int, float]:
        return self._base.scores(context, words)

    def terms(self, question: Question, word: Word) -> dict[str, float]:
        history = History(question.cursor, self.store.reader, self._profiles)
        [(_, terms)] = self._weigh(question.cursor, history, self._with_costs(question, [word]))
        weighted = zip(TERMS, self._weights, terms, strict=True)
        return {name: weight * term if term else 0.0 for name, weight, term in weighted}

    def candidates(self, question: Question, k: int = FROM_MODEL) -> list[Candidate]:
        history = History(question.cursor, self.store.reader, self._profiles)
        best = self._base.best(question, max(k, FROM_MODEL))
        pool = [(self.store.word(id), float(cost)) for id, cost in best.items()]
        if recent := self._from_text(question, history, best):
            pool += self._with_costs(question, recent)
        return self._weigh(question.cursor, history, pool)

    def _from_text(
        self, question: Question, history: History, taken: Collection[int]
    ) -> list[Word]:
        """The words of the text most likely to return: in a pair seen before, or rare."""
        cursor, first, last = question
        key = match_key(cursor.prefix)
        found = []
        # With no letter typed, a word that makes no known pair cannot pass a full list of others.
        is_open = key or len(taken) != FROM_MODEL
        for token in history.counts if is_open else history.after_last:
            if word := self.store.find(token):
                if word.id is None or not first <= word.id <= last or word.id in taken:
                    continue
            elif not (is_word(token) and match_key(token).startswith(key)):
                continue
            rarity = history.counts[token] / (word.occurrences or 1 if word else 0.5)
            found.append((token in history.after_last, rarity, token, word))
        found.sort(reverse=True)
        return [
            word or history.new_word(token, token in profanity(self.store.language))
            for *_, token, word in found[:FROM_TEXT]
        ]

    def _with_costs(self, question: Question, words: list[Word]) -> list[tuple[Word, float]]:
        costs = self._base.costs(question.cursor.context, {word.id or UNKNOWN_ID for word in words})
        # Where UNKNOWN stands for many words, a new word is only one of them.
        crowd = COST_SCALE * log1p(self.store.word(UNKNOWN_ID).occurrences or 0)
        return [(w, costs[w.id] if w.id else costs[UNKNOWN_ID] + crowd) for w in words]

    def _weigh(
        self, cursor: Cursor, history: History, pool: list[tuple[Word, float]]
    ) -> list[Candidate]:
        outcomes = [self._profiles.of_id(word.id).outcome for word, _ in pool]
        associations = {outcome: [0.0] * len(CUE_KINDS) for outcome in outcomes}
        parameters = {"outcomes": as_json(associations), "cues": as_json(history.cues())}
        for outcome, kind, lift in self.store.connection.execute(query("associations"), parameters):
            associations[outcome][kind] += lift
        # In mid-sentence, the first letter typed speaks for or against a name.
        typed = "" if cursor.starts_sentence else cursor.prefix[:1]
        capitals = typed.isupper(), typed.islower()
        candidates = []
        for (word, cost), outcome in zip(pool, outcomes, strict=True):
            log_p = cost / -COST_SCALE
            terms = (
                log_p,
                *associations[outcome],
                *(
                    self._recency(history, word, log_p)
                    if word.text in history.counts
                    else _NOT_RECENT
                ),
                *(capitals if word.spelling[0].isupper() else _NO_CAPITAL),
            )
            candidates.append(Candidate(word, terms))
        return candidates

    def _recency(self, history: History, word: Word, log_p: float) -> tuple[float, ...]:
        text = word.text
        usual = ((word.occurrences or 0) + 0.5) / self._tokens
        return (
            log1p(history.counts[text] / (RECENCY_SPAN * usual)),
            log1p(history.after_last.get(text, 0) / (PAIR_SPAN * exp(log_p))),
            text in history.after_last_two,
            text in history.tokens[-2:],
            word.id is None,
        )
