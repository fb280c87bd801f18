"""`tune`."""

from nextword.commands.evaluate import Lines
from nextword.commands.inputs import Column, Encoding, Inputs, Match, Unit, note_reading
from nextword.commands.options import Db, Json, model_path
from nextword.commands.terminal import note, print_json, print_table, progress_bars


def tune(
    inputs: Inputs,
    db: Db = None,
    lines: Lines = None,
    encoding: Encoding = None,
    column: Column = None,
    unit: Unit = None,
    match: Match = None,
    json: Json = False,
) -> None:
    """Fit the weights of interpolated and blend on text that the model has not seen."""
    from nextword.explore.tune import tune as fit
    from nextword.pipeline.read import ReadOptions, open_corpus

    corpus = open_corpus(inputs, ReadOptions(encoding, column, unit, match))
    path = model_path(db)
    corpus.refuse_output(path)
    with progress_bars() as progress:
        tuned = fit(path, corpus, lines=lines, progress=progress)
    note_reading(corpus)
    note(f"Stored the weights in {path}.")
    if json:
        print_json(tuned._asdict())
        return
    shares = [
        ("interpolated", f"order {n}", share) for n, share in enumerate(tuned.interpolated, 1)
    ]
    terms = [("blend", name, weight) for name, weight in (tuned.blend or {}).items()]
    print_table(["method", "term", "weight"], shares + terms)
