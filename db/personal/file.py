"""Opening the personal file: where it is, who may read it, and its format versions.

It keeps a rollback journal, not a write-ahead log, whose readers would have to create files.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from nextword.db.home import data_folder
from nextword.errors import PersonalError

APPLICATION_ID = 0x4E585750  # "NXWP"
_FOLDER = Path(__file__).with_name("migrations")
# A file's format version is how many of these it has had. Only ever add to the end.
MIGRATIONS = [_FOLDER / "1_create.sql"]
WAIT_SECONDS = 120


def default_path() -> Path:
    # A folder of its own can be closed to others, whatever else the data folder is used for.
    return data_folder().absolute() / "personal" / "personal.db"


def connect(path: Path) -> sqlite3.Connection:
    """Even a reader may write, for SQLite must undo the half-done commit of a killed writer."""
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode=rw",
        uri=True,
        timeout=WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for a file that has no tables yet."""
    application, version, changes = (
        connection.execute(f"PRAGMA {name}").fetchall()[0][0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if application != APPLICATION_ID and (application or version or changes):
        raise PersonalError(f"{path} is not a file of personal words. Move it elsewhere.")
    if version > len(MIGRATIONS):
        raise PersonalError(
            f"{path} has format version {version}, and this nextword reads up to version "
            f"{len(MIGRATIONS)}. Upgrade nextword, or predict with --no-personal."
        )
    return int(version)


def readable(connection: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """The file itself, or an upgraded copy in memory if its format is older."""
    if version_of(connection, path) == len(MIGRATIONS):
        return connection
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    connection.backup(copy)
    _migrate(copy)
    return copy


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One unchanging state of the file. A missing file reads as an empty one."""
    with (
        explained(path),
        closing(connect(path) if path.exists() else sqlite3.connect(":memory:")) as file,
    ):
        file.execute("BEGIN")
        with closing(readable(file, path)) as connection:
            yield connection


@contextmanager
def writing(path: Path, *, erase: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction. With `erase`, no trace of what it deleted stays in the file."""
    with explained(path):
        _create_private(path)
        with closing(connect(path)) as connection:
            # Without spilling, readers are kept out only while the commit itself is written.
            for pragma in ("secure_delete = ON", "temp_store = MEMORY", "cache_spill = OFF"):
                connection.execute(f"PRAGMA {pragma}").fetchall()
            connection.execute("BEGIN IMMEDIATE")
            if version_of(connection, path) < len(MIGRATIONS):
                _migrate(connection)
            yield connection
            connection.execute("COMMIT")
            if erase:
                # secure_delete misses the stale copies that are left when rows move between pages.
                connection.execute("VACUUM")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise trouble(path, error) from error


def trouble(path: Path, error: BaseException) -> PersonalError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        fix = "It is damaged: restore it from a backup, or delete it to start again."
    elif code == sqlite3.SQLITE_BUSY:
        fix = "Another program is holding it: close that, and try again."
    else:
        fix = "Check that it is yours to read and write, and that the disk has room."
    cause = getattr(error, "strerror", None) or error
    return PersonalError(f"Cannot use your personal words in {path}: {cause}. {fix}")


def _create_private(path: Path) -> None:
    """SQLite gives a journal the permissions of its database."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Only a new file is opened: closing any other would drop this process's locks on it.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    for shared in (path.parent, path):
        if (mode := shared.stat().st_mode) & 0o077:
            shared.chmod(mode & 0o700)


def _migrate(connection: sqlite3.Connection) -> None:
    from sqlite_utils import Database, Migrations

    migrations = Migrations("personal")
    for file in MIGRATIONS:

        @migrations(name=file.stem)
        def run(database: Database, file: Path = file) -> None:
            database.executescript(file.read_text(encoding="utf-8"))

    migrations.apply(Database(connection, execute_plugins=False))
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
