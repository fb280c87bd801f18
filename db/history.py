"""The text so far, as the blend method reads it."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from nextword.db.cues import CUE_KINDS, REACH, cue_number
from nextword.db.store import Store, Word
from nextword.text.cursor import Cursor, CursorReader
from nextword.text.tokens import END, END_ID, UNKNOWN_ID, fold

RECENT_RUNS = 100


class Profile(NamedTuple):
    symbol: int
    outcome: int
    fine: int
    coarse: int


class Profiles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.of_id = lru_cache(1 << 15)(self._of_id)

    def of(self, token: str) -> Profile:
        word = self._store.find(token)
        return self.of_id(word and word.id)

    def _of_id(self, id: int | None) -> Profile:
        sql = f"SELECT {', '.join(Profile._fields)} FROM word_profile WHERE word = ?"
        row = self._store.connection.execute(sql, (id,)).fetchone()
        return Profile._make(row) if row else self.of_id(UNKNOWN_ID)


class History:
    def __init__(self, cursor: Cursor, reader: CursorReader, profiles: Profiles) -> None:
        self._profiles = profiles
        self._written = [END, END, *reader.recent(cursor, RECENT_RUNS)]
        self.tokens = tokens = list(map(fold, self._written))
        self.counts = Counter(tokens)
        # What followed the last token, and the last two, when they were written before.
        self.after_last: dict[str, int] = {}
        self.after_last_two: set[str] = set()
        place = 0
        while len(tokens) > 2 and (place := tokens.index(tokens[-1], place + 1)) < len(tokens) - 1:
            follower = tokens[place + 1]
            self.after_last[follower] = self.after_last.get(follower, 0) + 1
            if tokens[place - 1] == tokens[-2]:
                self.after_last_two.add(follower)

    def cues(self) -> Iterator[int]:
        near = [self._profiles.of(token) for token in self.tokens[: -REACH - 1 : -1]]
        written = len(self.tokens) - 2
        near += [self._profiles.of_id(END_ID)] * (REACH - len(near))
        for number, kind in enumerate(CUE_KINDS):
            column = Profile._fields.index(kind.column)
            if kind.pooled:
                for distance in kind.distances:
                    if distance <= written:
                        yield cue_number(number, (near[distance - 1][column],))
            else:
                yield cue_number(number, [near[back - 1][column] for back in kind.distances])

    def new_word(self, token: str, profane: bool) -> Word:
        """A word that only this text has, spelled as it was last written."""
        place = len(self.tokens) - 1 - self.tokens[::-1].index(token)
        return Word(None, token, self._written[place], profane, 0)
