"""`stats`, `top`, `search` and `kwic`."""

import shutil
import sys
from contextlib import AbstractContextManager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.commands.options import Db, Json, model_path, utf8_argument
from nextword.commands.rows import Csv, chosen_format, print_listing, print_rows
from nextword.commands.terminal import note, print_json
from nextword.errors import OptionError

if TYPE_CHECKING:
    from nextword.explore.tables import Tables

MOST_ROWS = 1_000_000

Limit = Annotated[int, typer.Option("-k", "--limit", metavar="N", help="How many rows to list.")]
Source = Annotated[
    str | None, typer.Option(metavar="NAME", parser=utf8_argument, help="Only this source.")
]
StopWords = Annotated[
    bool, typer.Option("--stop-words/--no-stop-words", help="Keep words such as the and of.")
]


class Statistic(StrEnum):
    sources = "sources"
    lines = "lines"
    ngrams = "ngrams"
    coverage = "coverage"
    lengths = "lengths"
    frequencies = "frequencies"
    curve = "curve"
    collocations = "collocations"
    keywords = "keywords"
    odd = "odd"
    placeholders = "placeholders"


OVERVIEW = list(Statistic)[:4]


def stats(
    table: Annotated[
        Statistic | None,
        typer.Argument(
            metavar="TABLE",
            help=f"One of {', '.join(Statistic)}. Without it, the first four.",
            show_default=False,
        ),
    ] = None,
    db: Db = None,
    source: Source = None,
    order: Annotated[
        int | None, typer.Option("--order", "-n", metavar="N", help="Only n-grams of N words.")
    ] = None,
    k: Limit = 10,
    stop_words: StopWords = True,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show statistics of the corpus, overall and for each source."""
    from nextword.explore import rankings, summary

    format = chosen_format(json, csv)
    with _opened(db, k) as tables:
        tables.need_counts("`stats`")
        scopes, orders = tables.scopes(source), tables.orders(order)
        makers = {
            Statistic.sources: lambda: summary.sizes(tables, scopes),
            Statistic.lines: lambda: summary.line_summary(tables, scopes),
            Statistic.ngrams: lambda: summary.ngram_summary(tables, scopes, orders),
            Statistic.coverage: lambda: summary.coverage(tables, scopes, orders),
            Statistic.lengths: lambda: summary.line_histogram(tables, scopes),
            Statistic.frequencies: lambda: summary.frequencies(tables, scopes, orders),
            Statistic.curve: lambda: summary.curve(tables, scopes, orders),
            Statistic.collocations: lambda: rankings.collocations(tables, scopes, k, stop_words),
            Statistic.keywords: lambda: rankings.keywords(tables, scopes, k, stop_words),
            Statistic.odd: lambda: rankings.odd_words(tables, scopes, k),
            Statistic.placeholders: lambda: rankings.placeholders(tables, scopes),
        }
        if table or csv:
            print_listing(makers[table or Statistic.sources](), format)
            if not table:
                note(
                    "A CSV file holds one table. For another, name it: nextword stats ngrams --csv"
                )
            return
        listings = {name: makers[name]() for name in OVERVIEW}

    if json:
        print_json(
            {
                name: [dict(zip(listing.columns, row, strict=True)) for row in listing.rows]
                for name, listing in listings.items()
            }
        )
    else:
        for listing in listings.values():
            print_rows(listing.columns, listing.rows, format, listing.title)
            print()
    for text in {listing.note for listing in listings.values() if listing.note}:
        note(text)


def top(
    db: Db = None,
    order: Annotated[
        int, typer.Option("--order", "-n", metavar="N", help="N-grams of N words.")
    ] = 1,
    source: Source = None,
    k: Limit = 20,
    stop_words: StopWords = True,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List the commonest words or n-grams."""
    from nextword.explore import rankings

    format = chosen_format(json, csv)
    with _opened(db, k) as tables:
        tables.need_counts("`top`")
        scope, [n] = tables.scopes(source)[0], tables.orders(order)
        print_listing(rankings.top(tables, scope, n, k, stop_words), format)


def search(
    pattern: Annotated[
        str,
        typer.Argument(
            metavar="PATTERN", help='Such as "a * of" or "un*able". A * is a word, or part of one.'
        ),
    ],
    db: Db = None,
    k: Limit = 20,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List the commonest n-grams that fit PATTERN."""
    from nextword.explore.search import search as find

    format = chosen_format(json, csv)
    with _opened(db, k) as tables:
        print_listing(find(tables, utf8_argument(pattern), k), format)


def kwic(
    word: Annotated[
        str, typer.Argument(metavar="WORD", help="A word or phrase; walk* finds walking too.")
    ],
    db: Db = None,
    source: Source = None,
    k: Limit = 20,
    width: Annotated[
        int | None, typer.Option(metavar="N", help="Characters to show on each side.")
    ] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show WORD in its context, from a model built with --keep-text."""
    from nextword.explore.kwic import kwic as find

    format = chosen_format(json, csv)
    aligned = format == "table" and sys.stdout.isatty()
    if width is None:
        width = (
            max((shutil.get_terminal_size().columns - len(word) - 32) // 2, 10) if aligned else 40
        )
    with _opened(db, k) as tables:
        scope = tables.scopes(source)[0]
        found = find(tables, utf8_argument(word), scope, k, width)
    if aligned:
        rows = [
            [name, line, f"{left:>{width}}{match}{right}"]
            for name, line, left, match, right in found.rows
        ]
        print_rows(["source", "line", "text"], rows, format)
    else:
        print_listing(found, format)


def _opened(db: Path | None, k: int) -> AbstractContextManager["Tables"]:
    from nextword.explore.tables import open_tables

    if not 1 <= k <= MOST_ROWS:
        raise OptionError(f"-k must be from 1 to {MOST_ROWS:,}, not {k}.")
    return open_tables(model_path(db))
