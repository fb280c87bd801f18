"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from nextword.commands.inputs import Column, Encoding, Match, Unit, note_reading
from nextword.commands.options import Db, model_path
from nextword.commands.terminal import note, progress_bars
from nextword.model import Model


def report(
    held_out: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="HELD_OUT",
            help="Text that the model has not seen, to compare the methods on.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ] = Path("report.html"),
    db: Db = None,
    lines: Annotated[
        int, typer.Option(metavar="N", help="Compare on the first N lines of each source.")
    ] = 100,
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over a file that is not a report.")
    ] = False,
    encoding: Encoding = None,
    column: Column = None,
    unit: Unit = None,
    match: Match = None,
) -> None:
    """Write the corpus's tables and charts to one HTML file that works offline."""
    from nextword.explore.report import check_output, write_report
    from nextword.explore.sections import corpus_sections
    from nextword.explore.tables import Tables

    check_output(output, replace)
    with Model(model_path(db)) as model:
        tables = Tables(model.store.connection, model.path)
        # A model without counts can still be measured.
        sections = corpus_sections(tables) if tables.has_counts or not held_out else []
        if held_out:
            from nextword.explore.comparison import comparison
            from nextword.explore.evaluate import evaluate
            from nextword.pipeline.read import ReadOptions, open_corpus

            corpus = open_corpus(held_out, ReadOptions(encoding, column, unit, match))
            corpus.refuse_output(output)
            with progress_bars() as progress:
                methods = model.methods.names
                results = evaluate(model, corpus, methods, lines=lines, progress=progress)
            note_reading(corpus)
            sections.append(comparison(results))
    write_report(output, model.path.name, sections, replace)
    note(f"Wrote {output}.")
