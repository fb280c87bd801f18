"""How common a word is in a model's corpus."""

from functools import lru_cache

from nextword.db.kneser_ney import KneserNey
from nextword.db.store import Store, Word

# Nearly every misspelling in a corpus has a smaller share of it than this.
RARE = 1e-5


class Frequency:
    def __init__(self, store: Store) -> None:
        self._total = store.matched(())[0].total or 1
        stored = KneserNey(store).scores
        # A model without counts has a probability for each word instead.
        self._stored = lru_cache(1 << 15)(lambda id: stored((), [id]).get(id, 0.0))

    def share(self, word: Word) -> float:
        if word.id is None:
            return 0.0
        return self._stored(word.id) if word.occurrences is None else word.occurrences / self._total

    def is_rare(self, word: Word) -> bool:
        return word.occurrences == 1 or self.share(word) < RARE
