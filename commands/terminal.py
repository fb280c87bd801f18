"""Writing to a terminal or a pipe, so that users' text stays text."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nextword.pipeline.progress import Progress

# Controls, less the tab and line feed, and the marks that reorder what a terminal shows.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def note(message: str) -> None:
    """Tell the user something that is not the command's result."""
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False)
    print(_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Draw a table on a terminal; write tab-separated lines under a header into a pipe."""
    if not sys.stdout.isatty():
        for row in chain([columns], rows):
            print("\t".join(_cell(value, grouped=False) for value in row))
        return

    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(
        title=Text(printable(title)) if title else None,
        box=SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
    )
    for index, column in enumerate(columns):
        numeric = any(isinstance(row[index], int | float) for row in rows)
        table.add_column(
            Text(printable(column)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(_cell(value, grouped=True)) for value in row))
    Console().print(table)


def _cell(value: object, *, grouped: bool) -> str:
    if value is None:
        return ""
    if grouped and type(value) is int:
        return f"{value:,}"
    return re.sub("[\t\n]", " ", printable(str(value)))


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """Show a bar for each stage on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    with Progress(
        console=Console(stderr=True), disable=not sys.stderr.isatty(), transient=True
    ) as bars:

        def report(stage: str, done: float, total: float | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield report
