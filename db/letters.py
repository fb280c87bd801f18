"""The probability of each next letter, for keyboards that scan or zoom through the alphabet."""

from collections import Counter
from functools import cached_property, lru_cache

from nextword.db.format import query
from nextword.db.store import Store
from nextword.text.cursor import Cursor
from nextword.text.tokens import fold

END_OF_WORD = " "
# Kept for words that the model lacks, so that every letter of the alphabet can be reached.
UNKNOWN_SHARE = 0.01
_ALPHABET_WORDS = 5000


class Letters:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._sums = lru_cache(4096)(self._read_sums)

    def after(self, cursor: Cursor | None) -> dict[str, float]:
        """Kneser-Ney's word probabilities, summed by the letter after the prefix."""
        spread, known = self._alphabet, Counter[str]()
        if cursor is not None:
            prefix = fold(cursor.prefix)
            for context in self._store.matched(cursor.context):
                known.update(self._sums(context.text, prefix))
            if not prefix:
                spread = {letter: n for letter, n in spread.items() if letter != END_OF_WORD}
        unknown_share = UNKNOWN_SHARE if sum(known.values()) > 0 else 1.0
        chances: dict[str, float] = {}
        for weights, share in ((spread, unknown_share), (known, 1 - unknown_share)):
            total = sum(weights.values())
            for letter, weight in weights.items():
                if weight > 0 and share > 0:
                    chances[letter] = chances.get(letter, 0.0) + share * weight / total
        return dict(sorted(chances.items(), key=lambda item: (-item[1], item[0])))

    def _read_sums(self, context: str, prefix: str) -> dict[str, float]:
        """What one context adds to its parent's sums. The large ones are met again and again."""
        sql = query("matched", "letters_here") if context else query("letters_anywhere")
        parameters = self._store.suffixes(tuple(context.split())) | {"prefix": prefix}
        parameters["first"], parameters["last"] = self._store.prefix_range(prefix)
        rows = self._store.connection.execute(sql, parameters)
        return {letter or END_OF_WORD: weight for letter, weight in rows}

    @cached_property
    def _alphabet(self) -> dict[str, int]:
        """How often each letter occurs in the likeliest words."""
        rows = self._store.connection.execute(query("likeliest_words"), {"rows": _ALPHABET_WORDS})
        return Counter("".join(text + END_OF_WORD for text, _ in rows))
