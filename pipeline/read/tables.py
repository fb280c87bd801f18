"""Tables as records of named cells, and the choice of the column that holds the text."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from nextword.errors import InputError
from nextword.pipeline.read.stored import StoredFile, reading

# Each cell with the name of its column. A list gives one column several cells.
Record = Iterable[tuple[str, object]]
# Reads a table from its start. It may leave out all columns but the one that it is given.
Table = Callable[[str | None], Iterator[Record]]
Lines = Callable[[], Iterator[str]]

SAMPLE_ROWS = 1000

# How R, pandas, spreadsheets and databases write an empty cell.
_MISSING = frozenset(["", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "\\N"])
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"(?<!\S)\W{0,3}[^\W\d_][^\s\d@/]*(?!\S)")
_DATE_WORDS = re.compile(
    r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\b"
    r"|\b(am|pm|utc|gmt|[ecmp][ds]t)\b",
    re.IGNORECASE,
)


def cells(table: Table, column: str) -> Iterator[str]:
    for record in table(column):
        for name, value in record:
            if name == column and (text := _text(value)):
                yield text


def _text(value: object) -> str:
    text = value.strip() if isinstance(value, str) else ""
    return "" if text in _MISSING else text


def same_name(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


def choose_column(name: str, table: Table, wanted: str | None) -> str | None:
    """The column asked for, or else the only one with text. None if there are no rows."""
    samples: dict[str, list[str]] = defaultdict(list)
    for record in islice(table(None), SAMPLE_ROWS):
        for column, value in record:
            samples[column].append(_text(value)[:200])
    if not samples:
        return None
    if wanted is not None:
        fitting = [wanted] if wanted in samples else [c for c in samples if same_name(c, wanted)]
        if len(fitting) == 1:
            return fitting[0]
        problem = f"has {'more than one' if fitting else 'no'} column named {wanted!r}"
    else:
        # Labels, dates and ids beside a column of sentences are not what anyone means by text.
        fitting = [column for column, texts in samples.items() if _is_prose(texts)] or [
            column for column, texts in samples.items() if any(map(_LETTER.search, texts))
        ]
        if len(fitting) == 1:
            return fitting[0]
        problem = f"has {'more than one' if fitting else 'no'} column of text"
    raise InputError(
        f"{name} {problem}. Choose one with --column: {', '.join(map(repr, samples))}."
    )


def _is_prose(texts: list[str]) -> bool:
    filled = list(filter(None, texts))
    return 10 * sum(map(_is_phrase, filled)) > len(filled)


def _is_phrase(text: str) -> bool:
    if any(map(str.isdigit, text)):
        text = _DATE_WORDS.sub("", text)
    return len(_WORD.findall(text)) > 1


def json_records(name: str, lines: Lines) -> Iterator[Record]:
    """Read one JSON value a line, or a file that is a single value."""
    started = False
    for number, line in enumerate(lines(), 1):
        if not line.strip():
            continue
        try:
            value = _parsed(name, line, number)
        except InputError:
            if started or line.lstrip()[0] not in "[{":
                raise
            yield from _records(_parsed(name, "\n".join(lines()), 1))
            return
        started = True
        yield from _records(value)


def _parsed(name: str, text: str, first_line: int) -> object:
    try:
        # Files that were joined end to end keep their byte-order marks.
        return json.loads(text.removeprefix("\ufeff"), strict=False, parse_int=float)
    except json.JSONDecodeError as error:
        line, cause = first_line + error.lineno - 1, f"{error.msg}, column {error.colno}"
    except RecursionError:
        line, cause = first_line, "nested too deeply"
    raise InputError(f"{name}, line {line}: not valid JSON ({cause}). Correct or remove that line.")


def _records(value: object) -> Iterator[Record]:
    return map(_leaves, value if isinstance(value, list) else [value])


def _leaves(value: object, path: str = "") -> Record:
    """Name a nested cell by its keys, as in user.bio."""
    if isinstance(value, dict):
        prefix = path and f"{path}."
        return chain.from_iterable(_leaves(cell, prefix + key) for key, cell in value.items())
    if isinstance(value, list):
        return chain.from_iterable(_leaves(cell, path) for cell in value)
    return [(path or "value", value)]


def parquet_records(file: StoredFile, column: str | None) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    file.position = done = 0
    with reading(file.name), file.open() as stream:
        table = ParquetFile(stream)
        names = table.schema_arrow.names
        wanted = [name for name in names if column is None or f"{column}.".startswith(f"{name}.")]
        for batch in table.iter_batches(SAMPLE_ROWS, columns=wanted):
            done += len(batch)
            file.position = file.size * done // max(table.metadata.num_rows, 1)
            yield from _records(batch.to_pylist())
