"""Why a word got its score."""

from typing import NamedTuple

from nextword.db.method import Method, Question
from nextword.db.store import Word


class Evidence(NamedTuple):
    """What one matched context knows of a word."""

    context: str
    context_id: int
    occurrences: int | None
    """Of the word after the context: 0 if that is not stored, None in a model without counts."""
    total: int | None


class Explanation(NamedTuple):
    method: str
    word_id: int | None
    matched: Evidence | None
    """The longest context that has seen the word; None for a word that the model lacks."""
    contexts: list[Evidence]
    """Every context that the model knows here, longest first."""
    terms: dict[str, float]
    sql: str
    """Shows these counts in any SQLite client."""

    def as_json(self) -> dict[str, object]:
        def counts(row: Evidence | None) -> dict[str, object]:
            keys = ("context", "context_id", "count", "total")
            return dict(zip(keys, row or [None] * len(keys), strict=True))

        return {
            "method": self.method,
            "word_id": self.word_id,
            **counts(self.matched),
            "contexts": [counts(row) for row in self.contexts],
            "terms": self.terms,
            "sql": self.sql,
        }


def explanation(method: Method, question: Question, word: Word) -> Explanation:
    store, context = method.store, question.cursor.context
    ids = [] if word.id is None else [word.id]
    counts = {row.length: row.occurrences for row in store.seen(context, ids)}
    known = store.matched(context)[::-1]
    evidence = [
        Evidence(c.text, c.id, counts.get(c.length, 0 if store.has_counts else None), c.total)
        for c in known
    ]
    matched = next((e for e, c in zip(evidence, known, strict=True) if c.length in counts), None)
    sql = (
        "SELECT t.text AS context, w.text AS word, g.count, c.total FROM word w"
        " CROSS JOIN context_text t JOIN context c ON c.id = t.context"
        " JOIN ngram g ON g.context = c.id AND g.word = w.id"
        f" WHERE w.text = {_literal(word.text)}"
        f" AND t.text IN ({', '.join(_literal(c.text) for c in known)}) ORDER BY c.id DESC;"
    )
    return Explanation(method.name, word.id, matched, evidence, method.terms(question, word), sql)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
