"""The `nextword` command: finds the subcommand, and turns errors into messages."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from nextword.errors import NextwordError

# Each command's module in `commands/`. Only the one asked for is imported, which keeps NumPy,
# SQLAlchemy and Datasette off the path of `predict`.
COMMANDS = {
    "predict": "predict",
    "complete": "predict",
    "generate": "generate",
    "learn": "personal",
    "forget": "personal",
    "block": "personal",
    "allow": "personal",
    "personal": "personal",
    "build": "build",
    "download": "download",
    "split": "split",
    "import": "exchange",
    "export": "exchange",
    "evaluate": "evaluate",
    "tune": "tune",
    "stats": "explore",
    "top": "explore",
    "search": "explore",
    "kwic": "explore",
    "sql": "sql",
    "report": "report",
    "serve": "serve",
}


class LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"nextword.commands.{COMMANDS[cmd_name]}")
        single = typer.Typer(add_completion=False)
        # A command named like a keyword, such as `import`, has a trailing underscore.
        single.command(cmd_name)(vars(module).get(f"{cmd_name}_") or vars(module)[cmd_name])
        return typer.main.get_command(single)


app = typer.Typer(
    cls=LazyGroup, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)


def show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("nextword"))
        raise typer.Exit


@app.callback()
def nextword(
    version: bool = typer.Option(
        False, "--version", callback=show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Predict the next word from n-grams kept in SQLite."""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            app(prog_name="nextword")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again on exit, and would report the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (NextwordError, OSError) as error:
        from nextword.commands.terminal import note

        note(f"Error: {error}")
        sys.exit(1)
