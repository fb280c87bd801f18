import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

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
