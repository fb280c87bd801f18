"""The model as Python users meet it."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from nextword.db.personal.file import default_path
from nextword.db.predictor import Predictor
from nextword.errors import OptionError
from nextword.pipeline.locate import locate_model

if TYPE_CHECKING:
    from nextword.db.personal.words import Forgotten, Learned, PersonalWords


class Model(Predictor):
    """An open model. Without a path, the one that the command line would use.

    With `personal`, it mixes in the user's own words, and can learn more.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, personal: bool = False
    ) -> None:
        self._personal_file = default_path() if personal else None
        super().__init__(locate_model(path), self._personal_file)

    @cached_property
    def personal(self) -> "PersonalWords":
        """The user's own words, to list or clear."""
        from nextword.db.personal.words import PersonalWords

        if self._personal_file is None:
            raise OptionError("This model has no personal words. Open it with personal=True.")
        return PersonalWords(self.store.language, self._personal_file)

    def learn(self, text: str) -> "Learned":
        """Count the words of `text`. The next query sees them."""
        return self.personal.learn(text)

    def learn_files(
        self,
        inputs: Sequence[str | os.PathLike[str]],
        *,
        encoding: str | None = None,
        column: str | None = None,
        unit: str | None = None,
        match: str | None = None,
    ) -> "list[Learned]":
        """Learn files, folders or archives. A file's counts replace its earlier ones."""
        from nextword.pipeline.read import ReadOptions, open_corpus

        personal = self.personal
        files = open_corpus(inputs, ReadOptions(encoding, column, unit, match)).files
        return [personal.learn_documents(file.documents(), file.identity) for file in files]

    def forget(self, *words: str) -> "Forgotten":
        """Erase these words from the personal file."""
        return self.personal.forget(*words)

    def block(self, *words: str) -> None:
        """Never suggest these words."""
        self.personal.block(*words)

    def allow(self, *words: str) -> None:
        """Suggest these words, although they were blocked or are profane."""
        self.personal.allow(*words)
