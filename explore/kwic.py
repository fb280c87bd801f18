"""A word or phrase in its context, from the text that a model kept."""

import re
from itertools import islice

from sqlalchemy import column, select, table

from nextword.errors import ModelError, OptionError
from nextword.explore.listing import Listing
from nextword.explore.tables import WHOLE, Scope, Tables, check_length
from nextword.text.characters import clean

MOST_WIDTH = 1000
# As in the tokenizer, "don't" and "well-known" are single words.
_WORD_START = r"(?<![^\W_])(?<![^\W_]['&-])"
_WORD_END = r"(?![^\W_]|['&-][^\W\d_])"
_REST_OF_WORD = r"(?:[^\W_]|['&-](?=[^\W\d_]))*"


def kwic(tables: Tables, phrase: str, scope: Scope, k: int, width: int) -> Listing:
    """The first `k` occurrences. A * at the end of `phrase` stands for the rest of a word."""
    if not tables.settings.get("keep_text"):
        raise ModelError(
            f"{tables.path} does not hold its text. Build it with --keep-text, "
            "or use `nextword search` for the words around a word."
        )
    check_length(phrase, "WORD")
    if not 0 <= width <= MOST_WIDTH:
        raise OptionError(f"--width must be from 0 to {MOST_WIDTH:,}, not {width}.")
    phrase = clean(phrase).strip()
    is_prefix, words = phrase.endswith("*"), phrase.rstrip("*").split()
    if not any(map(str.isalnum, phrase)):
        raise OptionError(f"WORD must hold a letter or a digit, and {phrase!r} has none.")

    # The index finds the lines, but splits words more finely. The pattern has the last word.
    quoted = '"{}"'.format(" ".join(words).replace('"', '""')) + " *" * is_prefix
    ending = _REST_OF_WORD if is_prefix else _WORD_END
    pattern = re.compile(_WORD_START + " +".join(map(re.escape, words)) + ending, re.IGNORECASE)
    index = table("document_fts", column("rowid"), column("text"))
    document, source = tables["document"], tables["source"]
    query = (
        select(source.c.name, document.c.line, document.c.text)
        .join_from(index, document, document.c.id == index.c.rowid)
        .join(source, source.c.id == document.c.source)
        .where(index.c.text.match(quoted))
        .order_by(index.c.rowid)
    )
    rows = (
        [name, line, text[max(start - width, 0) : start], text[start:end], text[end : end + width]]
        for name, line, text in tables.stream(
            query if scope == WHOLE else query.where(document.c.source == scope.id)
        )
        for start, end in map(re.Match.span, pattern.finditer(text))
    )
    return Listing(phrase, ["source", "line", "left", "match", "right"], list(islice(rows, k)))
