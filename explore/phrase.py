"""What a model knows of one word or phrase."""

from typing import NamedTuple

from sqlalchemy import func, select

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
    context, texts = tables["context"].c, tables["context_text"].c
    id = tables.value(select(texts.context).where(texts.text == " ".join(tokens)))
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


def context_text(tables: Tables, id: int) -> str | None:
    """A context's tokens, read along its parents. None if there is no such context."""
    context, word = tables["context"], tables["word"]
    link = select(context.c.id, context.c.parent, context.c.word)
    chain = link.where(context.c.id == id).cte(recursive=True)
    chain = chain.union_all(link.join(chain, context.c.id == chain.c.parent))
    query = select(word.c.text).outerjoin_from(chain, word, word.c.id == chain.c.word)
    found = tables.rows(query.order_by(chain.c.id.desc()))
    return " ".join(token for (token,) in found if token) if found else None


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
    """A context's children lie among its descendants, which end at the next row of a higher one."""
    child, later, word = tables["context"].c, tables["context"].alias().c, tables["word"].c
    end = select(func.min(later.id)).where(later.id > id, later.parent < id).scalar_subquery()
    text = select(word.text).where(word.id == child.word).scalar_subquery()
    query = select(text, child.total).where(
        child.id > id, child.id < func.coalesce(end, 2**62), child.parent == id
    )
    return tables.rows(query.order_by(child.total.desc(), child.word).limit(k))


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
