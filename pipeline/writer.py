"""Filling a draft from two threads.

SQLite lets only one thread write to a file, and leaves an eighth of each page empty as keyed rows
arrive. So most tables grow in files of their own, and are then copied in, which fills their pages.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager

import apsw
import pyarrow as pa

from nextword.db.draft import Draft
from nextword.pipeline.arrays import Ints
from nextword.pipeline.insert import insert, insert_packed
from nextword.pipeline.workers import threads

_MOST_WAITING = 8
_STAGING_PAGE = 16384  # larger pages split less often


class Writer:
    """Takes contexts and n-grams in key order until `end_ngrams`. `rest` takes all else."""

    def __init__(self, draft: Draft, stack: ExitStack) -> None:
        self._model = stack.enter_context(draft.create())
        self._ngram_file, self._rest_file = (Draft(draft.folder, n) for n in ("ngrams", "rest"))
        self._ngrams = stack.enter_context(self._ngram_file.create(_STAGING_PAGE))
        self.rest = stack.enter_context(self._rest_file.create(_STAGING_PAGE))
        self._thread = stack.enter_context(threads(1))
        self._waiting: deque[Future[None]] = deque()

    def add_contexts(self, table: str, columns: Ints) -> None:
        insert(self._model, table, columns)

    def add_ngrams(self, table: str, columns: Ints) -> None:
        self._waiting.append(self._thread.submit(insert_packed, self._ngrams, table, columns))
        self._wait(_MOST_WAITING)

    def end_ngrams(self, words: Sequence[pa.Array]) -> None:
        """The second thread goes on to copy them in, and to fill the table `word`."""
        self._model.execute("UPDATE context SET parent = NULL, word = NULL WHERE id = 0")
        self._waiting.append(self._thread.submit(self._copy_in, self._ngram_file, self._ngrams))
        self._waiting.append(self._thread.submit(insert, self._model, "word", words))

    def finish(self) -> None:
        self._wait(0)
        self._copy_in(self._rest_file, self.rest)

    def _copy_in(self, file: Draft, connection: apsw.Connection) -> None:
        names = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        connection.execute("COMMIT; BEGIN")
        self._model.execute("COMMIT; ATTACH ? AS staged; BEGIN", (file.uri,))
        for (name,) in names:
            self._model.execute(f"INSERT INTO main.{name!s} SELECT * FROM staged.{name!s}")
        self._model.execute("COMMIT; DETACH staged; BEGIN")

    def _wait(self, left: int) -> None:
        while len(self._waiting) > left:
            self._waiting.popleft().result()


@contextmanager
def model_writer(draft: Draft) -> Iterator[Writer]:
    with ExitStack() as stack:
        writer = Writer(draft, stack)
        yield writer
        writer.finish()
