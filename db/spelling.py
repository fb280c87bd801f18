"""A model's words as a person would write them at the cursor."""

from collections.abc import Sequence

from nextword.db.store import Store, Word
from nextword.text.casing import CAPITAL_FOLLOWS, looks_like_name, spell
from nextword.text.cursor import Cursor
from nextword.text.tokens import END, fold


def spelled(words: Sequence[Word], cursor: Cursor, store: Store) -> list[str]:
    starts, named = cursor.starts_sentence, _continuing_name(words, cursor, store)
    return [spell(w.spelling, cursor.prefix, capital=starts or w.id in named) for w in words]


def _continuing_name(words: Sequence[Word], cursor: Cursor, store: Store) -> set[int]:
    ids = [word.id for word in words if word.in_names and word.id]
    if cursor.prefix or not ids or not _follows_name(cursor, store):
        return set()
    # Only in a pair that the corpus has: "Anna money" is no name.
    return {row.word for row in store.seen(cursor.context, ids) if row.length}


def _follows_name(cursor: Cursor, store: Store) -> bool:
    if "".join(cursor.text.rsplit(None, 1)[-1:]).islower():
        return False  # as it mostly is, without tokenizing again
    *_, before, last = END, END, *store.reader.recent(cursor, 2)
    if not looks_like_name(last):
        return False
    if before != END and before not in CAPITAL_FOLLOWS:
        return True
    # Any word would have a capital here, so the model must say whether it is its own.
    known = store.find(fold(last))
    return known is not None and looks_like_name(known.spelling)
