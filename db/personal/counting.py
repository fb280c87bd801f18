"""Text as rows of the table `use`."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from nextword.db.format import query
from nextword.errors import InputError
from nextword.text.tokenizer import LINE_BREAK, Tokenizer
from nextword.text.tokens import END, OPENERS, START, fold, is_word, match_key

# Of one file or text: about three times "War and Peace". It is counted in memory.
MAX_CHARACTERS = 10_000_000


class Use(NamedTuple):
    earlier: str
    previous: str
    word: str
    spelling: str


def count_uses(name: str, documents: Iterable[str], tokenizer: Tokenizer) -> Counter[Use]:
    uses: Counter[Use] = Counter()
    characters = 0
    for document in documents:
        characters += len(document)
        if characters > MAX_CHARACTERS:
            raise InputError(
                f"{name} has more than {MAX_CHARACTERS:,} characters, the most that is learned "
                "at once. Split it, or make a model of it with `nextword build`."
            )
        for line in LINE_BREAK.split(document):
            uses.update(_uses(tokenizer.run(line), shouted=line.isupper()))
    return uses


def _uses(tokens: list[str], *, shouted: bool) -> Iterator[Use]:
    earlier, previous, mid_sentence = "", START, False
    for token in tokens:
        if token == END:
            earlier, previous, mid_sentence = "", START, False
            continue
        folded = fold(token)
        if is_word(token):
            # A sentence's first capital says nothing of the word, but those of iPhone do.
            telling = not shouted and (mid_sentence or token[1:] != folded[1:])
            yield Use(earlier, previous, folded, token if telling else "")
        earlier, previous, mid_sentence = previous, folded, mid_sentence or token not in OPENERS


def stored_uses(connection: sqlite3.Connection, source: int) -> Counter[Use]:
    sql = f"SELECT {', '.join(Use._fields)}, count FROM use WHERE source = ?"
    return Counter({Use(*use): count for *use, count in connection.execute(sql, [source])})


def add_uses(connection: sqlite3.Connection, changes: Mapping[int, Mapping[Use, int]]) -> None:
    """Add to each source's counts. A negative count takes away."""
    connection.execute(query("personal/change"))
    connection.executemany(
        "INSERT INTO change VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (source, *use, count, match_key(use.word))
            for source, uses in changes.items()
            for use, count in uses.items()
            if count
        ),
    )
    # One at a time, because executescript would end the transaction.
    for statement in query("personal/apply").split(";\n"):
        connection.execute(statement)
