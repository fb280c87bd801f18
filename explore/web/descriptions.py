"""Datasette's metadata for a model, read from the comments in `schema.sql`."""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from nextword.db.format import schema

# A comment and the statement under it, up to the semicolon that ends a line's code.
_DEFINITION = re.compile(
    r"((?:^--.*\n)*)CREATE (?:TABLE|VIEW) (\w+)((?:.*\n)*?[^-\n]*;)", re.MULTILINE
)
_COLUMN_COMMENT = re.compile(r"^ +(\w+) .*?-- (.*)", re.MULTILINE)
# For columns that mean the same in every table, and so have no comment of their own.
_USUAL_COLUMNS = {
    "id": "its number",
    "name": "what it is called",
    "n": "the number of tokens",
    "context": "the tokens before the word",
    "parent": "this context without its leftmost token",
    "word": "a word or other token",
    "phrase": "one of the commonest words and n-grams",
    "source": "an input; empty for the whole corpus",
    "text": "tokens in lower case, joined by spaces",
    "count": "how often it occurs",
    "cost": "-1000 ln(probability), less the context's backoff",
    "log_likelihood": "Dunning's G²: the higher, the further from chance",
}
# A larger table can be sorted in time only by its key.
MOST_SORTED_ROWS = 1_000_000


def database_metadata(row_counts: Mapping[str, int]) -> dict[str, Any]:
    tables = {}
    with closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript(schema())
        for comment, name, body in _DEFINITION.findall(schema()):
            columns = empty.execute("SELECT name, pk FROM pragma_table_info(?)", [name]).fetchall()
            meanings = _USUAL_COLUMNS | dict(_COLUMN_COMMENT.findall(body))
            is_small = row_counts.get(name, row_counts["ngram"]) <= MOST_SORTED_ROWS
            tables[name] = {
                "description": prose(comment),
                "columns": {column: meanings.get(column, "") for column, _ in columns},
                "sortable_columns": [column for column, key in columns if is_small or key == 1],
            }
    for name in ("word", "phrase"):
        tables[name]["label_column"] = "text"
    return {
        "description": "A nextword model: n-grams, and statistics of its text.",
        "tables": tables,
    }


def prose(comment: str) -> str:
    """SQL comment lines as running text."""
    return " ".join(re.sub("(?m)^--|`", "", comment).split())
