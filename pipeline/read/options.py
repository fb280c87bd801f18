"""What a user can say about how files are read."""

from dataclasses import dataclass

from nextword.errors import OptionError

UNITS = ("line", "paragraph")


@dataclass(frozen=True)
class ReadOptions:
    """An option left as None is worked out from each file."""

    encoding: str | None = None
    column: str | None = None
    unit: str | None = None
    match: str | None = None

    def __post_init__(self) -> None:
        if self.unit is not None and self.unit not in UNITS:
            raise OptionError(f"--unit must be {' or '.join(UNITS)}, not {self.unit!r}.")
        if self.column is not None and not self.column.strip():
            raise OptionError("--column is empty. Give the name of the column that holds the text.")
        if self.match == "":
            raise OptionError("--match is empty. Give a pattern such as '*.txt'.")
        if self.encoding is not None:
            try:
                b"a".decode(self.encoding, "replace")
            except (LookupError, ValueError):
                raise OptionError(
                    f"--encoding {self.encoding!r} is not a known text encoding. "
                    "Try utf-8, utf-16 or windows-1252."
                ) from None
