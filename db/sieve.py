"""Which words may be offered, and the best of those."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from nextword.db.method import Method, Question, Ranked
from nextword.db.store import Store, Word
from nextword.text.sameness import plain_form
from nextword.text.tokens import keeps_typed_marks, match_key

# Past this depth, it is quicker to list the few words with a typed mark than to rank the rest.
_DEEPEST_FOR_MARKS = 32


class Sieve(NamedTuple):
    allow_profanity: bool
    marked: str = ""
    """The typed prefix, if it has accents or apostrophes that a word must keep."""
    blocked: frozenset[str] = frozenset()
    allowed: frozenset[str] = frozenset()

    def typing(self, prefix: str) -> "Sieve":
        has_marks = match_key(prefix) != prefix.casefold()
        return self._replace(marked=prefix) if has_marks else self

    def passes(self, word: Word) -> bool:
        allow_profanity, marked, blocked, allowed = self
        if word.profane and not allow_profanity and plain_form(word.text) not in allowed:
            return False
        if blocked and plain_form(word.text) in blocked:
            return False
        return not marked or keeps_typed_marks(word.text, marked)


class Sifter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._marked = lru_cache(256)(lambda prefix: [*self._find_marked(prefix)])

    def best(self, method: Method, question: Question, k: int, sieve: Sieve) -> Ranked:
        """The best `k` words that pass. It reads deeper while too many are hidden."""
        depth = k
        while True:
            ranked = method.rank(question, depth)
            passed = [pair for pair in ranked if sieve.passes(pair[0])]
            if len(passed) >= k or len(ranked) < depth:
                return passed[:k]
            depth *= 4
            if sieve.marked and depth > _DEEPEST_FOR_MARKS:
                return self._filled(passed, method, question, sieve)[:k]

    def _filled(self, passed: Ranked, method: Method, question: Question, sieve: Sieve) -> Ranked:
        have = {word.id for word, _ in passed}
        others = [id for id in self._marked(sieve.marked) if id not in have]
        scores = method.scores(question.cursor.context, others)
        rest = [(self._store.word(id), score) for id, score in sorted(scores.items())]
        return by_score(passed + [pair for pair in rest if sieve.passes(pair[0])])

    def _find_marked(self, prefix: str) -> Iterator[int]:
        sql = "SELECT id, text FROM word WHERE id BETWEEN ? AND ? AND text != key"
        for id, text in self._store.connection.execute(sql, self._store.prefix_range(prefix)):
            if keeps_typed_marks(text, prefix):
                yield id


def by_score(ranked: Ranked) -> Ranked:
    """Best first. Equal scores keep their order."""
    return sorted(ranked, key=lambda pair: -pair[1])
