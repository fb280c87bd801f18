"""A statistic as rows, ready for the shell, the report or the web."""

from collections.abc import Sequence
from typing import NamedTuple, Self


class Listing(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""
    """What the rows leave out, if a reader could miss it."""


class Rounded(float):
    """A number that prints all of its decimal places, so that a column lines up."""

    places: int

    def __new__(cls, value: float, places: int) -> Self:
        number = super().__new__(cls, round(value, places))
        number.places = places
        return number

    def __str__(self) -> str:
        return f"{self:.{self.places}f}"


def percent(part: float, whole: float, places: int = 1) -> Rounded:
    return Rounded(100 * part / whole if whole else 0, places)


def ngram_name(n: int) -> str:
    return "words" if n == 1 else f"{n}-grams"
