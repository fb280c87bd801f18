"""Which model answers when none is named."""

import os
from collections.abc import Callable
from pathlib import Path

from nextword.db.format import FORMAT_VERSION
from nextword.db.home import data_folder, default_model
from nextword.errors import ModelError


def locate_model(
    path: str | os.PathLike[str] | None, announce: Callable[[str], None] = lambda message: None
) -> Path:
    """`path`, else NEXTWORD_DB, else the default model, else the starter, built if need be."""
    if path is not None:
        return Path(path)
    own = default_model()
    if os.environ.get("NEXTWORD_DB") or os.path.lexists(own):
        return own
    starter = data_folder() / f"starter-{FORMAT_VERSION}.db"
    if not starter.exists():
        from nextword.pipeline.starter import build_starter

        announce(
            "Building the starter model from chat messages. This happens once.\n"
            "For a model of your own text, run: nextword build FILE..."
        )
        try:
            build_starter(starter)
        except ModelError as error:
            raise ModelError(f"{error} NEXTWORD_HOME chooses the data folder.") from error
    return starter
