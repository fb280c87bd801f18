"""Stored n-grams that fit a pattern such as "a * of"."""

import re
from collections.abc import Iterator

from sqlalchemy import ColumnElement, false, select, text, true

from nextword.errors import OptionError
from nextword.explore.contexts import context_id, descendants
from nextword.explore.listing import Listing
from nextword.explore.tables import Tables, check_length
from nextword.text.characters import clean
from nextword.text.tokens import fold

_COMMON = (1000, 32)  # counts that the index ngram_by_count serves
_WORD_START = r"(?=[^\W_])"


def search(tables: Tables, pattern: str, k: int) -> Listing:
    """A * stands for one word, or for any part of one."""
    tables.need_counts("Searching")
    check_length(pattern, "PATTERN")
    tokens = [
        token
        for run in pattern.split()
        for token in (fold(clean(run)).split() if "*" in run else tables.tokens(run))
    ]
    if not 1 <= len(tokens) <= tables.order:
        raise OptionError(
            f"PATTERN must have from 1 to {tables.order} tokens in this model, not {len(tokens)}. "
            'Try "a * of"; punctuation counts as a token.'
        )
    row = tables["ngrams"].c
    fitting = select(row.context, row.word, row.count).where(
        row.n == len(tokens), *_fits(row.context, tokens[:-1]), *_fits(row.word, tokens[-1:])
    )
    for narrowed in _places(tables, tokens[:-1]):
        query = fitting.where(narrowed).order_by(row.count.desc(), row.context, row.word)
        if len(found := tables.rows(query.limit(k))) == k:
            break
    rows = [[f"{context} {word}".lstrip(), count] for context, word, count in found]
    note = ""
    if len(rows) < k and len(tokens) > 1 and (least := tables.settings["min_count"]) > 1:
        note = f"The model does not store n-grams seen fewer than {least} times."
    return Listing(" ".join(tokens), ["ngram", "count"], rows, note)


def _places(tables: Tables, context: list[str]) -> Iterator[ColumnElement[bool]]:
    """Where to look, quickest first. Each but the last holds the best k, if it holds that many."""
    row, ngram = tables["ngrams"].c, tables["ngram"].c
    if not context or not context[0].startswith("*"):
        start, star, _ = " ".join(context).partition("*")
        yield row.context.between(start, f"{start}\U0010ffff") if star else true()
        return
    depth = max(place for place, token in enumerate(context, 1) if "*" in token)
    ending = context[depth:]
    if (id := context_id(tables, ending)) is None:
        yield false()
        return
    longer = descendants(tables, id, depth)
    added, _, own = longer.selected_columns
    texts = longer.with_only_columns(added + " ".join(["", *ending]))
    if ending:
        yield row.context.in_(texts)
        return
    for least in _COMMON:
        # SQLite uses a partial index only if it sees that index's own condition.
        common = select(ngram.context).where(ngram.count >= least, text("ngram.count >= 32"))
        yield row.context.in_(texts.where(own.in_(common))) & (row.count >= least)
    yield true()


def _fits(column: ColumnElement[str], tokens: list[str]) -> list[ColumnElement[bool]]:
    """Conditions from the cheapest to the exact one, which runs in Python."""
    joined = " ".join(tokens)
    if "*" not in joined:
        return [column == joined]
    exact = " ".join(
        _WORD_START * ("*" in token) + _wildcards(token.split("*")) for token in tokens
    )
    return [
        column.bool_op("GLOB")(joined.replace("[", "?")),
        column.regexp_match(f"^{exact}$"),
    ]


def _wildcards(pieces: list[str]) -> str:
    """Inner pieces are taken where they first fit, so that many stars cost no backtracking."""
    first, *rest = map(re.escape, pieces)
    inner = "".join(f"(?>[^ ]*?{piece})" for piece in rest[:-1])
    return first + inner + (f"[^ ]*{rest[-1]}" if rest else "")
