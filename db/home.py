"""Where a user's own files live."""

import os
from pathlib import Path


def data_folder() -> Path:
    if home := os.environ.get("NEXTWORD_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("nextword", appauthor=False)


def default_model() -> Path:
    """Where `build` writes when it is given no path."""
    return Path(os.environ.get("NEXTWORD_DB") or data_folder() / "model.db")
