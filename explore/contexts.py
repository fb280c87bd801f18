"""Walking the tree of contexts, in which a child adds one token to the left of its parent."""

from typing import Any

from sqlalchemy import ColumnElement, Select, func, select

from nextword.db.format import ROOT
from nextword.explore.tables import Tables


def context_id(tables: Tables, tokens: list[str]) -> int | None:
    texts = tables["context_text"].c
    id: int | None = tables.value(select(texts.context).where(texts.text == " ".join(tokens)))
    return id


def context_text(tables: Tables, id: int) -> str | None:
    """A context's tokens, read along its parents. None if there is no such context."""
    context, word = tables["context"], tables["word"]
    link = select(context.c.id, context.c.parent, context.c.word)
    chain = link.where(context.c.id == id).cte(recursive=True)
    chain = chain.union_all(link.join(chain, context.c.id == chain.c.parent))
    query = select(word.c.text).outerjoin_from(chain, word, word.c.id == chain.c.word)
    found = tables.rows(query.order_by(chain.c.id.desc()))
    return " ".join(token for (token,) in found if token) if found else None


def descendants(tables: Tables, id: int, depth: int) -> Select[Any, Any, Any]:
    """The contexts `depth` tokens longer than this one: each one's added tokens, total and id."""
    context, word = tables["context"], tables["word"].c
    own, *above = path = [context.alias() for _ in range(depth)]
    first, *rest = (select(word.text).where(word.id == c.c.word).scalar_subquery() for c in path)
    added: ColumnElement[str] = first
    for token in rest:
        added = added + " " + token
    links = (parent.c.id == child.c.parent for child, parent in zip(path, above, strict=False))
    query = select(added, own.c.total, own.c.id).where(*links, path[-1].c.parent == id)
    if id == ROOT:
        return query
    # They take the ids after this one, up to the next child of a higher context.
    later = context.alias().c
    end = select(func.min(later.id)).where(later.id > id, later.parent < id).scalar_subquery()
    return query.where(own.c.id > id, own.c.id < func.coalesce(end, 2**62))
