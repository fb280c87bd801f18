"""What a build can be asked for, checked before any work starts."""

import re
from dataclasses import dataclass
from pathlib import Path

from nextword.db.format import MAX_ORDER
from nextword.errors import OptionError

MEGABYTE = 10**6
LEAST_MEMORY = 200 * MEGABYTE
LEAST_SIZE = MEGABYTE // 2
_BYTES_PER_WORD = 140
_BYTES_PER_CORPUS_WORD = 12
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


@dataclass(frozen=True)
class BuildOptions:
    order: int = 5
    min_count: int = 2
    language: str = "en"
    blend: bool = True
    sample: float | None = None
    sample_lines: int | None = None
    seed: int = 0
    vocab: int | None = None
    coverage: float | None = None
    max_size: int | None = None
    memory: int = 2000 * MEGABYTE
    keep_text: bool = False
    scheduler: str | None = None
    scratch: Path | None = None
    only_words: frozenset[str] | None = None
    """If given, every other word is counted as UNKNOWN."""

    def __post_init__(self) -> None:
        if not isinstance(self.order, int) or not 1 <= self.order <= MAX_ORDER:
            raise OptionError(f"--order must be from 1 to {MAX_ORDER}, not {self.order}.")
        for name in ("min_count", "sample_lines", "vocab"):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or not 1 <= value <= 10**18):
                flag = name.replace("_", "-")
                raise OptionError(f"--{flag} must be a whole number, from 1 to 10^18, not {value}.")
        for name in ("sample", "coverage"):
            value = getattr(self, name)
            if value is not None and not 0 < value <= 1:
                raise OptionError(
                    f"--{name} must be above 0 and at most 1, such as 0.9 for 90%, not {value}."
                )
        if self.sample is not None and self.sample_lines is not None:
            raise OptionError("Give --sample or --sample-lines, not both.")
        if self.memory < LEAST_MEMORY:
            raise OptionError(f"--memory must be {show_size(LEAST_MEMORY)} or more.")
        if self.max_size is not None and self.max_size < LEAST_SIZE:
            raise OptionError(f"--max-size must be {show_size(LEAST_SIZE)} or more.")
        if self.max_size is not None and self.keep_text:
            raise OptionError("Give --max-size or --keep-text, not both: text cannot be pruned.")
        if self.scheduler is not None and self.scratch is None:
            raise OptionError("--scheduler needs --scratch, a folder that all workers share.")

    def most_words(self, corpus_words: int) -> int | None:
        """The largest vocabulary: within --max-size, what the n-grams leave, or a sixth of it."""
        if self.max_size is None:
            return self.vocab
        room = max(self.max_size // 6, self.max_size - corpus_words * _BYTES_PER_CORPUS_WORD)
        return min(room // _BYTES_PER_WORD, self.vocab or room)


def parse_size(size: int | str, flag: str) -> int:
    """The bytes in a size such as 20MB, 1.5GB or 64MiB."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if not match:
        raise OptionError(f"{flag} must be a size such as 20MB or 2GB, not {size!r}.")
    unit = 1024 ** list(_UNITS).index(match[2]) if match[3] else _UNITS[match[2] or ""]
    return int(float(match[1]) * unit)


def show_size(size: float) -> str:
    """A size that `parse_size` reads, rounded up."""
    prefix, unit = next((p, u) for p, u in reversed(_UNITS.items()) if size >= u or u == 1)
    return f"{-(-size * 10 // unit) / 10:g}{prefix.upper()}B"
