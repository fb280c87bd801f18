"""Stored n-grams that fit a pattern such as "a * of"."""

import re
from collections.abc import Iterator

from sqlalchemy import ColumnElement, false, select, text, true

from nextword.errors import OptionError
from nextword.explore.contexts import context_id, descendants
from nextword.explore.listing import Listing
from nextword.explore.tables import Tables, check_length

_COMMON = (1000, 32)  # counts that the index ngram_by_count serves
_STAR = "\ua7ff"  # a letter that no one writes, so that the tokenizer keeps a * within its word
_WORD_START = r"(?=[^\W_])"


def search(tables: Tables, pattern: str, k: int) -> Listing:
    """A * stands for one word, or for any part of one."""
    tables.need_counts("Searching")
    check_length(pattern, "PATTERN")
    tokens = [t.replace(_STAR, "*") for t in tables.tokens(pattern.replace("*", _STAR))]
    if not 1 <= len(tokens) <= tables.order:
        example = ("un*", "* of", "a * of")[min(tables.order, 3) - 1]
        raise OptionError(
            f"PATTERN must have from 1 to {tables.order} tokens in this model, not {len(tokens)}. "
            f'Try "{example}"; punctuation counts as a token.'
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
    note = _why_few(tables, len(tokens)) if len(rows) < k else ""
    return Listing(" ".join(tokens), ["ngram", "count"], rows, note)


def _why_few(tables: Tables, n: int) -> str:
    settings, notes = tables.settings, []
    if n > 1 and settings["cut_to_size"]:
        notes.append("To fit --max-size, the model keeps only the n-grams that help it predict.")
    elif n > 1 and (least := settings["min_count"]) > 1:
        notes.append(f"The model does not store n-grams seen fewer than {least} times.")
    if settings["closed_vocabulary"]:
        notes.append("Its vocabulary is limited: rarer words were counted as <unk>.")
    return " ".join(notes)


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
