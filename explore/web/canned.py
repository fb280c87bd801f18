"""The canned queries. Each file in `queries` starts with its title and description."""

from functools import cache
from importlib.resources import files

from nextword.explore.web.descriptions import prose

_WITHOUT_COUNTS = ("followers",)
_ALL = ("predict", "followers", "top", "coverage", "search")


def canned_queries(has_counts: bool) -> dict[str, dict[str, str]]:
    return {name: _query(name) for name in (_ALL if has_counts else _WITHOUT_COUNTS)}


@cache
def _query(name: str) -> dict[str, str]:
    text = (files(__package__) / "queries" / f"{name}.sql").read_text(encoding="utf-8")
    comment, sql = text.split("\n\n", 1)
    title, description = comment.split("\n", 1)
    return {"title": prose(title), "description": prose(description), "sql": sql.strip()}
