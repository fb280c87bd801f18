"""`evaluate`."""

from typing import Annotated

import typer

from nextword.commands.inputs import Column, Encoding, Inputs, Match, Unit, note_reading
from nextword.commands.options import Db, Json, model_path
from nextword.commands.terminal import print_json, print_table, progress_bars
from nextword.model import Model

Lines = Annotated[
    int | None, typer.Option(metavar="N", help="Use only the first N lines of each source.")
]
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

    rows = []
    sources = list(dict.fromkeys(result.source for result in results))
    for source in sources if len(sources) > 2 else [None]:
        compared = [result.measures for result in results if result.source == source]
        for name, label in _LABELS.items():
            cells = [
                "{:.2f} ({:.2f} to {:.2f})".format(*m[name]) if name in m else "" for m in compared
            ]
            if any(cells):
                rows.append([source or "overall", label, *cells])
    columns = ["source", "measure", *dict.fromkeys(result.method for result in results)]
    print_table(columns, rows, title="With 95% intervals")
