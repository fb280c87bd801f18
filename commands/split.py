"""`nextword split`."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import typer

from nextword.commands.inputs import Column, Encoding, Inputs, Match, Unit, note_reading
from nextword.commands.terminal import note, print_json, print_table, progress_bars
from nextword.pipeline import split as splitting
from nextword.pipeline.read import ReadOptions, open_corpus


def split(
    inputs: Inputs,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="Where to put train/ and test/."),
    ] = Path("split"),
    test: Annotated[float, typer.Option(help="The share of documents to hold out.")] = 0.1,
    seed: Annotated[int, typer.Option(help="Another seed gives another split.")] = 0,
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over an earlier split.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
    encoding: Encoding = None,
    column: Column = None,
    unit: Unit = None,
    match: Match = None,
) -> None:
    """Split text into train and test files; equal lines fall on the same side."""
    corpus = open_corpus(inputs, ReadOptions(encoding, column, unit, match))
    with progress_bars() as progress:
        counts = splitting.split(
            corpus, output, test=test, seed=seed, replace=replace, progress=progress
        )
    note_reading(corpus)
    if as_json:
        print_json([asdict(count) for count in counts])
    else:
        print_table(["source", *splitting.SIDES], map(astuple, counts), "Documents")
    note(f"Wrote {output / 'train'} and {output / 'test'}.")
