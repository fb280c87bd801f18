"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

from nextword.commands.terminal import note
from nextword.pipeline.locate import locate_model

Db = Annotated[
    Path | None,
    typer.Option(
        "--db",
        metavar="PATH",
        help="The model. Without it: NEXTWORD_DB, else your default model.",
        show_default=False,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace the model that is there.")]
AllowProfanity = Annotated[bool, typer.Option("--allow-profanity", help="Offer profanity too.")]


def model_path(db: Path | None) -> Path:
    """The model that a reading command uses."""
    return locate_model(db, note)


def utf8_argument(text: str) -> str:
    """Text from the command line, which Python leaves undecoded in an ASCII locale."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
