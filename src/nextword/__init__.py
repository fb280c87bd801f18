"""A next-word predictor: n-grams in SQLite, predictions in SQL."""

from importlib import import_module
from typing import TYPE_CHECKING

from nextword.db.suggestion import Suggestion
from nextword.errors import InputError, ModelError, NextwordError, OptionError, PersonalError
from nextword.model import Model

__all__ = [
    "InputError",
    "Model",
    "ModelError",
    "NextwordError",
    "OptionError",
    "PersonalError",
    "Suggestion",
    "build",
    "evaluate",
    "export",
    "import_arpa",
    "tune",
]

# These need NumPy, which takes longer to import than a prediction's whole process runs.
_ON_DEMAND = {
    "build": "nextword.pipeline.build",
    "evaluate": "nextword.explore.evaluate",
    "export": "nextword.pipeline.arpa.exporting",
    "import_arpa": "nextword.pipeline.arpa.importing",
    "tune": "nextword.explore.tune",
}

if TYPE_CHECKING:
    from nextword.explore.evaluate import evaluate
    from nextword.explore.tune import tune
    from nextword.pipeline.arpa.exporting import export
    from nextword.pipeline.arpa.importing import import_arpa
    from nextword.pipeline.build import build
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module 'nextword' has no attribute {name!r}")
        return getattr(import_module(_ON_DEMAND[name]), name)
