"""Printing rows as a table, JSON or CSV."""

import csv
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import typer

from nextword.commands.terminal import note, print_table, printable
from nextword.errors import OptionError
from nextword.explore.listing import Listing
from nextword.text.spreadsheet import as_text_cell

Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Format = Literal["table", "json", "csv"]


def chosen_format(json: bool, csv: bool) -> Format:
    if json and csv:
        raise OptionError("Give --json or --csv, not both.")
    return "json" if json else "csv" if csv else "table"


def print_rows(
    columns: Sequence[str], rows: Iterable[Sequence[object]], format: Format, title: str = ""
) -> None:
    if format == "json":
        from sqlite_utils.cli import output_rows

        for line in output_rows(rows, columns, nl=False, arrays=False, json_cols=False):  # type: ignore[no-untyped-call]
            print(line if printable(line) == line else "".join(map(_escaped, line)))
        return
    rows = ([cell.hex() if isinstance(cell, bytes) else cell for cell in row] for row in rows)
    if format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_csv_cell, columns))
        writer.writerows(map(_csv_cell, row) for row in rows)
    else:
        print_table(columns, rows, title)


def print_listing(listing: Listing, format: Format) -> None:
    print_rows(listing.columns, listing.rows, format, listing.title)
    if listing.note:
        note(listing.note)


def _escaped(character: str) -> str:
    return character if printable(character) == character else f"\\u{ord(character):04x}"


def _csv_cell(value: object) -> object:
    return printable(as_text_cell(value)) if isinstance(value, str) else value
