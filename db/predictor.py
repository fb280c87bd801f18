"""Text in, suggestions out."""

import os
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Self

from nextword.db.classic import DEFAULT_FACTOR
from nextword.db.format import raise_if_damaged
from nextword.db.letters import Letters
from nextword.db.method import Question
from nextword.db.methods import Methods
from nextword.db.personal.reader import Reader
from nextword.db.phrases import with_phrases
from nextword.db.ranker import Ranker
from nextword.db.spelling import spelled
from nextword.db.store import Store
from nextword.db.suggestion import Suggestion
from nextword.errors import ModelError, NextwordError, OptionError
from nextword.text.cursor import Cursor
from nextword.text.tokens import END, START, STOPS

MAX_K = 1000


class _Guard:
    """Lets one thread at a time use a store, and words SQLite's complaints for users."""

    def __init__(self, store: Store) -> None:
        self._path = store.path
        self._connection = store.connection
        self._lock = threading.RLock()
        self.closed = False

    def __enter__(self) -> None:
        self._lock.acquire()
        if self.closed:
            self._lock.release()
            raise ModelError(f"{self._path} has been closed. Open a new Model.")

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if isinstance(error, Exception) and not isinstance(error, NextwordError):
                raise_if_damaged(self._path, self._connection, error)
        finally:
            self._lock.release()


class Predictor:
    """An open model. Threads may share it, and it answers from one version of its file."""

    def __init__(self, path: str | os.PathLike[str], personal_file: Path | None = None) -> None:
        self.store = Store(path)
        self.path = self.store.path
        self.reader = self.store.reader
        self.guard = _Guard(self.store)
        self.methods = Methods(self.store)
        self._personal = Reader(personal_file) if personal_file else None
        with self.guard:
            self._ranker = Ranker(self.store, self.methods, self._personal)
        self._letters = Letters(self.store)

    def predict(
        self,
        text: str,
        k: int = 5,
        method: str | None = None,
        *,
        allow_profanity: bool = False,
        explain: bool = False,
        factor: float = DEFAULT_FACTOR,
        phrases: bool = False,
    ) -> list[Suggestion]:
        """The `k` likeliest words after `text`, whose last word is finished.

        With `phrases`, also several words at once where the model is sure of them.
        """
        cursor = self.reader.after(text)
        words = self._suggest(cursor, k, method, allow_profanity, explain, factor, False, phrases)
        if not phrases:
            return words
        with self.guard:
            judge = self._ranker.probability_model(self.methods.get(method, factor)).name
            next_word = partial(self.predict, k=1, method=judge, allow_profanity=allow_profanity)
            return with_phrases(f"{cursor.text} ", words, k, next_word)

    def complete(
        self,
        text: str,
        k: int = 5,
        method: str | None = None,
        *,
        allow_profanity: bool = False,
        explain: bool = False,
        factor: float = DEFAULT_FACTOR,
        typos: bool = True,
    ) -> list[Suggestion]:
        """The `k` likeliest words for the one being typed; after a space, for the next one.

        With `typos`, a prefix that looks mistyped also gets the words that may have been meant.
        """
        cursor = self.reader.within(text)
        return self._suggest(cursor, k, method, allow_profanity, explain, factor, typos, False)

    def next_letters(self, text: str) -> dict[str, float]:
        """The probability of each next letter, likeliest first. A space ends the word."""
        with self.guard:
            return self._letters.after(self.reader.within(text))

    def generate(
        self,
        text: str = "",
        words: int = 20,
        *,
        temperature: float = 1.0,
        seed: int | None = None,
        allow_profanity: bool = False,
    ) -> str:
        """Draw `words` more words to append to `text`. The same seed gives the same ones."""
        from nextword.db.generation import Writer, check_options

        check_options(words, temperature, seed)
        with self.guard:
            method, sieve = self.methods.get("kneser-ney"), self._ranker.sieve(allow_profanity)
            writer = Writer(method, self._ranker.sifter, sieve)
            return writer.continuation(text, words, temperature, seed)

    def end_probability(self, text: str, method: str = "kneser-ney") -> float:
        """The chance that the sentence ends here, with a full stop or the like, or without."""
        context = self.reader.after(text).context
        with self.guard:
            model = self.methods.probability_model(method)
            ends = [word.id for word in map(self.store.find, (END, *STOPS)) if word and word.id]
            if context == (START,):
                return 1.0 if text.strip() else 0.0  # it has ended already, or not begun
            return sum(model.scores(context, sorted(ends)).values())

    def sentence_probabilities(
        self, text: str, method: str = "kneser-ney"
    ) -> Iterator[tuple[str, float | None]]:
        """Each token of `text` with its probability; None for one that the model lacks."""
        for context, token in self.reader.in_context(text):
            with self.guard:
                model, word = self.methods.probability_model(method), self.store.find(token)
                chance = model.scores(context, [word.id]).get(word.id) if word and word.id else None
            yield token, chance

    def close(self) -> None:
        if not self.guard.closed:
            with self.guard:
                self.guard.closed = True
                self.store.connection.close()
                if self._personal:
                    self._personal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    def _suggest(
        self,
        cursor: Cursor | None,
        k: int,
        name: str | None,
        allow_profanity: bool,
        explain: bool,
        factor: float,
        typos: bool,
        as_chances: bool,
    ) -> list[Suggestion]:
        if not (isinstance(k, int) and 1 <= k <= MAX_K):
            raise OptionError(f"k must be a whole number from 1 to {MAX_K:,}, not {k!r}.")
        with self.guard:
            method = self.methods.get(name, factor)
            if cursor is None:
                return []
            question = Question(cursor, *self.store.prefix_range(cursor.prefix))
            ranked, notes = self._ranker.rank(method, question, k, allow_profanity, typos)
            if as_chances and not notes:
                ranked = self._ranker.as_chances(ranked, method, question)
            suggestions = []
            spellings = spelled([word for word, _ in ranked], cursor, self.store)
            for (word, score), spelling in zip(ranked, spellings, strict=True):
                note = notes.get(word.text)
                why = self._ranker.explain(method, question, word, score, note) if explain else None
                suggestions.append(
                    Suggestion(
                        spelling,
                        score,
                        score if method.gives_probabilities and not note else None,
                        cursor.replaces,
                        why,
                        note is not None and note.slip is not None,
                    )
                )
            return suggestions
