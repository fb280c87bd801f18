"""Text in, suggestions out."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from types import TracebackType
from typing import Self

from nextword.db.classic import DEFAULT_FACTOR
from nextword.db.explain import explanation
from nextword.db.format import damaged
from nextword.db.method import Method, Question, Ranked
from nextword.db.methods import Methods
from nextword.db.store import Store
from nextword.db.suggestion import Suggestion
from nextword.errors import ModelError, OptionError
from nextword.text.casing import spell
from nextword.text.cursor import Cursor, CursorReader
from nextword.text.tokens import END, START, STOPS, keeps_typed_marks, match_key

MAX_K = 1000


class _Guard:
    """Lets one thread at a time use a store, and words SQLite's complaints for users."""

    def __init__(self, store: Store) -> None:
        self._path = store.path
        self._lock = threading.RLock()
        self.closed = False

    def __enter__(self) -> None:
        self._lock.acquire()
        if self.closed:
            self._lock.release()
            raise ModelError(f"{self._path} has been closed. Open a new Model.")

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._lock.release()
        if kind is sqlite3.DatabaseError:
            raise damaged(self._path, error) from error


class Predictor:
    """An open model. Threads may share it, and it answers from one version of its file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.store = Store(path)
        self.path = self.store.path
        self.reader = CursorReader(self.store.language, self.store.order - 1)
        self.guard = _Guard(self.store)
        self.methods = Methods(self.store)

    def predict(
        self,
        text: str,
        k: int = 5,
        method: str | None = None,
        *,
        allow_profanity: bool = False,
        explain: bool = False,
        factor: float = DEFAULT_FACTOR,
    ) -> list[Suggestion]:
        """The `k` likeliest words after `text`, whose last word is finished."""
        return self._suggest(self.reader.after(text), k, method, allow_profanity, explain, factor)

    def complete(
        self,
        text: str,
        k: int = 5,
        method: str | None = None,
        *,
        allow_profanity: bool = False,
        explain: bool = False,
        factor: float = DEFAULT_FACTOR,
    ) -> list[Suggestion]:
        """The `k` likeliest words for the one being typed; after a space, for the next one."""
        return self._suggest(self.reader.within(text), k, method, allow_profanity, explain, factor)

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
        for sentence in self.reader.tokenizer.sentences(text):
            for place, token in enumerate(sentence[1:], 1):
                context = tuple(sentence[max(place - self.store.order + 1, 0) : place])
                with self.guard:
                    model, word = self.methods.probability_model(method), self.store.find(token)
                    chance = (
                        model.scores(context, [word.id]).get(word.id) if word and word.id else None
                    )
                yield token, chance

    def close(self) -> None:
        if not self.guard.closed:
            with self.guard:
                self.guard.closed = True
                self.store.connection.close()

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
    ) -> list[Suggestion]:
        if not (isinstance(k, int) and 1 <= k <= MAX_K):
            raise OptionError(f"k must be a whole number from 1 to {MAX_K:,}, not {k!r}.")
        with self.guard:
            method = self.methods.get(name, factor)
            if cursor is None:
                return []
            question = Question(cursor, *self.store.prefix_range(cursor.prefix))
            starts = cursor.starts_sentence
            return [
                Suggestion(
                    spell(word.spelling, cursor.prefix, starts_sentence=starts),
                    score,
                    score if method.gives_probabilities else None,
                    cursor.replaces,
                    explanation(method, question, word) if explain else None,
                )
                for word, score in _offered(method, question, k, allow_profanity)
            ]


def _offered(method: Method, question: Question, k: int, allow_profanity: bool) -> Ranked:
    """The best `k` words that may be suggested. It reads deeper while too many are hidden."""
    typed = question.cursor.prefix
    has_marks = match_key(typed) != typed.casefold()
    depth = k
    while True:
        ranked = method.rank(question, depth)
        offered = [
            pair
            for pair in ranked
            if (allow_profanity or not pair[0].profane)
            and (not has_marks or keeps_typed_marks(pair[0].text, typed))
        ]
        if len(offered) >= k or len(ranked) < depth:
            return offered[:k]
        depth *= 4
