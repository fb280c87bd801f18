"""What a model knows of one word or phrase."""

from typing import NamedTuple

from sqlalchemy import select

from nextword.explore.contexts import context_id, descendants
from nextword.explore.listing import Listing, Rounded, percent
from nextword.explore.tables import Tables

_NEIGHBOURS = ["token", "count", "percent"]


class Profile(NamedTuple):
    tokens: list[str]
    occurrences: int | None
    """None if the model does not store the phrase."""
    context: int | None
    before: Listing
    after: Listing
    rates: Listing


def profile(tables: Tables, text: str, k: int) -> Profile:
    tokens = tables.tokens(text)
    context, id = tables["context"].c, context_id(tables, tokens)
    total = tables.value(select(context.total).where(context.id == id)) or _count(tables, tokens)

    def neighbours(title: str, found: list[tuple[str, int]], fits: bool) -> Listing:
        rows = [[token, count, percent(count, total or 0)] for token, count in found]
        note = "" if rows else "None is common enough to be stored."
        if not fits:
            note = f"A model of order {tables.order} does not see this far."
        return Listing(title, _NEIGHBOURS, rows, note)

    room = tables.order - len(tokens)
    before, after = (_before(tables, id, k), _after(tables, id, k)) if id else ([], [])
    return Profile(
        tokens,
        total or None,
        id,
        neighbours("What precedes it", before, room > 1),
        neighbours("What follows it", after, room > 0),
        _rates(tables, tokens),
    )


def _count(tables: Tables, tokens: list[str]) -> int | None:
    word, ngrams, phrase = tables["word"].c, tables["ngrams"].c, tables["phrase"].c
    *context, last = tokens or [""]
    count: int | None = tables.value(
        select(ngrams.count).where(ngrams.context == " ".join(context), ngrams.word == last)
        if context
        else select(word.count).where(word.text == last)
    )
    return count or tables.value(select(phrase.count).where(phrase.text == " ".join(tokens)))


def _after(tables: Tables, id: int, k: int) -> list[tuple[str, int]]:
    ngram, word = tables["ngram"].c, tables["word"].c
    text = select(word.text).where(word.id == ngram.word).scalar_subquery()
    query = select(text, ngram.count).where(ngram.context == id)
    return tables.rows(query.order_by(ngram.count.desc(), ngram.word).limit(k))


def _before(tables: Tables, id: int, k: int) -> list[tuple[str, int]]:
    children = descendants(tables, id, 1)
    _, total, child = children.selected_columns
    return [row[:2] for row in tables.rows(children.order_by(total.desc(), child).limit(k))]


def _rates(tables: Tables, tokens: list[str]) -> Listing:
    table = tables["word" if len(tokens) == 1 else "phrase"]
    counts, source = tables[f"{table.name}_source"].c, tables["source"].c
    id = select(table.c.id).where(table.c.text == " ".join(tokens)).scalar_subquery()
    found = dict(tables.rows(select(counts.source, counts.count).where(counts[table.name] == id)))
    rows = [
        [name, found.get(id, 0), Rounded(1e6 * found.get(id, 0) / max(words, 1), 1)]
        for id, name, words in tables.rows(select(source.id, source.name, source.words))
        if found
    ]
    note = "" if found else "Counts by source are kept for single words and the commonest n-grams."
    return Listing("Its rate in each source", ["source", "count", "per_million_words"], rows, note)
