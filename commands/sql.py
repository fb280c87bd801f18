"""`sql`."""

import sys
from typing import Annotated

import typer

from nextword.commands.options import Db, Json, model_path, utf8_argument
from nextword.commands.rows import Csv, chosen_format, print_rows
from nextword.commands.terminal import note
from nextword.errors import OptionError

MOST_ON_TERMINAL = 1000


def sql(
    statement: Annotated[
        str, typer.Argument(metavar="SQL", help="One statement; - reads it from standard input.")
    ],
    db: Db = None,
    param: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="NAME=VALUE", help="The value of :NAME in the SQL."),
    ] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Run SQL on the model. It can only read."""
    from nextword.explore.sql import run_sql

    format = chosen_format(json, csv)
    parameters = {}
    for pair in param or []:
        name, equals, value = utf8_argument(pair).partition("=")
        if not equals:
            raise OptionError(f"--param takes NAME=VALUE, such as -p word=tea, not {pair!r}.")
        parameters[name] = value
    text = sys.stdin.read() if statement == "-" else utf8_argument(statement)
    with run_sql(model_path(db), text, parameters) as cursor:
        columns = [name for name, *_ in cursor.description]
        if format == "table" and sys.stdout.isatty():
            print_rows(columns, cursor.fetchmany(MOST_ON_TERMINAL), format)
            if cursor.fetchone():
                note(
                    f"These are the first {MOST_ON_TERMINAL:,} rows. For all, add --csv or --json."
                )
        else:
            print_rows(columns, cursor, format)
