"""Changing and listing the user's own words."""

import json
import os
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from nextword.db.format import query
from nextword.db.personal.counting import Use, add_uses, count_uses, stored_uses
from nextword.db.personal.file import default_path, reading, writing
from nextword.errors import OptionError
from nextword.text.sameness import holder_pattern, plain_form
from nextword.text.tokenizer import MAX_WORD, Tokenizer
from nextword.text.tokens import fold, is_word, kind_of

TYPED = "(text)"
"""The name of the source that holds all text from no file."""
EXPORT_COLUMNS = ("kind", "source", "context", "word", "count")
COMMONEST = 20


class Learned(NamedTuple):
    source: str
    words: int
    outcome: str
    """added, replaced or unchanged."""


class Forgotten(NamedTuple):
    words: list[str]
    """Those that were stored, possessives and compounds included."""
    files: list[str]
    """The learned files that held one. Learning such a file again brings the word back."""
    unblocked: list[str]


class Summary(NamedTuple):
    path: Path
    words: int
    distinct_words: int
    sources: dict[str, int]
    commonest: dict[str, int]
    blocked: list[str]
    allowed: list[str]


class PersonalWords:
    """Each change is one transaction. Threads and processes may make them at once."""

    def __init__(self, language: str = "en", path: Path | None = None) -> None:
        self.path = path or default_path()
        self._tokenizer = Tokenizer(language)

    def learn(self, text: str) -> Learned:
        """Count the words of `text`, on top of all that has been learned."""
        return self.learn_documents([text], None)

    def learn_documents(self, documents: Iterable[str], file: str | None) -> Learned:
        """Where they are the text of the file at a resolved path, replace that file's counts."""
        # A path may hold bytes that are not UTF-8, which SQLite's text may not.
        name = os.fsencode(file).decode(errors="replace") if file else TYPED
        uses = count_uses(name if file else "The text", documents, self._tokenizer)
        words = uses.total()
        if not (words or (file and self.path.exists())):
            return Learned(name, 0, "unchanged")
        with writing(self.path) as connection:
            sql = "INSERT INTO source VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET name = ?"
            connection.execute(sql, [_identity(file), name, name])
            [(source,)] = _find_source(connection, file)
            before = stored_uses(connection, source) if file else Counter()
            uses.subtract(before)
            add_uses(connection, {source: uses})
            _drop_empty_sources(connection)
        outcome = "unchanged" if not any(uses.values()) else "replaced" if before else "added"
        return Learned(name, words, outcome)

    def forget(self, *words: str) -> Forgotten:
        """Erase these words from the file, as words, as context, and from rules and paths."""
        holds = holder_pattern([plain_form(self.one_word(word)) for word in words])
        if not (words and self.path.exists()):
            return Forgotten([], [], [])
        with writing(self.path, erase=True) as connection:
            vocabulary = connection.execute("SELECT text FROM word")
            doomed = {text for (text,) in vocabulary if holds.search(plain_form(text))}
            sources = _erase_uses(connection, doomed)
            rules = connection.execute("SELECT word, allowed FROM rule").fetchall()
            rules = [(word, allowed) for word, allowed in rules if holds.search(word)]
            connection.executemany("DELETE FROM rule WHERE word = ? AND allowed = ?", rules)
            files = _erase_from_paths(connection, holds)
            _drop_empty_sources(connection)
        return Forgotten(
            sorted(doomed | {word for word, _ in rules}),
            [name for source, name in files.items() if source in sources],
            [word for word, allowed in rules if not allowed],
        )

    def forget_file(self, file: str | os.PathLike[str]) -> int:
        """Take away what a file added, even if it is gone. Returns its number of words."""
        resolved = os.path.realpath(file)
        with reading(self.path) as connection:
            if not _find_source(connection, resolved):
                raise OptionError(
                    f"{file} has not been learned. `nextword personal` lists the files that have."
                )
        words = 0
        with writing(self.path, erase=True) as connection:
            for (source,) in _find_source(connection, resolved):
                uses = stored_uses(connection, source)
                add_uses(connection, {source: {use: -count for use, count in uses.items()}})
                words = uses.total()
            _drop_empty_sources(connection)
        return words

    def block(self, *words: str) -> None:
        """Never suggest these words, in any letter case."""
        self._set_rules(words, allowed=False)

    def allow(self, *words: str) -> None:
        """Suggest these words, although they were blocked or are profane."""
        self._set_rules(words, allowed=True)

    def clear(self) -> None:
        """Erase everything."""
        if self.path.exists():
            with writing(self.path, erase=True) as connection:
                for table in ("use", "ngram", "context", "source", "rule"):
                    connection.execute(f"DELETE FROM {table}")

    def summary(self) -> Summary:
        with reading(self.path) as connection:
            ask = connection.execute
            [(distinct,)] = ask("SELECT count(*) FROM word")
            sources: Counter[str] = Counter()
            for name, count in ask(query("personal/sources")):
                sources[name] += count
            commonest = ask(query("personal/leaders"), {"context": ""}).fetchmany(COMMONEST)
            rules = ask("SELECT word, allowed FROM rule ORDER BY word").fetchall()
        return Summary(
            self.path,
            sources.total(),
            distinct,
            dict(sources),
            {word: count for word, count, *_ in commonest},
            [word for word, allowed in rules if not allowed],
            [word for word, allowed in rules if allowed],
        )

    def rows(self) -> list[tuple[str, str, str, str, int | str]]:
        """All that is stored, under EXPORT_COLUMNS."""
        with reading(self.path) as connection:
            return connection.execute(query("personal/export")).fetchall()

    def one_word(self, text: str) -> str:
        """The word that `text` spells, as it is counted. Punctuation around it is ignored."""
        tokens = [t for t in self._tokenizer.run(text) if kind_of(t) in ("word", "placeholder")]
        if len(tokens) == 1 and is_word(tokens[0]):
            return fold(tokens[0])
        shown = repr(text[:MAX_WORD])
        if any(map(is_word, tokens)):
            raise OptionError(f"{shown} is more than one word. Give each word on its own.")
        raise OptionError(
            f"{shown} is not a word. Numbers, links, addresses and the like are never stored or "
            f"suggested. Give a word of up to {MAX_WORD} letters."
        )

    def _set_rules(self, words: Iterable[str], *, allowed: bool) -> None:
        rules = [(plain_form(self.one_word(word)), allowed) for word in words]
        with writing(self.path) as connection:
            connection.executemany("REPLACE INTO rule VALUES (?, ?)", rules)


