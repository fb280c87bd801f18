"""`nextword download`."""

import os
import shlex
from pathlib import Path
from subprocess import list2cmdline
from typing import Annotated

import typer

from nextword.commands.terminal import note, printable, progress_bars
from nextword.db.home import data_folder
from nextword.pipeline import download as downloading
from nextword.pipeline.read.finding import locales, usual_locale


def download(
    url: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Get a zip archive from elsewhere.", show_default=False
        ),
    ] = downloading.SWIFTKEY_URL,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="Where to keep it, if not the data folder."
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Download it even if it is already there.")
    ] = False,
) -> None:
    """Get the SwiftKey corpus (about 550 MB), and print the command that builds from it."""
    path = (output or data_folder()) / downloading.archive_name(url)
    with progress_bars() as progress:
        fetched = downloading.download(url, path, replace=replace, progress=progress)
    note(f"Saved {path}." if fetched else f"{path} is already there; --replace gets it again.")

    command = ["nextword", "build", str(path)]
    if tags := locales(downloading.members(path) or []):
        note(f"It holds {', '.join(tags)}: --match and --language choose among them.")
        tag = usual_locale(tags)
        command += ["--match", f"*{tag}*"]
        if not tag.startswith("en"):
            command += ["--language", tag[:2]]
    note("To build a model from it, run:")
    print(printable(list2cmdline(command) if os.name == "nt" else shlex.join(command)))
