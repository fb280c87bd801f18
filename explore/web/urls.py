"""The addresses that the plugin's pages link to."""

from typing import Any
from urllib.parse import urlencode

from nextword.explore.web.database import ModelDatabase

ROOT = "/-/nextword"


class Urls:
    def __init__(self, database: ModelDatabase) -> None:
        self._urls: Any = database.ds.urls
        self._name = database.name
        self._root = str(self._urls.path(ROOT))
        self.database = str(self._urls.database(self._name))
        self.home = f"{self._root}/home"
        self.complete = f"{self._root}/complete.json"
        self.typing, self.report = self._root, f"{self._root}/report"
        self.menu = {"Type": self.typing}
        if database.tables.has_counts:
            self.menu |= {"Charts": self.report, "Look up": self.phrase("")}
        self.menu["SQL"] = self.database

    def asset(self, name: str) -> str:
        return f"{self._root}/static/{name}"

    def phrase(self, text: str) -> str:
        return _with(f"{self._root}/phrase", {"q": text} if text else {})

    def table(self, name: str, /, **parameters: object) -> str:
        """A table, a view or a canned query."""
        return _with(str(self._urls.table(self._name, name)), parameters)


def _with(path: str, parameters: dict[str, object]) -> str:
    return f"{path}?{urlencode(parameters)}" if parameters else path
