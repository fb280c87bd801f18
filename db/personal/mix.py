"""Weighing the user's own words against a model's.

    score = model's probability * taste + the sum over contexts of weight * uses / (total + doubt)

The model's probability is known for its best CANDIDATES words, and taken as 0 for the others.
"""

from collections.abc import Collection, Container
from functools import cached_property, lru_cache
from math import sqrt
from typing import NamedTuple

from nextword.db.frequency import Frequency
from nextword.db.method import Ranked
from nextword.db.personal.reader import Snapshot
from nextword.db.sieve import Sieve, by_score
from nextword.db.store import Store, Word
from nextword.db.typos import Typos
from nextword.text.cursor import Cursor, CursorReader
from nextword.text.tokens import START
from nextword.text.wordlists import Profanity

CANDIDATES = 8
_CACHED = 1 << 14


class Level(NamedTuple):
    weight: float
    doubt: int
    """Added to a context's total, so that a few uses earn only a part of the weight."""


ANYWHERE = Level(0.06, 4000)
AT_START = Level(0.18, 500)  # any word can start a sentence, so one use there says little
AFTER_ONE = Level(0.18, 6)
AFTER_TWO = Level(0.24, 6)
# A word that the model hardly knows has no other way into the list.
RARE_BOOST = 3
TASTE_PRIOR = 0.4
# A rare word that was used once is taken for a typo where a word one slip away is this likely,
LIKELY_NEIGHBOUR = 1e-3
# and is held to this part of that word's probability.
TYPO_SHARE = 0.01


class Habit(NamedTuple):
    """What the user's counts say of a word, whatever the context."""

    word: Word
    uses: int
    is_rare: bool
    is_name: bool
    taste: float
    """The root of how much more often the user writes it than the corpus does."""
    share: float


class Mix:
    def __init__(self, store: Store, frequency: Frequency, typos: Typos) -> None:
        self._store = store
        self._frequency = frequency
        self._typos = typos
        self._own: Snapshot | None = None
        self._habit = lru_cache(_CACHED)(self._read_habit)
        self._leaders = lru_cache(_CACHED)(self._read_leaders)

    def rerank(
        self,
        own: Snapshot,
        ranked: Ranked,
        cursor: Cursor,
        keys: Collection[str],
        k: int,
        sieve: Sieve,
    ) -> tuple[Ranked, dict[str, dict[str, float]]]:
        """The best `k` of `ranked` and of the own words that start with one of `keys`.

        Also the terms of their scores.
        """
        if own is not self._own:
            self._habit.cache_clear()
            self._leaders.cache_clear()
            self._own = own
        depth = max(k, CANDIDATES)
        words = {word.text: word for word, _ in ranked}
        chances = {word.text: chance for word, chance in ranked}
        shares: dict[str, float] = {}
        for context, level in self._levels(own, cursor):
            # A word can start with several of the keys, but counts once.
            leaders = {
                word.text: (word, share)
                for key in keys
                for word, share in self._leaders(own, context, level, key, depth, sieve)
            }
            for text, (word, share) in leaders.items():
                shares[text] = shares.get(text, 0.0) + share
                if text not in words or word.spelling != text:
                    words[text] = word
        scored = []
        for text, word in words.items():
            habit = self._habit(own, text)
            score = chances.get(text, 0.0) * habit.taste + habit.share + shares.get(text, 0.0)
            scored.append((word, score))
        best = self._without_typos(own, by_score(scored), cursor, k)
        return best, {
            word.text: self._terms(own, word.text, chances.get(word.text, 0.0), score)
            for word, score in best
        }

    def uses(self, own: Snapshot, word: Word) -> int:
        return self._habit(own, word.text).uses

    def _terms(self, own: Snapshot, text: str, chance: float, score: float) -> dict[str, float]:
        habit = self._habit(own, text)
        added = round(score - chance * habit.taste, 15)
        return {
            "personal uses": habit.uses,
            "personal factor": habit.taste,
            "personal share": added,
        }

    def _levels(self, own: Snapshot, cursor: Cursor) -> list[tuple[str, Level]]:
        """The contexts that the user has written, shortest first."""
        tokens = cursor.context
        if self._store.order < 3:
            tokens = self._reader.after(" ".join((cursor.text, *cursor.unfinished))).context
        levels = [("", ANYWHERE)]
        if own.total_after(last := tokens[-1]):
            levels.append((last, AT_START if last == START else AFTER_ONE))
            if len(tokens) > 1 and own.total_after(both := f"{tokens[-2]} {last}"):
                levels.append((both, AFTER_TWO))
        return levels

    def _without_typos(self, own: Snapshot, ranked: Ranked, cursor: Cursor, k: int) -> Ranked:
        best: Ranked = []
        for place, (word, score) in enumerate(ranked):
            if place >= k and score <= best[k - 1][1]:
                break
            habit = self._habit(own, word.text)
            if habit.uses == 1 and habit.is_rare and not habit.is_name:
                neighbour = self._typos.chance_of_neighbour(word, cursor.context)
                if neighbour >= LIKELY_NEIGHBOUR:
                    score = min(score, neighbour * TYPO_SHARE)
            best.append((word, score))
            if place and score > best[-2][1]:
                best = by_score(best)
        return best[:k]

    def _read_habit(self, own: Snapshot, text: str) -> Habit:
        row = own.find(text)
        word = self._store.find(text) or Word(None, text, text, text in self._profanity, None)
        is_rare, is_name = self._frequency.is_rare(word), row.own_spelling is not None
        if is_rare and row.own_spelling:
            word = word._replace(spelling=row.own_spelling)
        expected = self._frequency.share(word) * own.total
        taste = sqrt((row.uses + TASTE_PRIOR) / (expected + TASTE_PRIOR)) if word.id else 1.0
        share = ANYWHERE.weight * row.uses / (own.total + ANYWHERE.doubt)
        return Habit(word, row.uses, is_rare, is_name, taste, share)

    def _read_leaders(
        self, own: Snapshot, context: str, level: Level, key: str, depth: int, sieve: Sieve
    ) -> Ranked:
        """The commonest words after a context, with what it adds to their habit's share."""
        per_use = level.weight / (own.total_after(context) + level.doubt) if context else 0.0
        leaders: Ranked = []
        for row in own.leaders(context, key):
            habit = self._habit(own, row.word)
            word = habit.word
            if sieve.passes(word):
                if context and row.own_spelling:
                    word = word._replace(spelling=row.own_spelling)
                leaders.append((word, per_use * row.uses * (RARE_BOOST if habit.is_rare else 1)))
                if len(leaders) == depth:
                    break
        return leaders

    @cached_property
    def _reader(self) -> CursorReader:
        return CursorReader(self._store.language, 2)

    @cached_property
    def _profanity(self) -> Container[str]:
        return Profanity(self._store.language)
