"""Stored n-grams that fit a pattern such as "a * of"."""

import re

from sqlalchemy import ColumnElement, select

from nextword.errors import OptionError
from nextword.explore.listing import Listing
from nextword.explore.tables import Tables, check_length
from nextword.text.characters import clean
from nextword.text.tokens import fold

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
    query = (
        select(row.context, row.word, row.count)
        .where(
            row.n == len(tokens), *_fits(row.context, tokens[:-1]), *_fits(row.word, tokens[-1:])
        )
        .order_by(row.count.desc(), row.context, row.word)
        .limit(k)
    )
    rows = [[f"{context} {word}".lstrip(), count] for context, word, count in tables.rows(query)]
    note = ""
    if len(rows) < k and len(tokens) > 1 and (least := tables.settings["min_count"]) > 1:
        note = f"The model does not store n-grams seen fewer than {least} times."
    return Listing(" ".join(tokens), ["ngram", "count"], rows, note)


def _fits(column: ColumnElement[str], tokens: list[str]) -> list[ColumnElement[bool]]:
    """Conditions from the cheapest to the exact one, which runs in Python."""
    text = " ".join(tokens)
    if "*" not in text:
        return [column == text]
    start = text.partition("*")[0]
    exact = " ".join(
        _WORD_START * ("*" in token) + _wildcards(token.split("*")) for token in tokens
    )
    return [
        column.between(start, f"{start}\U0010ffff"),
        column.bool_op("GLOB")(text.replace("[", "?")),
        column.regexp_match(f"^{exact}$"),
    ]


def _wildcards(pieces: list[str]) -> str:
    """Inner pieces are taken where they first fit, so that many stars cost no backtracking."""
    first, *rest = map(re.escape, pieces)
    inner = "".join(f"(?>[^ ]*?{piece})" for piece in rest[:-1])
    return first + inner + (f"[^ ]*{rest[-1]}" if rest else "")
