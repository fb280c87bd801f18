"""`import` and `export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from nextword.commands.inputs import Encoding
from nextword.commands.options import Db, Json, Replace, model_path
from nextword.commands.terminal import note, print_json, progress_bars


def import_(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="An ARPA file, plain or compressed; - is standard input."
        ),
    ],
    db: Db = None,
    order: Annotated[
        int | None, typer.Option(metavar="N", help="Leave out n-grams longer than this.")
    ] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="For abbreviations, stop words and profanity.")
    ] = "en",
    replace: Replace = False,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Make a model of another toolkit's ARPA file."""
    from nextword.pipeline.arpa.importing import import_arpa
    from nextword.pipeline.options import show_size

    with progress_bars() as progress:
        summary = import_arpa(
            file,
            db,
            order=order,
            language=language,
            replace=replace,
            encoding=encoding,
            progress=progress,
        )
    if json:
        print_json(asdict(summary) | {"path": str(summary.path)})
        return
    note(
        f"Imported {summary.path} in {summary.seconds:.1f} s: {show_size(summary.bytes)}. "
        f"Read as {summary.encoding}.\n"
        f"Order: {summary.order}. Distinct words: {summary.vocabulary:,}. "
        f"N-grams read: {summary.ngrams_read:,}. N-grams stored: {summary.ngrams:,}."
    )
    if summary.merged_tokens:
        note(f"Tokens merged with another, as The is with the: {summary.merged_tokens:,}.")
    if summary.left_out_tokens:
        note(f"Tokens left out, as no text gives them: {summary.left_out_tokens:,}.")


def export(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="NAME.arpa for the model, NAME.csv for its counts. "
            "Add .gz, .bz2, .xz or .zst to compress.",
        ),
    ],
    db: Db = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over FILE.")] = False,
    json: Json = False,
) -> None:
    """Write the model as an ARPA file, or its counts as CSV."""
    from nextword.pipeline.arpa import exporting
    from nextword.pipeline.options import show_size

    model = model_path(db)
    with progress_bars() as progress:
        summary = exporting.export(file, model, replace=replace, progress=progress)
    if json:
        print_json(asdict(summary) | {"path": str(summary.path)})
    else:
        note(
            f"Wrote {summary.path} in {summary.seconds:.1f} s: {show_size(summary.bytes)}. "
            f"N-grams: {summary.ngrams:,}."
        )
