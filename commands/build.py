"""`build`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from nextword.commands.inputs import Column, Encoding, Inputs, Match, Unit, note_reading
from nextword.commands.options import Db, Json, Replace
from nextword.commands.terminal import note, print_json, progress_bars

_SMALLER = "Smaller models"
_LARGER = "Large corpora"


def _option(metavar: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel)


def build(
    inputs: Inputs,
    db: Db = None,
    order: Annotated[int, _option("N", "The longest n-gram, from 1 to 6.")] = 5,
    min_count: Annotated[int, _option("N", "Store longer n-grams only if seen this often.")] = 2,
    language: Annotated[
        str, _option("CODE", "For abbreviations, stop words and profanity.")
    ] = "en",
    replace: Replace = False,
    no_blend: Annotated[
        bool, typer.Option("--no-blend", help="Leave out the tables of the blend method.")
    ] = False,
    keep_text: Annotated[
        bool, typer.Option("--keep-text", help="Store the text itself, for kwic.")
    ] = False,
    sample: Annotated[float | None, _option("F", "Use this share of the lines.", _SMALLER)] = None,
    sample_lines: Annotated[
        int | None, _option("N", "Use this many lines of each source.", _SMALLER)
    ] = None,
    seed: Annotated[int, _option("N", "Chooses the sample.", _SMALLER)] = 0,
    vocab: Annotated[int | None, _option("N", "Keep only the commonest N words.", _SMALLER)] = None,
    coverage: Annotated[
        float | None,
        _option("F", "Keep only the words that cover this share of the text.", _SMALLER),
    ] = None,
    max_size: Annotated[
        str | None, _option("SIZE", "Keep what matters most within a size such as 20MB.", _SMALLER)
    ] = None,
    memory: Annotated[str, _option("SIZE", "The most memory to use.", _LARGER)] = "2GB",
    scheduler: Annotated[
        str | None, _option("ADDRESS", "Run on this Dask cluster.", _LARGER)
    ] = None,
    scratch: Annotated[
        Path | None,
        _option(
            "DIR", "Where to spill; beside the model if left out. Workers must share it.", _LARGER
        ),
    ] = None,
    encoding: Encoding = None,
    column: Column = None,
    unit: Unit = None,
    match: Match = None,
    json: Json = False,
) -> None:
    """Build a model from text."""
    from nextword.pipeline.build import build as build_model
    from nextword.pipeline.options import show_size
    from nextword.pipeline.read import ReadOptions, open_corpus

    corpus = open_corpus(inputs, ReadOptions(encoding, column, unit, match))
    with progress_bars() as progress:
        summary = build_model(
            corpus,
            db,
            order=order,
            min_count=min_count,
            language=language,
            replace=replace,
            blend=not no_blend,
            keep_text=keep_text,
            sample=sample,
            sample_lines=sample_lines,
            seed=seed,
            vocab=vocab,
            coverage=coverage,
            max_size=max_size,
            memory=memory,
            scheduler=scheduler,
            scratch=scratch,
            progress=progress,
        )
    note_reading(corpus)
    if json:
        encodings = {file.name: file.encoding for file in corpus.files}
        print_json(asdict(summary) | {"path": str(summary.path), "encodings": encodings})
    else:
        note(
            f"Built {summary.path} in {summary.seconds:.1f} s: {show_size(summary.bytes)}.\n"
            f"Sources: {summary.sources:,}. Lines: {summary.lines:,}. Words: {summary.words:,}. "
            f"Distinct words: {summary.vocabulary:,}. N-grams stored: {summary.ngrams:,}."
        )
