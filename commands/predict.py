"""`predict` and `complete`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from nextword.commands.options import AllowProfanity, Db, Json, model_path, utf8_argument
from nextword.commands.terminal import print_json, print_table
from nextword.db.classic import DEFAULT_FACTOR
from nextword.db.explain import Explanation
from nextword.db.methods import METHODS
from nextword.db.suggestion import Suggestion
from nextword.errors import OptionError
from nextword.model import Model


def _command(name: str, summary: str) -> Callable[..., None]:
    predicts = name == "predict"

    def command(
        text: Annotated[
            str,
            typer.Argument(
                metavar="TEXT", help="The text so far; - answers each line of standard input."
            ),
        ],
        db: Db = None,
        k: Annotated[int, typer.Option("-k", metavar="N", help="How many words to offer.")] = 5,
        method: Annotated[
            str | None,
            typer.Option(
                metavar="NAME", help=f"One of {', '.join(METHODS)}. The first is the default."
            ),
        ] = None,
        factor: Annotated[
            float,
            typer.Option(
                metavar="F", help="What stupid-backoff multiplies by for each word it drops."
            ),
        ] = DEFAULT_FACTOR,
        explain: Annotated[bool, typer.Option("--explain", help="Show why each word won.")] = False,
        allow_profanity: AllowProfanity = False,
        no_personal: Annotated[
            bool, typer.Option("--no-personal", help="Leave out your own words.")
        ] = False,
        phrases: Annotated[
            bool,
            typer.Option(
                "--phrases", help="Offer several words where they are sure.", hidden=not predicts
            ),
        ] = False,
        no_typos: Annotated[
            bool, typer.Option("--no-typos", help="Take the prefix as it is.", hidden=predicts)
        ] = False,
        json: Json = False,
    ) -> None:
        if phrases and not predicts:
            raise OptionError("--phrases works after a finished word. Use it with predict.")
        if text == "-" and explain and not json:
            raise OptionError("An explanation does not fit on one line. With -, add --json.")
        with Model(model_path(db), personal=not no_personal) as model:
            ask = partial(
                getattr(model, name),
                k=k,
                method=method,
                factor=factor,
                explain=explain,
                allow_profanity=allow_profanity,
                **({"phrases": phrases} if predicts else {"typos": not no_typos}),
            )
            if text == "-":
                ask("")  # bad options fail now, not when the first line comes
                _answer_lines(ask, json)
            else:
                _show(ask(utf8_argument(text)), json)

    command.__doc__ = summary
    return command


predict = _command("predict", "Suggest the next word after TEXT, whose last word is finished.")
complete = _command("complete", "Suggest the word being typed at the end of TEXT.")


def _answer_lines(ask: Callable[[str], list[Suggestion]], json: bool) -> None:
    # Bytes, because only a line feed may end a question: one line in, one line out.
    for line in sys.stdin.buffer:
        suggestions = ask(line.decode("utf-8", "replace").removesuffix("\n").removesuffix("\r"))
        if json:
            print_json([suggestion.as_json() for suggestion in suggestions])
        else:
            sys.stdout.write("\t".join([suggestion.word for suggestion in suggestions]) + "\n")
        sys.stdout.flush()


def _show(suggestions: list[Suggestion], json: bool) -> None:
    if json:
        print_json([suggestion.as_json() for suggestion in suggestions])
    elif sys.stdout.isatty() and not any(suggestion.explanation for suggestion in suggestions):
        print_table(["word", "score"], [(s.word, float(f"{s.score:.3g}")) for s in suggestions])
    else:
        for suggestion in suggestions:
            print(suggestion.word)
            if suggestion.explanation:
                print(*_reasons(suggestion.score, suggestion.explanation), sep="\n")


def _reasons(score: float, why: Explanation) -> list[str]:
    lines = [f"{why.method} score: {score:.4g}"]
    for row in why.contexts:
        place = f'after "{row.context}"' if row.context else "anywhere"
        counts = f": {row.occurrences:,} of {row.total:,}" if row.total else ""
        lines.append(f"{place}{counts}{' (matched)' * (row == why.matched)}")
    lines += [f"{name}: {value:z.4g}" for name, value in why.terms.items()]
    return [f"    {line}" for line in (*lines, why.sql)]
