"""A model to an ARPA file, or its counts to a CSV file."""

import csv
import io
import os
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from xopen import xopen

from nextword.db.format import is_model, raise_if_damaged
from nextword.db.replacing import replacing
from nextword.db.store import Store
from nextword.errors import ModelError, OptionError
from nextword.pipeline.arpa.writing import write_arpa
from nextword.pipeline.locate import locate_model
from nextword.pipeline.progress import Progress, silent
from nextword.text.spreadsheet import as_text_cell

_NAME = re.compile(r".*\.(arpa|lm|csv)(?:\.(gz|bz2|xz|zst))?", re.DOTALL)
_BLOCK_ROWS = 50_000


@dataclass(frozen=True)
class ExportSummary:
    path: Path
    ngrams: int
    bytes: int
    seconds: float


def export(
    file: str | os.PathLike[str],
    db: str | os.PathLike[str] | None = None,
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> ExportSummary:
    """Write a model as ARPA, or its counts as CSV. The file's ending says which."""
    started, path = time.perf_counter(), Path(file)
    if not (name := _NAME.fullmatch(path.name.lower())):
        raise OptionError(
            f"The ending of {path} does not say what to write. Use .arpa for the model or .csv "
            "for its counts, and add .gz, .bz2, .xz or .zst to compress it."
        )
    is_csv, compression = name[1] == "csv", name[2]
    store = Store(locate_model(db))
    with closing(store.connection):
        if is_csv and not store.has_counts:
            raise ModelError(
                f"A CSV file needs counts, and {store.path} was imported without them. "
                "Export it as .arpa, or build a model from text."
            )
        with (
            replacing(path, lambda: _check_target(path, replace)) as new,
            xopen(new, "wb", threads=0, format=compression) as output,
        ):
            try:
                if is_csv:
                    ngrams = _write_counts(store, output, progress)
                else:
                    ngrams = write_arpa(store, output, new.parent, progress)
            except (sqlite3.Error, TypeError, ValueError, LookupError, OverflowError) as error:
                raise_if_damaged(store.path, store.connection, error)
                raise
    return ExportSummary(path, ngrams, path.stat().st_size, time.perf_counter() - started)


def _check_target(path: Path, replace: bool) -> None:
    if not path.exists():
        return
    if is_model(path) or not path.is_file():
        what = "a nextword model" if path.is_file() else "not a regular file"
        raise OptionError(f"{path} is {what}, so it is not replaced. Export to another path.")
    if not replace:
        raise OptionError(f"{path} exists. Add --replace, or export to another path.")


def _write_counts(store: Store, file: IO[bytes], progress: Progress) -> int:
    rows = store.connection.execute("SELECT n, context, word, count FROM ngrams")
    file.write(b"n,context,word,count\r\n")
    written = 0
    while block := rows.fetchmany(_BLOCK_ROWS):
        text = io.StringIO()
        csv.writer(text).writerows(
            (n, as_text_cell(context), as_text_cell(word), count)
            for n, context, word, count in block
        )
        file.write(text.getvalue().encode())
        written += len(block)
        progress("Writing", written, None)
    return written
