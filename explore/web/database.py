"""One version of a model file, as Datasette's database and as a predictor."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from datasette.database import Database

from nextword.db.format import check_model, connect
from nextword.explore.contexts import context_text
from nextword.explore.tables import Tables
from nextword.explore.web.descriptions import database_metadata
from nextword.model import Model

T = TypeVar("T")


class ModelDatabase(Database):  # type: ignore[misc]
    """Datasette would connect by name whenever a thread first needs to, and after a rebuild that
    name is another file. So every connection is opened here, at once."""

    def __init__(self, datasette: Any, path: Path, *, personal: bool = False) -> None:
        shown = str(path).encode("utf-8", "replace").decode()  # Datasette stores it as text
        super().__init__(datasette, shown, is_mutable=False)
        threads = max(datasette.setting("num_sql_threads"), 1)
        while True:
            check_model(path)
            before = _version(path)
            with ExitStack() as opened:
                self.model = opened.enter_context(Model(path, personal=personal))
                own, *self._unused = [
                    opened.enter_context(closing(connect(path))) for _ in range(threads + 1)
                ]
                if _version(path) == before:
                    self._opened = opened.pop_all()
                    break
        self.tables = Tables(own, path)
        self._reader = self._opened.enter_context(ThreadPoolExecutor(1))
        self.context_text = lru_cache(4096)(partial(context_text, self.tables))

        names = own.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        self.row_counts: dict[str, int] = {
            name: own.execute(f"SELECT count(*) FROM [{name}]").fetchone()[0] for (name,) in names
        }
        self.metadata = database_metadata(self.row_counts)
        *_, self.file_size = before

    def register(self, name: str, route: str) -> None:
        """Take this name, in place of any database that has it."""
        self.name, self.route = name, route
        self.ds.databases[name] = self
        # Without this Datasette hashes the file, and counts a table's rows for each page of it.
        inspected = {
            "hash": None,
            "size": self.file_size,
            "tables": {table: {"count": count} for table, count in self.row_counts.items()},
        }
        self.ds.inspect_data = {**(self.ds.inspect_data or {}), name: inspected}

    def connect(self, write: bool = False) -> sqlite3.Connection:
        if write:
            raise sqlite3.OperationalError("A nextword model can only be read.")
        return self._unused.pop()

    async def read(self, function: Callable[..., T], *arguments: object) -> T:
        """Call what uses `tables` on their one thread, so that typing does not wait for it."""
        return await asyncio.wrap_future(self._reader.submit(function, *arguments))

    def close(self) -> None:
        self._opened.close()


def served(datasette: Any) -> ModelDatabase | None:
    return next((db for db in datasette.databases.values() if isinstance(db, ModelDatabase)), None)


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size
