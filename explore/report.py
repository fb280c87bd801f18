"""The report: one HTML file that needs nothing else."""

from collections.abc import Sequence
from pathlib import Path

from nextword.db.format import is_model
from nextword.db.replacing import replacing
from nextword.errors import OptionError
from nextword.explore.rendering import render
from nextword.explore.sections import Section

_MARK = b'<meta name="generator" content="nextword">'


def check_output(path: Path, replace: bool) -> None:
    """An earlier report may be written over; another file only if that is asked for."""
    if not path.exists():
        return
    if not path.is_file() or is_model(path):
        what = "is a model" if path.is_file() else "is not a file"
        raise OptionError(f"{path} {what}. Give --output a name such as report.html.")
    with path.open("rb") as file:
        if not replace and _MARK not in file.read(1000):
            raise OptionError(
                f"{path} exists and is no report. Add --replace, or use another name."
            )


def write_report(path: Path, model: str, sections: Sequence[Section], replace: bool) -> None:
    page = render("report.html", model=model, sections=sections, urls=None)
    with replacing(path, lambda: check_output(path, replace)) as new:
        new.write_text(page, encoding="utf-8")
