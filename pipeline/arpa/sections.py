r"""The layout of an ARPA file: any text, `\data\`, a header, the sections, and `\end\`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from nextword.errors import InputError
from nextword.pipeline.chunks import chunks
from nextword.pipeline.read import Source

# A mark stands alone on its line. Searching for the line's start too would be far slower.
_MARK = re.compile(rb"\\(?:(data|end)\\|([1-9]\d{0,2})-grams:)[ \t]*\n", re.IGNORECASE)
_COUNT = re.compile(rb"\s*ngram\s+([1-9]\d{0,2})\s*=\s*(\d{1,18})\s*", re.IGNORECASE)
# IRSTLM's own formats look the same, but their numbers mean something else.
_IRSTLM = re.compile(rb"\s*[iq]ARPA\s")
_COPY_AGAIN = "Correct it, or copy the file again"
_MOST_SHOWN = 60


class Piece(NamedTuple):
    """Whole lines from the section of `n`-grams."""

    file: str
    n: int
    first_line: int
    text: bytes


def malformed(file: str, line: int, cause: str, fix: str = _COPY_AGAIN) -> InputError:
    return InputError(f"{file}, line {line}: {cause}. {fix}.")


def quoted(text: str) -> str:
    """A file's text for a message: short, and with its control characters escaped."""
    return repr(text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…")


class ArpaFile:
    """Reads the header at once. `pieces` then gives the rest, starting with the 1-grams."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = source.files[0].name
        self._promised: dict[int, tuple[int, int]] = {}  # by n: the count, and its line
        self._parts = self._marked_parts()
        for mark, line, text in self._parts:
            if mark == b"1" and self._promised:
                self._parts = chain([(mark, line, text)], self._parts)
                break
            if mark != b"data":
                wanted = r"\1-grams:" if self._promised else "a count such as `ngram 1=500`"
                raise malformed(self.name, line - 1, f"{wanted} must come first")
            self._read_counts(line, text)
        self.order = max(self._promised)

    def pieces(self) -> Iterator[Piece]:
        last = 1
        for mark, line, text in self._parts:
            n = int(mark) if mark.isdigit() else 0
            if n not in self._promised:
                raise malformed(self.name, line - 1, "the header does not list this section")
            if n == 1 and last > 1:
                raise malformed(self.name, line - 1, "the 1-grams must all come first")
            last = n
            yield Piece(self.name, n, line, text)

    def check_counts(self, found: Counter[int]) -> None:
        for n, (count, line) in self._promised.items():
            if found[n] != count:
                raise malformed(
                    self.name,
                    line,
                    f"the header counts {count:,} {n}-grams, but the file has {found[n]:,}",
                    f"If it was edited, write `ngram {n}={found[n]}` there; if not, copy it again",
                )

    def _read_counts(self, first_line: int, text: bytes) -> None:
        for number, line in enumerate(text.split(b"\n"), first_line):
            if count := _COUNT.fullmatch(line):
                self._promised[int(count[1])] = int(count[2]), number
            elif line.strip():
                cause = f"{quoted(line.decode())} is not a count such as `ngram 1=500`"
                raise malformed(self.name, number, cause)

    def _marked_parts(self) -> Iterator[tuple[bytes, int, bytes]]:
        r"""The text from `\data\` to `\end\` in parts, each with its mark and first line."""
        mark, line = b"", 1
        for text, following in pairwise(chain(chunks(self.source.blocks()), [b""])):
            if line == 1 and _IRSTLM.match(text):
                raise InputError(
                    f"{self.name} is in one of IRSTLM's own formats. "
                    "Convert it to ARPA with `compile-lm --text=yes`."
                )
            start = 0
            for name, begin, end in _marks(text):
                if mark == b"end" or not (mark or name == b"data"):
                    continue
                if mark:
                    yield mark, line, text[start:begin]
                if name == b"end" and mark == b"data":
                    raise InputError(f"{self.name} has no n-grams. Import another file.")
                mark, line, start = name, line + text.count(b"\n", start, end), end
            lines = text.count(b"\n", start)
            if mark not in (b"", b"end"):
                if not following:
                    cause = r"the file is cut off here, before its \end\ mark"
                    raise malformed(self.name, line + lines - 1, cause, "Download or copy it again")
                yield mark, line, text[start:]
            line += lines
        if not mark:
            raise InputError(
                rf"{self.name} is not an ARPA file: none of its lines is \data\. "
                "To make a model from text, run `nextword build`."
            )


def _marks(text: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each mark's name, and where its line starts and ends."""
    for found in _MARK.finditer(text):
        begin = text.rfind(b"\n", 0, found.start()) + 1
        if not text[begin : found.start()].strip():
            yield (found[1] or found[2]).lower(), begin, found.end()
