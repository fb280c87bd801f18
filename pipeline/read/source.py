"""A source is a named body of text: one file, many files, or text in memory."""

from collections.abc import Iterable, Iterator, Sequence

from nextword.pipeline.read.decoding import utf8_blocks
from nextword.pipeline.read.formats import TABLES, Format
from nextword.pipeline.read.lines import as_paragraphs, to_blocks, to_lines, with_line_feeds
from nextword.pipeline.read.options import ReadOptions
from nextword.pipeline.read.stored import StoredFile
from nextword.pipeline.read.tables import (
    Record,
    cells,
    choose_column,
    json_records,
    parquet_records,
)


class SourceFile:
    """One file of a source, or one member of an archive."""

    def __init__(
        self, stored: StoredFile, format: Format, options: ReadOptions, encoding: str | None
    ) -> None:
        self.name = stored.name
        # The resolved path, followed in an archive by "/" and the member. None for a pipe.
        self.identity = stored.identity
        self.stored = stored
        self.format = format
        self.encoding: str | None = None  # known once the file is read
        self.column: str | None = None  # of a table, the one that is read
        self._options = options
        self._known_encoding = encoding

    def blocks(self) -> Iterator[bytes]:
        if self.format in TABLES:
            return to_blocks(cells(self._records, self.column) if self.column else ())
        if self.format is Format.TEXT:
            by_paragraph = self._options.unit == "paragraph"
            return as_paragraphs(self._text()) if by_paragraph else self._text()
        from nextword.pipeline.read.markup import html_prose, markdown_prose

        prose = html_prose if self.format is Format.HTML else markdown_prose
        return to_blocks(prose(b"".join(self._text()).decode(), self._options.unit == "line"))

    def documents(self) -> Iterator[str]:
        return to_lines(self.blocks())

    def choose_column(self) -> None:
        self.column = choose_column(self.name, self._records, self._options.column)

    def _records(self, column: str | None) -> Iterator[Record]:
        if self.format is Format.PARQUET:
            self.encoding = "utf-8"
            return parquet_records(self.stored, column)
        if self.format is Format.JSON:
            return json_records(self.name, self._lines)
        from nextword.pipeline.read.delimited import delimited_records

        return delimited_records(self.name, self._lines, self._options.column, column)

    def _lines(self) -> Iterator[str]:
        return to_lines(self._text())

    def _text(self) -> Iterator[bytes]:
        def announce(encoding: str) -> None:
            self.encoding = encoding

        return with_line_feeds(utf8_blocks(self.stored, self._known_encoding, announce))


class Source:
    def __init__(self, name: str, files: Sequence[SourceFile]) -> None:
        self.name = name
        self.files = list(files)
        piped = any(file.identity is None for file in files)
        self.size = None if piped else sum(file.stored.size for file in files)
        self.position = 0

    @property
    def encodings(self) -> dict[str, str]:
        """The encoding of each file that has been read."""
        return {file.name: file.encoding for file in self.files if file.encoding}

    def blocks(self) -> Iterator[bytes]:
        """Give valid UTF-8 in which every document, even an empty one, ends with a line feed.

        A block holds up to about a megabyte, and may end between any two characters.
        """
        self.position = finished = 0
        for file in self.files:
            for block in file.blocks():
                self.position = max(self.position, finished + file.stored.position)
                yield block
            self.position = finished = finished + file.stored.size

    def documents(self) -> Iterator[str]:
        return to_lines(self.blocks())


class _TextSource(Source):
    def __init__(self, name: str, documents: Iterable[str]) -> None:
        super().__init__(name, [])
        self._blocks = list(to_blocks(text.removeprefix("\ufeff") for text in documents))
        self.size = sum(map(len, self._blocks))

    def blocks(self) -> Iterator[bytes]:
        self.position = 0
        for block in self._blocks:
            self.position += len(block)
            yield block


def text_source(name: str, documents: Iterable[str]) -> Source:
    """Make a source, without files, of text that is already in memory."""
    return _TextSource(name, documents)
