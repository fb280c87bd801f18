"""The arguments that every command which reads text shares, and its notes on what it read."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.commands.terminal import note

if TYPE_CHECKING:
    from nextword.pipeline.read import Corpus

MOST_NAMES = 12
_PANEL = "Reading"

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="Files, folders or zip archives of text; - is standard input.",
        show_default=False,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The files' encoding, such as windows-1252. Detected if left out.",
        rich_help_panel=_PANEL,
    ),
]
Column = Annotated[
    str | None,
    typer.Option(
        "--column",
        metavar="NAME",
        help="The column that holds the text in CSV, TSV, JSON Lines or Parquet.",
        rich_help_panel=_PANEL,
    ),
]
Unit = Annotated[
    str | None,
    typer.Option(
        "--unit",
        metavar="line|paragraph",
        help="What one document is: a line of plain text and a paragraph of Markdown or HTML, "
        "if left out. paragraph joins hard-wrapped lines.",
        rich_help_panel=_PANEL,
    ),
]
Match = Annotated[
    str | None,
    typer.Option(
        "--match",
        metavar="GLOB",
        help="In a folder or zip archive, read only the files that match, such as '*en_US*'.",
        rich_help_panel=_PANEL,
    ),
]


def note_reading(corpus: "Corpus") -> None:
    """After reading, say which files were skipped and how the others were understood."""
    _note_groups((name, f"Skipped ({reason})") for name, reason in corpus.skipped)
    _note_groups(
        (file.name, f"Read as {file.encoding}" + (f", column {file.column!r}" * bool(file.column)))
        for file in corpus.files
        if file.encoding
    )


def _note_groups(labelled: Iterable[tuple[str, str]]) -> None:
    groups = defaultdict(list)
    for name, label in labelled:
        groups[label].append(name)
    for label, names in groups.items():
        if len(names) > MOST_NAMES:
            note(f"{label}: {', '.join(names[:3])} and {len(names) - 3:,} more")
        else:
            note(f"{label}: {', '.join(names)}")
