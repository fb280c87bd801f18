import itertools
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import settings

import nextword

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

NEXTWORD = str(Path(sys.executable).with_name("nextword"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test out of the user's data folder."""
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NEXTWORD_DB", raising=False)
    return tmp_path / "home"


@pytest.fixture
def shell(tmp_path):
    """Run the installed command in a scratch folder, and check how it ends."""

    def run(*arguments, input=None, ok=True, env=None):
        result = subprocess.run(
            [NEXTWORD, *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
            timeout=120,
        )
        assert (result.returncode == 0) == ok, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture
def make_db(tmp_path):
    """Build a model of some text, or of a dict of named sources, keeping every n-gram."""
    numbers = itertools.count()

    def make(text, **options):
        folder = tmp_path / f"corpus{next(numbers)}"
        folder.mkdir()
        sources = text if isinstance(text, dict) else {"text": text}
        for name, lines in sources.items():
            content = lines if isinstance(lines, str) else "\n".join(lines)
            (folder / f"{name}.txt").write_text(content, encoding="utf-8")
        files = [folder / f"{name}.txt" for name in sources]
        return nextword.build(files, folder / "model.db", **({"min_count": 1} | options)).path

    return make


@pytest.fixture
def make_model(make_db):
    """Like `make_db`, but opened."""
    with ExitStack() as stack:
        yield lambda text, **options: stack.enter_context(nextword.Model(make_db(text, **options)))


@pytest.fixture
def tiny_batches(monkeypatch):
    """Make a small ARPA file take every path that a huge one does."""
    monkeypatch.setattr("nextword.pipeline.chunks.CHUNK_BYTES", 2000)
    monkeypatch.setattr("nextword.pipeline.batches.BATCH_ROWS", 25)
    monkeypatch.setattr("nextword.pipeline.batches.MOST_BUCKETS", 4)
    monkeypatch.setattr("nextword.pipeline.arpa.stored.BLOCK_ROWS", 200)


def rows(db, sql, *parameters):
    """Ask as any SQLite client would."""
    with closing(sqlite3.connect(f"{Path(db).resolve().as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(sql, parameters).fetchall()


def tables(db):
    names = rows(db, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: rows(db, f"SELECT * FROM {name}") for (name,) in names}


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]
