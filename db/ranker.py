"""From a method's ranking to the words on offer: hidden words out, own words and corrections in."""

from contextlib import nullcontext
from typing import NamedTuple

from nextword.db.classic import Classic
from nextword.db.explain import Explanation, explanation
from nextword.db.frequency import Frequency
from nextword.db.kneser_ney import KneserNey
from nextword.db.method import Method, Question, Ranked
from nextword.db.methods import Methods
from nextword.db.personal.mix import CANDIDATES, Mix
from nextword.db.personal.reader import Reader, Snapshot
from nextword.db.sieve import Sieve, Sifter, by_score
from nextword.db.store import Store, Word
from nextword.db.typos import Typos
from nextword.text.tokens import keeps_typed_marks, match_key
from nextword.text.typos import is_one_slip_from

_SIEVES = (Sieve(allow_profanity=False), Sieve(allow_profanity=True))


class Note(NamedTuple):
    """How a word's score came to differ from the method's."""

    scorer: Method
    chance: float | None
    """What the scorer gave it. None if only the user's own counts put it forward."""
    slip: float | None
    """The weight of the typo that it corrects."""


Notes = dict[str, Note]


class _Unscored(KneserNey):
    """Explains a word by its counts alone."""

    def terms(self, question: Question, word: Word) -> dict[str, float]:
        return {}


class Ranker:
    def __init__(self, store: Store, methods: Methods, personal: Reader | None) -> None:
        self._store = store
        self._methods = methods
        self._personal = personal
        self._frequency = Frequency(store)
        self._typos = Typos(store, self._frequency)
        self._mix: Mix | None = None
        self.sifter = Sifter(store)

    def rank(
        self, method: Method, question: Question, k: int, allow_profanity: bool, typos: bool
    ) -> tuple[Ranked, Notes]:
        """The best `k` words, and notes on those whose scores are not the method's own."""
        if self._personal is None:
            return self._rank(method, question, k, _sieve(allow_profanity, None), typos)
        with self._personal as own:
            if own is None or not own.total:
                self._mix = None
            elif self._mix is None or self._mix.own is not own:
                self._mix = Mix(self._store, self._frequency, own)
            return self._rank(method, question, k, _sieve(allow_profanity, own), typos)

    def sieve(self, allow_profanity: bool) -> Sieve:
        """What is hidden at this moment."""
        with self._personal or nullcontext() as own:
            return _sieve(allow_profanity, own)

    def explain(
        self, method: Method, question: Question, word: Word, score: float, note: Note | None
    ) -> Explanation:
        if note is None:
            return explanation(method, question, word)
        scorer = _Unscored(self._store) if note.chance is None else note.scorer
        why = explanation(scorer, question, word)
        terms = dict(why.terms)
        if self._mix:
            terms |= self._mix.terms(word, note.chance or 0.0, score / (note.slip or 1))
        if note.slip:
            terms["typo"] = note.slip
        return why._replace(method=method.name, terms=terms)

    def as_chances(self, ranked: Ranked, method: Method, question: Question) -> Ranked:
        """Put scores on the scale of probabilities, where they can be weighed against others.

        A method that only orders words keeps its order, and borrows Kneser-Ney's probabilities.
        """
        if method.gives_probabilities or not isinstance(method, Classic) or not ranked:
            return ranked
        lent = self.probability_model(method).rank(question, len(ranked))
        return [(word, chance) for (word, _), (_, chance) in zip(ranked, lent, strict=True)]

    def probability_model(self, method: Method) -> Method:
        return method if method.gives_probabilities else self._methods.get("kneser-ney")

    def _rank(
        self, method: Method, question: Question, k: int, sieve: Sieve, typos: bool
    ) -> tuple[Ranked, Notes]:
        cursor, mix = question.cursor, self._mix
        if cursor.prefix:
            sieve = sieve.typing(cursor.prefix)
        notes: Notes = {}
        ranked = exact = self.sifter.best(method, question, max(k, CANDIDATES) if mix else k, sieve)
        if mix:
            chances = self.as_chances(exact, method, question)
            ranked = mix.rerank(chances, cursor, [match_key(cursor.prefix)], k, sieve)
            notes = _notes(ranked, chances, method, {})
        if not (typos and cursor.prefix):
            return ranked, notes
        least_share = self._typos.least_share(question, exact, sieve)
        if least_share is None:
            return ranked, notes
        corrections, more = self._corrections(method, question, k, sieve, least_share)
        if not corrections:
            return ranked, notes
        chances = ranked if mix else self.as_chances(ranked, method, question)
        merged = by_score(chances + corrections)[:k]
        if k > 1 and chances and chances[0] not in merged:
            merged[-1] = chances[0]  # the prefix may be right after all
        if not any(word.text in more for word, _ in merged):
            return ranked, notes
        return merged, notes | more

    def _corrections(
        self, method: Method, question: Question, k: int, sieve: Sieve, least_share: float
    ) -> tuple[Ranked, Notes]:
        cursor, mix, scorer = question.cursor, self._mix, self.probability_model(method)
        typed, unmarked = cursor.prefix, sieve._replace(marked="")

        def fits(word: Word) -> bool:
            is_common = self._frequency.share(word) >= least_share
            return (
                (is_common or (mix is not None and mix.habit(word).uses > 1))
                and unmarked.passes(word)
                and not keeps_typed_marks(word.text, typed)
                and (not sieve.marked or is_one_slip_from(word.text, typed))
            )

        ranked, slips = self._typos.meant(scorer, question, k, fits)
        mixed = ranked
        if mix:
            starts = mix.own.lexicon.near_starts(match_key(typed))
            mixed = mix.rerank(ranked, cursor, starts, k + CANDIDATES, unmarked)
            mixed = [(word, score) for word, score in mixed if fits(word)]
            for word, _ in mixed:
                key = match_key(word.text)
                weights = (weight for start, weight in starts.items() if key.startswith(start))
                slips[word.text] = slips.get(word.text) or max(weights)
        corrections = [(word, score * slips[word.text]) for word, score in mixed]
        return corrections, _notes(mixed, ranked, scorer, slips)


def _notes(after: Ranked, before: Ranked, scorer: Method, slips: dict[str, float]) -> Notes:
    chances = {word.text: chance for word, chance in before}
    return {w.text: Note(scorer, chances.get(w.text), slips.get(w.text)) for w, _ in after}


def _sieve(allow_profanity: bool, own: Snapshot | None) -> Sieve:
    if own is None:
        return _SIEVES[bool(allow_profanity)]
    return Sieve(allow_profanity, "", own.blocked, own.allowed)
