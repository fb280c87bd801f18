"""`learn`, `forget`, `block`, `allow` and `personal`."""

import csv
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, TextIO

import typer

from nextword.commands.inputs import Column, Encoding, Match, Unit, note_reading
from nextword.commands.options import Db, Json, utf8_argument
from nextword.commands.terminal import note, print_json, print_table, printable, progress_bars
from nextword.db.home import default_model
from nextword.db.personal.words import EXPORT_COLUMNS, Learned, PersonalWords, Summary
from nextword.db.store import Store
from nextword.errors import InputError, ModelError, OptionError
from nextword.text.spreadsheet import as_text_cell
from nextword.text.wordlists import language_code

_WORD = typer.Argument(metavar="WORD", help="In any case.", show_default=False)
Words = Annotated[list[str], _WORD]


def learn(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="INPUT", help="Files, folders or zip archives; - is standard input."
        ),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option("--text", "-t", metavar="TEXT", help="Learn this text.")
    ] = None,
    db: Db = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="For abbreviations. The model's, if left out."),
    ] = None,
    json: Json = False,
    encoding: Encoding = None,
    column: Column = None,
    unit: Unit = None,
    match: Match = None,
) -> None:
    """Learn your own words from files or text. They are suggested at once."""
    if not (inputs or text):
        raise OptionError('Give files to learn, - for standard input, or --text "some words".')
    own = _personal_words(db, language)
    learned: list[Learned] = []
    if inputs:
        from nextword.pipeline.read import ReadOptions, open_corpus

        for name in inputs:
            if " " in name and not os.path.lexists(name):
                raise InputError(
                    f"There is no file {name[:200]!r}. Check the path, or put --text before it to "
                    "learn these very words."
                )
        corpus = open_corpus(inputs, ReadOptions(encoding, column, unit, match))
        files = corpus.files
        with progress_bars() as progress:
            for done, file in enumerate(files):
                progress("Learning", done, len(files))
                learned.append(own.learn_documents(file.documents(), file.identity))
        note_reading(corpus)
    learned += [own.learn(utf8_argument(one)) for one in text or ()]
    if json:
        print_json([result._asdict() for result in learned])
    else:
        _note_learned(learned)


def forget(
    words: Annotated[list[str] | None, _WORD] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Take away all that was learned from this file."),
    ] = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Erase words from your personal file."""
    if not (words or file):
        raise OptionError("Give the words to forget, or --file with a file that was learned.")
    own = _personal_words(db)
    asked = [own.one_word(utf8_argument(word)) for word in words or ()]
    forgotten = own.forget(*asked)
    if json:
        print_json(forgotten._asdict())
    if forgotten.words:
        note(f"Forgot: {', '.join(forgotten.words)}.")
    elif asked:
        note("Nothing to forget: that is not among your personal words.")
    if forgotten.unblocked:
        note(f"No longer blocked: {', '.join(forgotten.unblocked)}.")
    for name in forgotten.files:
        note(f"Learning {name} again would bring it back.")
    with _model(db) as model:
        if known := [word for word in asked if model and model.find(word)]:
            note(f"The model itself has: {', '.join(known)}. `nextword block` hides a word.")
    for path in file or ():
        note(f"Forgot the {own.forget_file(path):,} words of {path}.")


def block(words: Words, db: Db = None) -> None:
    """Never suggest these words."""
    words = [*map(utf8_argument, words)]
    _personal_words(db).block(*words)
    note(f"Blocked: {', '.join(words)}.")


def allow(words: Words, db: Db = None) -> None:
    """Suggest these words, although they were blocked or are profane."""
    words = [*map(utf8_argument, words)]
    _personal_words(db).allow(*words)
    note(f"Allowed: {', '.join(words)}.")


def personal(
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write it all to a new CSV file; - is standard output."),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Erase it all, after asking.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With --clear, do not ask.")] = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Show, export or clear your own words."""
    own = _personal_words(db)
    if export:
        _export(own, export)
    if clear:
        if not (yes or _agrees_to_clear(own.summary())):
            raise OptionError("Nothing was cleared. Answer y, or add --yes.")
        own.clear()
        note(f"Cleared {own.path}.")
    if not (export or clear):
        _show(own.summary(), json)


@contextmanager
def _model(db: Path | None) -> Iterator[Store | None]:
    """The user's model. Unless one was named, these commands work without it."""
    try:
        store = Store(db or default_model())
    except ModelError:
        if db:
            raise
        store = None
    with closing(store.connection) if store else nullcontext():
        yield store


def _personal_words(db: Path | None, language: str | None = None) -> PersonalWords:
    with _model(db) as model:
        return PersonalWords(language_code(language or (model.language if model else "en")))


def _note_learned(learned: list[Learned]) -> None:
    note(f"Words learned: {sum(one.words for one in learned if one.outcome != 'unchanged'):,}.")
    for outcome, label in (("replaced", "Changed files"), ("unchanged", "Already learned")):
        if count := sum(one.outcome == outcome and one.words > 0 for one in learned):
            note(
                f"{label}: {count:,}." + " Their earlier counts are gone." * (outcome == "replaced")
            )


def _show(summary: Summary, json: bool) -> None:
    if json:
        print_json(summary._asdict() | {"path": str(summary.path)})
        return
    rows = [
        ("file", f"{summary.path}{'' if summary.path.exists() else ' (not made yet)'}", None),
        ("words", "all", summary.words),
        ("words", "distinct", summary.distinct_words),
        *(("source", name, count) for name, count in summary.sources.items()),
        *(("common", word, count) for word, count in summary.commonest.items()),
        *(("blocked", word, None) for word in summary.blocked),
        *(("allowed", word, None) for word in summary.allowed),
    ]
    print_table(["kind", "name", "count"], rows, "Your own words")


def _export(own: PersonalWords, path: Path) -> None:
    rows = [[as_text_cell(printable(str(cell))) for cell in row] for row in own.rows()]

    def write(file: TextIO) -> None:
        csv.writer(file, lineterminator="\n").writerows([EXPORT_COLUMNS, *rows])

    if str(path) == "-":
        return write(sys.stdout)
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise OptionError(f"{path} already exists. Export to a new file.") from None
    try:
        # Spreadsheets need the byte-order mark to read UTF-8.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            write(file)
    except BaseException:
        path.unlink()  # half an export could pass for a whole one
        raise
    return note(f"Wrote {path}.")


def _agrees_to_clear(summary: Summary) -> bool:
    rules = len(summary.blocked) + len(summary.allowed)
    question = f"Erase {summary.words:,} learned and {rules:,} blocked or allowed words?"
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:
        return False