def _identity(file: str | None) -> str:
    return sha256(os.fsencode(file)).hexdigest() if file else ""


def _find_source(connection: sqlite3.Connection, file: str | None) -> list[tuple[int]]:
    sql = "SELECT id FROM source WHERE identity = ?"
    return connection.execute(sql, [_identity(file)]).fetchall()


def _drop_empty_sources(connection: sqlite3.Connection) -> None:
    connection.execute(
        "DELETE FROM source WHERE NOT EXISTS (SELECT 1 FROM use WHERE use.source = source.id)"
    )


def _erase_uses(connection: sqlite3.Connection, doomed: set[str]) -> set[int]:
    """The words after a doomed one keep their counts, in a shorter context. Returns the sources."""
    changes: dict[int, Counter[Use]] = defaultdict(Counter)
    rows = connection.execute(query("personal/uses_of"), {"words": json.dumps([*doomed])})
    for source, *fields, count in rows:
        use = Use(*fields)
        changes[source][use] -= count
        if use.word not in doomed:
            previous = "" if use.previous in doomed else use.previous
            changes[source][use._replace(earlier="", previous=previous)] += count
    add_uses(connection, changes)
    return set(changes)


def _erase_from_paths(connection: sqlite3.Connection, holds: re.Pattern[str]) -> dict[int, str]:
    """Returns each learned file's name as it was."""
    files = dict(connection.execute("SELECT id, name FROM source WHERE identity != ''"))
    for source, name in files.items():
        parts = [
            holds.sub("…", plain) if holds.search(plain := plain_form(part)) else part
            for part in name.split(os.sep)  # noqa: PTH206
        ]
        connection.execute("UPDATE source SET name = ? WHERE id = ?", [os.sep.join(parts), source])  # noqa: PTH118
    return files
