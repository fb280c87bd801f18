"""`generate`."""

import sys
from typing import Annotated

import typer

from nextword.commands.options import AllowProfanity, Db, Json, model_path, utf8_argument
from nextword.commands.terminal import print_json, printable
from nextword.model import Model


def generate(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="The text to continue; - reads standard input.")
    ] = "",
    db: Db = None,
    words: Annotated[int, typer.Option(metavar="N", help="How many words to add.")] = 20,
    temperature: Annotated[
        float, typer.Option(metavar="T", help="0 takes the likeliest word; above 1 is wilder.")
    ] = 1.0,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same text.")
    ] = None,
    allow_profanity: AllowProfanity = False,
    no_personal: Annotated[
        bool, typer.Option("--no-personal", help="Ignore the words that you blocked or allowed.")
    ] = False,
    json: Json = False,
) -> None:
    """Continue TEXT with words drawn from the model."""
    text = sys.stdin.read().removesuffix("\n") if text == "-" else utf8_argument(text)
    with Model(model_path(db), personal=not no_personal) as model:
        more = model.generate(
            text, words, temperature=temperature, seed=seed, allow_profanity=allow_profanity
        )
    if json:
        print_json({"text": text + more, "continuation": more})
    else:
        print(printable(text + more))
