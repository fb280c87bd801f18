"""Tables that grow in a file of their own, and are copied into the model at the end.

SQLite leaves an eighth of each page empty as keyed rows arrive, but fills the pages of a copy.
And it lets only one thread write to a file, so a second file allows a second writer.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import apsw

from nextword.db.draft import Draft
from nextword.pipeline.arrays import Ints
from nextword.pipeline.insert import insert_packed

_MOST_WAITING = 16


@contextmanager
def staging(
    model: apsw.Connection, folder: Path, tables: Sequence[str]
) -> Iterator[apsw.Connection]:
    """Lend a connection in which to fill `tables`. They must be empty in `model`."""
    side = Draft(folder, f"staged-{tables[0]}")
    with side.create() as connection:
        yield connection
    model.execute("COMMIT; ATTACH ? AS staged; BEGIN", (side.uri,))
    for table in tables:
        model.execute(f"INSERT INTO main.{table} SELECT * FROM staged.{table}")
    model.execute("COMMIT; DETACH staged; BEGIN")
    side.path.unlink()


class BackgroundWriter:
    """Inserts integer rows on a thread of its own, in the order given."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()

    def insert(self, table: str, columns: Ints) -> None:
        self._waiting.append(self._thread.submit(insert_packed, self._connection, table, columns))
        self._wait(_MOST_WAITING)

    def __enter__(self) -> "BackgroundWriter":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            if failure is None:
                self._wait(0)
        finally:
            self._thread.shutdown(cancel_futures=True)

    def _wait(self, left: int) -> None:
        while len(self._waiting) > left:
            self._waiting.popleft().result()
