"""Pages from the templates, which escape everything that they are given."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from nextword.explore.listing import Listing, Rounded

# The columns whose cells can be looked up as phrases.
_PHRASES = ("ngram", "word", "token", "placeholder")
_HEADINGS = {"ngram": "n-gram", "cover_50": "to cover 50%", "cover_90": "to cover 90%"}


def render(template: str, **values: object) -> str:
    page = _environment().get_template(template).render(values)
    return page.encode("utf-8", "replace").decode()  # a file's name need not be Unicode


@cache
def asset(name: str) -> str:
    folder = (
        files("plotly") / "package_data"
        if name == "plotly.min.js"
        else files(__package__) / "static"
    )
    return (folder / name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("nextword.explore"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"asset": asset, "phrase_columns": _PHRASES}
    environment.filters |= {
        "cell": _cell,
        "heading": _heading,
        "kind": lambda block: type(block).__name__,
        "shown_columns": _shown_columns,
    }
    return environment


def _cell(value: object) -> str:
    if isinstance(value, Rounded):
        return f"{value:,.{value.places}f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def _heading(column: str) -> str:
    return _HEADINGS.get(column) or column.replace("_percent", " %").replace("_", " ")


def _shown_columns(listing: Listing) -> list[tuple[int, str, bool]]:
    """Each column's place and name, and whether it holds numbers.

    A source that is the same in every row is named by the tab or the title above.
    """
    return [
        (place, name, any(isinstance(row[place], int | float) for row in listing.rows))
        for place, name in enumerate(listing.columns)
        if name != "source" or len({row[place] for row in listing.rows}) > 1
    ]
