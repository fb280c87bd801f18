"""How big the corpus is, and how its lines and counts are distributed."""

from collections.abc import Iterator, Sequence

from sqlalchemy import func, select

from nextword.explore.distribution import Distribution
from nextword.explore.listing import Listing, Rounded, percent
from nextword.explore.tables import WHOLE, Scope, Tables
from nextword.text.tokens import UNKNOWN_ID

UNITS = ("words", "characters")
_QUARTILES = {"q1": 25, "median": 50, "q3": 75, "max": 100}


def sizes(tables: Tables, scopes: Sequence[Scope]) -> Listing:
    source = tables["source"].c
    columns = ["bytes", "lines", "sentences", "words", "distinct_words", "characters"]
    sums = select(*(func.sum(source[column]) for column in columns))
    rows = []
    for scope in scopes:
        [found] = tables.rows(sums if scope == WHOLE else sums.where(source.id == scope.id))
        row = dict(zip(columns, found, strict=True))
        if scope == WHOLE:
            row["distinct_words"] = tables.counts(WHOLE, 1).size  # sources share words
        rows.append([scope.name, *row.values()])
    return Listing("Sources", ["source", *columns], rows)


def line_summary(tables: Tables, scopes: Sequence[Scope]) -> Listing:
    rows = [
        [*key, *_quartiles(lines), Rounded(lines.total / max(lines.size, 1), 1)]
        for key, lines in _lines(tables, scopes)
    ]
    return Listing("Length of a line", ["source", "unit", *_QUARTILES, "mean"], rows)


def line_histogram(tables: Tables, scopes: Sequence[Scope]) -> Listing:
    rows = [[*key, *row] for key, lines in _lines(tables, scopes) for row in _rising(lines)]
    return Listing("Lines of each length", ["source", "unit", "length", "lines"], rows)


def ngram_summary(tables: Tables, scopes: Sequence[Scope], orders: Sequence[int]) -> Listing:
    rows = [
        [*key, counts.total, counts.size, seen_once(counts), *_quartiles(counts)]
        for key, counts in _counts(tables, scopes, orders)
    ]
    columns = ["source", "n", "total", "distinct", "once_percent", *_QUARTILES]
    return Listing("N-grams and their counts", columns, rows, unknown_note(tables))


def frequencies(tables: Tables, scopes: Sequence[Scope], orders: Sequence[int]) -> Listing:
    rows = [[*key, *row] for key, each in _counts(tables, scopes, orders) for row in _rising(each)]
    columns = ["source", "n", "count", "ngrams"]
    return Listing("Frequency of frequencies", columns, rows, unknown_note(tables))


def coverage(tables: Tables, scopes: Sequence[Scope], orders: Sequence[int]) -> Listing:
    rows = []
    for scope in scopes:
        for n in orders:
            for stop_words in (True, False) if n == 1 else (True,):
                counts = tables.counts(scope, n, stop_words)
                kept = "with" if stop_words else "without"
                rows.append([scope.name, n, kept, counts.covering(50), counts.covering(90)])
    columns = ["source", "n", "stop_words", "cover_50", "cover_90"]
    return Listing("How many cover 50% and 90%", columns, rows, unknown_note(tables))


def curve(tables: Tables, scopes: Sequence[Scope], orders: Sequence[int]) -> Listing:
    rows = [
        [*key, rank, counts.value_at(rank), percent(counts.sum_to(rank), counts.total, 3)]
        for key, counts in _counts(tables, scopes, orders)
        for rank in counts.spaced_ranks()
    ]
    columns = ["source", "n", "rank", "count", "cumulative_percent"]
    return Listing("Count and coverage by rank", columns, rows, unknown_note(tables))


def seen_once(counts: Distribution) -> Rounded:
    return percent(counts.items.get(1, 0), counts.size)


def unknown_note(tables: Tables) -> str:
    word = tables["word"].c
    unknown = tables.value(select(word.count).where(word.id == UNKNOWN_ID))
    if not unknown:
        return ""
    share = percent(unknown, tables.line_lengths(WHOLE, "words").total)
    return f"Rare words, {share}% of the text, were counted as <unk> and are in no n-gram here."


def _lines(
    tables: Tables, scopes: Sequence[Scope]
) -> Iterator[tuple[tuple[str, str], Distribution]]:
    return (((s.name, unit), tables.line_lengths(s, unit)) for unit in UNITS for s in scopes)


def _counts(
    tables: Tables, scopes: Sequence[Scope], orders: Sequence[int]
) -> Iterator[tuple[tuple[str, int], Distribution]]:
    return (((scope.name, n), tables.counts(scope, n)) for scope in scopes for n in orders)


def _quartiles(distribution: Distribution) -> list[int | None]:
    return [distribution.percentile(share) for share in _QUARTILES.values()]


def _rising(distribution: Distribution) -> Iterator[tuple[int, int]]:
    return reversed(distribution.items.items())
