"""A model's word as a person would write it at the cursor."""

from nextword.db.store import Store, Word
from nextword.text.casing import CAPITAL_FOLLOWS, looks_like_name, spell
from nextword.text.cursor import Cursor
from nextword.text.tokens import END, fold


def spelled(word: Word, cursor: Cursor, store: Store) -> str:
    continues_name = word.in_names and not cursor.prefix and _follows_name(cursor, store)
    if continues_name:
        # Only in a pair that the corpus has: "Anna money" is no name.
        continues_name = any(row.length for row in store.seen(cursor.context, [word.id or 0]))
    return spell(word.spelling, cursor.prefix, capital=continues_name or cursor.starts_sentence)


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
