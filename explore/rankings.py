"""Words and n-grams in order of count or of strength."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import Select, Table, select

from nextword.explore.listing import Listing, Rounded, ngram_name, percent
from nextword.explore.summary import unknown_note
from nextword.explore.tables import WHOLE, Scope, Tables

ODDITIES = ("long", "repeated", "digits")


def top(tables: Tables, scope: Scope, n: int, k: int, stop_words: bool = True) -> Listing:
    """Percentages are of all n-grams of the order, with stop words or without."""
    stored = _stored(tables, scope)
    # Past the stored lists only single words are still counted by source.
    table = tables["word" if n == 1 and k > stored else "phrase"]
    query = _by_count(tables, table, scope)
    if table.name == "word":
        query = query.where(table.c.kind == "word").limit(k)
    else:
        query = query.where(table.c.n == n).limit(min(k, stored))
    found = tables.rows(query if stop_words else query.where(table.c.stop == 0))

    counts = tables.counts(scope, n)
    sums = accumulate(count for _, count in found)
    rows = [
        [rank, text, count, percent(count, counts.total, 4), percent(so_far, counts.total, 4)]
        for rank, ((text, count), so_far) in enumerate(zip(found, sums, strict=True), 1)
    ]
    note = unknown_note(tables)
    if n > 1 and len(rows) < min(k, counts.size):
        if len(rows) == stored:
            more = f'`nextword search "{" ".join("*" * n)}" -k {k}` reads on, in the whole corpus'
            note = f"The model lists only the top {stored:,} {ngram_name(n)}. {more}."
        elif tables.settings["min_count"] > 1:
            note = (
                f"The {ngram_name(n)} seen once are not listed. Build with --min-count 1 for them."
            )
    title = f"Top {ngram_name(n)}{_without(stop_words)}" + f" in {scope.name}" * (scope != WHOLE)
    return Listing(title, ["rank", "ngram", "count", "percent", "cumulative_percent"], rows, note)


def collocations(
    tables: Tables, scopes: Sequence[Scope], k: int, stop_words: bool = True
) -> Listing:
    pair = tables["collocation"].c
    first, second = tables["word"].alias(), tables["word"].alias()
    query = select(
        (first.c.text + " " + second.c.text).label("ngram"), pair.count, pair.log_likelihood
    )
    query = query.join_from(tables["collocation"], first, first.c.id == pair.first)
    query = query.join(second, second.c.id == pair.second)
    if not stop_words:
        query = query.where(first.c.stop == 0, second.c.stop == 0)
    title = f"Collocations{_without(stop_words)}"
    return _strongest(tables, tables["collocation"], query, scopes, k, title)


def keywords(tables: Tables, scopes: Sequence[Scope], k: int, stop_words: bool = True) -> Listing:
    keyword, word, counts = tables["keyword"], tables["word"], tables["word_source"]
    query = select(word.c.text.label("word"), counts.c.count, keyword.c.log_likelihood)
    query = query.join_from(keyword, word, word.c.id == keyword.c.word).join(
        counts, (counts.c.word == keyword.c.word) & (counts.c.source == keyword.c.source)
    )
    if not stop_words:
        query = query.where(word.c.stop == 0)
    title = f"Words most typical of each source{_without(stop_words)}"
    listing = _strongest(tables, keyword, query, scopes, k, title)
    if len(tables.sources) < 2:
        return listing._replace(note="Typical words need two or more sources to compare.")
    return listing


def odd_words(tables: Tables, scopes: Sequence[Scope], k: int) -> Listing:
    odd, word = tables["odd_word"].c, tables["word"]
    rows = [
        [scope.name, oddity, *row]
        for scope in scopes
        for oddity in ODDITIES
        for row in tables.rows(
            _by_count(tables, word, scope)
            .where(word.c.id.in_(select(odd.word).where(odd.oddity == oddity)))
            .limit(k)
        )
    ]
    return Listing("Odd words", ["source", "oddity", "word", "count"], rows)


def placeholders(tables: Tables, scopes: Sequence[Scope]) -> Listing:
    word = tables["word"]
    wanted = (word.c.id < tables.settings["first_word"]) & (word.c.kind == "placeholder")
    rows = [
        [scope.name, *row]
        for scope in scopes
        for row in tables.rows(_by_count(tables, word, scope).where(wanted, word.c.count > 0))
    ]
    return Listing("What became placeholders", ["source", "placeholder", "count"], rows)


def _by_count(tables: Tables, table: Table, scope: Scope) -> Select[Any, Any]:
    """The text and count of each row of `word` or `phrase`, commonest first."""
    if scope == WHOLE:
        return select(table.c.text, table.c.count).order_by(table.c.count.desc(), table.c.text)
    counts = tables[f"{table.name}_source"]
    return (
        select(table.c.text, counts.c.count)
        .join_from(table, counts, counts.c[table.name] == table.c.id)
        .where(counts.c.source == scope.id)
        .order_by(counts.c.count.desc(), table.c.text)
    )


def _strongest(
    tables: Tables,
    table: Table,
    query: Select[Any, Any, Any],
    scopes: Sequence[Scope],
    k: int,
    title: str,
) -> Listing:
    query = query.order_by(table.c.log_likelihood.desc(), query.selected_columns[0])
    rows, note = [], ""
    for scope in scopes:
        stored = _stored(tables, scope)
        found = tables.rows(query.where(table.c.source == scope.id).limit(min(k, stored)))
        rows += [[scope.name, text, count, Rounded(score, 1)] for text, count, score in found]
        if len(found) == stored < k:
            note = f"The model lists only the top {stored:,}."
    return Listing(title, ["source", *query.selected_columns.keys()], rows, note)


def _stored(tables: Tables, scope: Scope) -> int:
    """How far down the stored lists are complete."""
    return int(tables.settings["top"]["corpus" if scope == WHOLE else "source"])


def _without(stop_words: bool) -> str:
    return "" if stop_words else ", without stop words"
