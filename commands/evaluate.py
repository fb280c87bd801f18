"""`evaluate`."""

import shutil
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.commands.inputs import Column, Encoding, Inputs, Match, Unit, note_reading
from nextword.commands.options import Db, Json, model_path
from nextword.commands.terminal import print_json, print_table, progress_bars
from nextword.model import Model

if TYPE_CHECKING:
    from nextword.explore.evaluate import Evaluation

Lines = Annotated[
    int | None, typer.Option(metavar="N", help="Use only the first N lines of each source.")
]
_LABELS_WIDTH, _METHOD_WIDTH = 30, 16  # on a terminal
_LABELS = {
    "top1": "top-1 %",
    "top3": "top-3 %",
    "top5": "top-5 %",
    "score": "3/2/1 score",
    "saved": "keystrokes saved %",
    "unknown": "unknown words %",
    "perplexity": "perplexity",
    "microseconds": "µs a prediction",
}


def evaluate(
    inputs: Inputs,
    db: Db = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Repeat it, or use commas, to compare; all is every one."
        ),
    ] = None,
    lines: Lines = None,
    encoding: Encoding = None,
    column: Column = None,
    unit: Unit = None,
    match: Match = None,
    json: Json = False,
) -> None:
    """Measure accuracy on text that the model has not seen."""
    from nextword.explore.evaluate import evaluate as measure
    from nextword.pipeline.read import ReadOptions, open_corpus

    corpus = open_corpus(inputs, ReadOptions(encoding, column, unit, match))
    names = [name.strip() for given in method or [] for name in given.split(",")]
    with Model(model_path(db)) as model, progress_bars() as progress:
        methods = model.methods.names if "all" in names else names
        results = measure(model, corpus, methods, lines=lines, progress=progress)
    note_reading(corpus)
    if json:
        print_json([result.as_json() for result in results])
        return

    compared = list(dict.fromkeys(result.method for result in results))
    fitting = (shutil.get_terminal_size().columns - _LABELS_WIDTH) // _METHOD_WIDTH
    step = max(fitting, 1) if sys.stdout.isatty() else len(compared)
    for first in range(0, len(compared), step):
        some = compared[first : first + step]
        rows = _rows([result for result in results if result.method in some])
        print_table(["source", "measure", *some], rows, "± half the width of the 95% interval")


def _rows(results: list["Evaluation"]) -> Iterator[list[str]]:
    sources = list(dict.fromkeys(result.source for result in results))
    for source in sources if len(sources) > 2 else [None]:
        compared = [result.measures for result in results if result.source == source]
        for name, label in _LABELS.items():
            cells = [_shown(*m[name]) if name in m else "" for m in compared]
            if any(cells):
                yield [source or "overall", label, *cells]


def _shown(value: float, low: float, high: float) -> str:
    return f"{value:.2f} ±{(high - low) / 2:.2f}"
