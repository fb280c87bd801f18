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

    scorer: Method | None
    """What gave the score that it started from. None if only the user's own words did."""
    terms: dict[str, float]
    corrected: bool = False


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
        self._mix = Mix(store, self._frequency, self._typos)
        self.sifter = Sifter(store)

    def rank(
        self, method: Method, question: Question, k: int, allow_profanity: bool, typos: bool
    ) -> tuple[Ranked, Notes]:
        """The best `k` words, and notes on those whose scores are not the method's own."""
        if self._personal is None:
            return self._rank(method, question, k, _sieve(allow_profanity, None), typos, None)
        with self._personal as own:
            sieve = _sieve(allow_profanity, own)
            return self._rank(method, question, k, sieve, typos, own if own and own.total else None)

    def sieve(self, allow_profanity: bool) -> Sieve:
        """What is hidden at this moment."""
        with self._personal or nullcontext() as own:
            return _sieve(allow_profanity, own)

    def explain(
        self, method: Method, question: Question, word: Word, note: Note | None
    ) -> Explanation:
        if note is None:
            return explanation(method, question, word)
        why = explanation(note.scorer or _Unscored(self._store), question, word)
        return why._replace(method=method.name, terms=why.terms | note.terms)

    def as_chances(self, ranked: Ranked, method: Method, question: Question) -> Ranked:
        """Put scores on the scale of probabilities, where they can be weighed against others.

        A method that only orders words keeps its order, and borrows Kneser-Ney's probabilities.
        """
        if method.gives_probabilities or not isinstance(method, Classic) or not ranked:
            return ranked
        lent = self._methods.get("kneser-ney").rank(question, len(ranked))
        return [(word, chance) for (word, _), (_, chance) in zip(ranked, lent, strict=True)]

    def probability_model(self, method: Method) -> Method:
        return method if method.gives_probabilities else self._methods.get("kneser-ney")

    def _rank(
        self,
        method: Method,
        question: Question,
        k: int,
        sieve: Sieve,
        typos: bool,
        own: Snapshot | None,
    ) -> tuple[Ranked, Notes]:
        cursor = question.cursor
        if cursor.prefix:
            sieve = sieve.typing(cursor.prefix)
        notes: Notes = {}
        if own is None:
            ranked = exact = self.sifter.best(method, question, k, sieve)
        else:
            exact = self.sifter.best(method, question, max(k, CANDIDATES), sieve)
            ranked = self.as_chances(exact, method, question)
            ranked, terms = self._mix.rerank(
                own, ranked, cursor, [match_key(cursor.prefix)], k, sieve
            )
            scorers = {word.text: method for word, _ in exact}
            notes = {text: Note(scorers.get(text), parts) for text, parts in terms.items()}
        if not (typos and cursor.prefix):
            return ranked, notes
        least_share = self._typos.least_share(question, exact, sieve)
        if least_share is None:
            return ranked, notes
        corrections, more = self._corrections(method, question, k, sieve, least_share, own)
        if not corrections:
            return ranked, notes
        if own is None:
            ranked = self.as_chances(ranked, method, question)
        merged = by_score(ranked + corrections)[:k]
        if k > 1 and ranked and ranked[0] not in merged:
            merged[-1] = ranked[0]  # the prefix may be right after all
        return merged, more | notes

    def _corrections(
        self,
        method: Method,
        question: Question,
        k: int,
        sieve: Sieve,
        least_share: float,
        own: Snapshot | None,
    ) -> tuple[Ranked, Notes]:
        cursor, scorer = question.cursor, self.probability_model(method)
        typed, key, unmarked = cursor.prefix, match_key(cursor.prefix), sieve._replace(marked="")

        def fits(word: Word) -> bool:
            is_habit = own is not None and self._mix.uses(own, word) > 1
            return (
                (is_habit or self._frequency.share(word) >= least_share)
                and unmarked.passes(word)
                and not keeps_typed_marks(word.text, typed)
                and (not sieve.marked or is_one_slip_from(word.text, typed))
            )

        ranked, slips = self._typos.meant(scorer, question, k, fits)
        terms: dict[str, dict[str, float]] = {word.text: {} for word, _ in ranked}
        mixed, starts = ranked, own.lexicon.near_starts(key) if own else {}
        if own is not None:
            mixed, terms = self._mix.rerank(own, ranked, cursor, starts, k + CANDIDATES, unmarked)
        corrections, notes = [], {}
        for word, score in mixed:
            if word.text in slips:
                slip = slips[word.text]
            elif fits(word):
                own_key = match_key(word.text)
                slip = max(weight for start, weight in starts.items() if own_key.startswith(start))
            else:
                continue
            corrections.append((word, score * slip))
            source = scorer if word.text in slips else None
            notes[word.text] = Note(source, terms[word.text] | {"typo": slip}, corrected=True)
        return corrections, notes


def _sieve(allow_profanity: bool, own: Snapshot | None) -> Sieve:
    if own is None:
        return _SIEVES[bool(allow_profanity)]
    return Sieve(allow_profanity, "", own.blocked, own.allowed)
