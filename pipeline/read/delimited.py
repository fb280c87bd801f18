"""CSV and TSV as spreadsheets save them: any usual separator, and perhaps a title on top.

`csv.Sniffer` is not used: in columns of prose it takes letters and apostrophes for syntax.
"""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from nextword.errors import InputError
from nextword.pipeline.read.tables import Lines, Record, same_name

SEPARATORS = ",\t;|"
# Stands for the separator of a table with one column, whose commas are all text.
NO_SEPARATOR = "\ud800"
SAMPLE_LINES = 500
MOST_TITLE_ROWS = 10

# A number, date or time: a first row that holds one is not a header.
_FIGURE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")

# What a column is usually called.
_NAME = re.compile(r"[^\W\d][\w()%-]*( [\w()%-]+)?")
# Excel's note of the separator, and the remarks that exports begin with.
_PREAMBLE = re.compile(r'"?sep=."?$|#(?: |$)')

csv.field_size_limit(2**31 - 1)


class Layout(NamedTuple):
    separator: str
    columns: list[str]
    header: list[str] | None
    rows_above: int  # titles and the header
    first_rows: list[list[str]]


def delimited_records(
    name: str, lines: Lines, wanted: str | None, column: str | None
) -> Iterator[Record]:
    """Without a column to read, give just the first rows, from which to choose one."""
    sample = list(islice(_ended(lines()), SAMPLE_LINES))
    # A number asks for a column by its place, and says nothing of where the header is.
    layout = _layout(sample, None if wanted and wanted.isdigit() else wanted)
    if column is None:
        yield from (zip(layout.columns, row, strict=False) for row in layout.first_rows)
        return
    width = len(layout.columns)
    # Much TSV is written without quoting, so that a cell may well begin with a quotation mark.
    quoted = layout.separator not in ("\t", NO_SEPARATOR) or _is_well_quoted(
        _ended(lines()), layout.separator
    )
    rows = _rows(name, _ended(lines()), layout.separator, quoted)
    for line, row in islice(rows, layout.rows_above, None):
        if any(row[width:]):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells in a table of {width} columns. "
                f"Put a cell that holds {layout.separator!r} in double quotes."
            )
        if row != layout.header:  # files that were joined end to end repeat it
            yield zip(layout.columns, row, strict=False)


def _ended(lines: Iterable[str]) -> Iterator[str]:
    return (line.removeprefix("\ufeff") + "\n" for line in lines)


def _rows(
    name: str, lines: Iterable[str], separator: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    """Give each row that is not blank, with the line that it starts on."""
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            if any(row := [cell.strip() for cell in row]):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a quoted cell is not closed where it should be. "
            'Put the whole cell in double quotes, and write each " inside it as "".'
        ) from None


def _is_well_quoted(lines: Iterable[str], separator: str) -> bool:
    try:
        deque(csv.reader(lines, delimiter=separator, strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _layout(sample: list[str], wanted: str | None) -> Layout:
    """Take the separator under which the most rows are as wide as the first."""
    rows = _sample_rows(sample, NO_SEPARATOR)
    if not rows:
        return Layout(NO_SEPARATOR, [], None, 0, [])
    start = _lone_header(rows, sample, wanted)
    is_settled = _names(rows[start], wanted)
    best_fit, best = (False, 0.0, False, 0), (NO_SEPARATOR, rows, start)
    for separator in () if is_settled else SEPARATORS:
        rows = _sample_rows(sample, separator)
        if (first_row := _first_row(rows, wanted)) is None:
            continue
        first, table = rows[first_row], rows[first_row:]
        share = sum(len(row) == len(first) for row in table) / len(table)
        named = _names(first, wanted)
        # Under a lone name, a row with a comma in it is more likely a sentence than a header.
        if first_row and not named and len(rows[0]) == 1 and not _is_header(table, share):
            continue
        # In a tie the tab wins, since prose has commas but no tabs.
        if (fit := (named, share, separator == "\t", len(first))) > best_fit:
            best_fit, best = fit, (separator, rows, first_row)

    separator, rows, start = best
    first = [cell.strip() for cell in rows[start]]
    if any(map(_FIGURE.fullmatch, first)) and not _names(first, wanted):
        return Layout(separator, _column_names([""] * len(first)), None, start, rows[start:])
    return Layout(separator, _column_names(first), first, start + 1, rows[start + 1 :])


def _lone_header(rows: list[list[str]], sample: list[str], wanted: str | None) -> int:
    """Which row names the column, should there be only one."""
    top = [row[0] for row in rows[: MOST_TITLE_ROWS + 1]]
    for index, cell in enumerate(top):
        is_title = index == 0 and len(cell.split()) > 1 and not "".join(sample[1:2]).strip('"\n')
        if _names([cell], wanted) or not (is_title or _PREAMBLE.match(cell)):
            return index
    return 0


def _sample_rows(sample: list[str], separator: str) -> list[list[str]]:
    return [row for row in csv.reader(sample, delimiter=separator) if "".join(row).strip()]


def _names(row: list[str], wanted: str | None) -> bool:
    return wanted is not None and any(same_name(cell.strip(' "'), wanted) for cell in row)


def _first_row(rows: list[list[str]], wanted: str | None) -> int | None:
    """Where the table begins, below any titles, comments and Excel's `sep=;`."""
    top = rows[: MOST_TITLE_ROWS + 1]
    for index, row in enumerate(top):
        if len(row) > 1 and _names(row, wanted):
            return index
    for index, row in enumerate(top):
        if not _is_title(row, rows[min(index + 1, len(rows) - 1)]):
            return index
    # One column, with a separator at the end of every line.
    return 0 if all(len(row) == 2 for row in top) and top else None


def _is_title(row: list[str], below: list[str]) -> bool:
    if not any(map(str.strip, row[1:])):
        return True
    if len(row) < len(below):
        return row[0].startswith("#") or row[-1].startswith(" ")
    # Merged cells that name groups of columns leave gaps, which the names below them do not.
    has_gaps = not all(map(str.strip, row[1:-1])) and not any(map(_FIGURE.fullmatch, row))
    return has_gaps and all(_NAME.fullmatch(cell) for cell in below)


def _is_header(rows: list[list[str]], share: float) -> bool:
    sentence_like = any(cell.startswith(" ") or len(cell.split()) > 4 for cell in rows[0])
    return len(rows) > 1 and share > 0.8 and not sentence_like


def _column_names(header: list[str]) -> list[str]:
    """A column without a name of its own goes by its number."""
    names = [cell.strip('"') for cell in header]
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name} {number}".strip()
        for number, name in enumerate(names, 1)
    ]
