"""The model as Python users meet it."""

import os

from nextword.db.predictor import Predictor
from nextword.pipeline.locate import locate_model


class Model(Predictor):
    """An open model. Without a path, the one that the command line would use."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        super().__init__(locate_model(path))
