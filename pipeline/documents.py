"""The text itself, kept and indexed for `kwic` if that was asked for."""

from collections.abc import Sequence
from contextlib import closing
from itertools import compress
from pathlib import Path

import apsw

from nextword.pipeline.chunks import line_choices
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.read import Source
from nextword.text.characters import clean


def write_documents(
    connection: apsw.Connection, sources: Sequence[Source], options: BuildOptions
) -> None:
    """Lines are stored as the tokenizer cleans them, so that the index sees the same words."""
    for number, source in enumerate(sources, 1):
        lines = compress(enumerate(source.documents(), 1), line_choices(source, options))
        rows = ((number, line, text) for line, raw in lines if (text := clean(raw)).strip())
        connection.executemany("INSERT INTO document VALUES (NULL, ?, ?, ?)", rows)


def index_documents(path: Path) -> None:
    from sqlite_utils import Database

    with closing(Database(path)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.table("document").enable_fts(["text"], tokenize="unicode61 remove_diacritics 0")
