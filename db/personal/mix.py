"""Weighing the user's own words against a model's.

    score = model's probability * taste + the sum over contexts of weight * uses / (total + doubt)

It ranks the model's best CANDIDATES words and each context's commonest LEADERS. What is not
among those is taken as 0. The constants were fitted on held-out speeches.
"""

from collections.abc import Collection
from functools import lru_cache
from math import cbrt
from typing import NamedTuple

from nextword.db.frequency import Frequency
from nextword.db.method import Ranked
from nextword.db.personal.reader import Row, Snapshot
from nextword.db.sieve import Sieve
from nextword.db.store import Store, Word
from nextword.text.cursor import Cursor
from nextword.text.tokens import START
from nextword.text.typos import is_misspelling_of
from nextword.text.wordlists import profanity

CANDIDATES = 8
LEADERS = 5
_CACHED = 1 << 15


class Level(NamedTuple):
    weight: float
    doubt: int
    """Added to a context's total, so that a few uses earn only a part of the weight."""


ANYWHERE = Level(0.03, 5000)
AT_START = Level(0.13, 500)  # any word can start a sentence, so one use there says little
AFTER_ONE = Level(0.13, 5)
AFTER_TWO = Level(0.36, 6)
# Added to a word's uses. Most things said once are not said again; but a name, or a word that the
# model lacks, must show after one use.
ORDINARY, NEW = -0.5, 1.0
TASTE_PRIOR = 0.4
# A likely typo is held to this part of the score of the word that was meant.
TYPO_SHARE = 0.1


class Habit(NamedTuple):
    """What the user's counts say of a word, whatever the context."""

    uses: int
    taste: float
    """The cube root of how much more often the user writes it than the corpus does."""
    share: float
    spelling: str | None


class Leader(NamedTuple):
    """One of the commonest words after a context, and its shares."""

    word: Word
    anywhere: float
    here: float


class Mix:
    """It serves one snapshot of the personal file."""

    def __init__(self, store: Store, frequency: Frequency, own: Snapshot) -> None:
        self.own = own
        self._store = store
        self._frequency = frequency
        # Rare words that were used once, and not as a name: they may be typos.
        self._doubtful: set[str] = set()
        self.habit = lru_cache(_CACHED)(self._habit)
        self._leaders = lru_cache(_CACHED)(self._read_leaders)

    def rerank(
        self, ranked: Ranked, cursor: Cursor, keys: Collection[str], k: int, sieve: Sieve
    ) -> Ranked:
        """The best `k` of `ranked` and of the user's words that start with one of `keys`."""
        habit, depth = self.habit, max(k, LEADERS)
        words, scores = {}, {}
        for word, chance in ranked:
            own = habit(word)
            words[word.text], scores[word.text] = word, chance * own.taste + own.share
        for context, level in self._levels(cursor):
            # A word can start with several of the keys, but counts once.
            leaders: dict[str, Leader] = {}
            for key in keys:
                leaders |= self._leaders(context, level, key, depth, sieve)
            for text, (word, anywhere, here) in leaders.items():
                scores[text] = scores.get(text, anywhere) + here
                if text not in words or word.spelling != text:
                    words[text] = word
                if context and words[text].in_names:
                    # What the user wrote here goes before what the corpus would.
                    words[text] = words[text]._replace(in_names=False)
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        if not self._doubtful.isdisjoint(best[:k]):
            common = [w.text for w, _ in ranked[:CANDIDATES] if not self._frequency.is_rare(w)]
            for text in self._doubtful.intersection(best):
                if meant := [scores[other] for other in common if is_misspelling_of(other, text)]:
                    scores[text] = min(scores[text], max(meant) * TYPO_SHARE)
            best.sort(key=scores.__getitem__, reverse=True)
        return [(words[text], scores[text]) for text in best[:k]]

    def terms(self, word: Word, chance: float, score: float) -> dict[str, float]:
        """How the model's `chance` became `score`, for an explanation."""
        uses, taste, *_ = self.habit(word)
        return {
            "personal uses": uses,
            "personal factor": taste,
            "personal share": score - chance * taste,
        }

    def _levels(self, cursor: Cursor) -> list[tuple[str, Level]]:
        """The contexts that the user has written, shortest first."""
        tokens = cursor.context
        levels = [("", ANYWHERE)]
        if self.own.total_after(last := tokens[-1]):
            levels.append((last, AT_START if last == START else AFTER_ONE))
            if len(tokens) > 1 and self.own.total_after(both := f"{tokens[-2]} {last}"):
                levels.append((both, AFTER_TWO))
        return levels

    def _habit(self, word: Word) -> Habit:
        row = self.own.find(word.text)
        if row.uses == 1 and not row.own_spelling and self._frequency.is_rare(word):
            self._doubtful.add(word.text)
        expected = self._frequency.share(word) * self.own.total
        taste = cbrt((row.uses + TASTE_PRIOR) / (expected + TASTE_PRIOR)) if word.id else 1.0
        return Habit(row.uses, taste, self._share("", ANYWHERE, word, row), row.own_spelling)

    def _share(self, context: str, level: Level, word: Word, row: Row) -> float:
        if not row.uses:
            return 0.0
        uses = row.uses + (NEW if word.id is None or row.own_spelling else ORDINARY)
        return level.weight * uses / (self.own.total_after(context) + level.doubt)

    def _read_leaders(
        self, context: str, level: Level, key: str, depth: int, sieve: Sieve
    ) -> dict[str, Leader]:
        leaders, language = {}, self._store.language
        for row in self.own.leaders(context, key):
            text = row.word
            word = self._store.find(text) or Word(
                None, text, text, text in profanity(language), None
            )
            if not sieve.passes(word):
                continue
            habit = self.habit(word)
            # A common word, such as Rose, takes the user's capitals only where they wrote them.
            spelling = (context and row.own_spelling) or (
                self._frequency.is_rare(word) and habit.spelling
            )
            here = self._share(context, level, word, row) if context else 0.0
            leaders[text] = Leader(
                word._replace(spelling=spelling) if spelling else word, habit.share, here
            )
            if len(leaders) == depth:
                break
        return leaders
