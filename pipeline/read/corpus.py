"""The user's inputs as named sources, checked as far as can be without reading them through."""

import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from nextword.errors import InputError, OptionError
from nextword.pipeline.read.finding import archive_files, folder_files, locales, usual_locale
from nextword.pipeline.read.formats import HEAD_SIZE, TABLES, Format, NotText, identify, stem
from nextword.pipeline.read.options import ReadOptions
from nextword.pipeline.read.source import Source, SourceFile
from nextword.pipeline.read.stored import StoredFile, display_name, on_disk, reading, spooled

# A folder or archive with more files than this is one source.
MOST_SOURCES = 12
STANDARD_INPUT = "stdin"

_BLANK = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*")


@dataclass
class Corpus:
    sources: list[Source] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)  # (path, reason)
    paths: list[Path] = field(default_factory=list)  # every file on disk that will be read

    @property
    def files(self) -> list[SourceFile]:
        return [file for source in self.sources for file in source.files]

    def refuse_output(self, path: Path) -> None:
        """Stop a command from writing over its own input, by whatever name."""
        # Unlike Path.exists, this leaves a path that cannot be reached for the writer to explain.
        exists = os.path.exists(path)  # noqa: PTH110
        if exists and any(path.samefile(input) for input in self.paths):
            raise OptionError(f"{path} is one of the inputs. Write to another path.")


def open_corpus(
    inputs: Sequence[str | os.PathLike[str]],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
) -> Corpus:
    """Find the text in files, folders and zip archives; "-" is standard input."""
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    names = list(dict.fromkeys(os.fspath(input) for input in inputs))
    if not names or "" in names:
        raise OptionError("Give a file or a folder of text, or - for standard input.")
    finder = _Finder(options)
    for name in names:
        finder.add(name)
    if options.match and not finder.has_searched:
        raise OptionError(
            "--match picks files inside a folder or a zip archive, and no input is one. "
            "Leave it out."
        )
    corpus = Corpus(_named(finder.groups), finder.skipped)
    if not corpus.sources:
        reasons = "".join(f" {name} is {reason}." for name, reason in corpus.skipped[:5])
        raise InputError(
            f"There is no text in {', '.join(names)}.{reasons} Give a file with some words in it."
        )
    corpus.paths = list(dict.fromkeys(f.stored.path for f in corpus.files if f.stored.path))
    _check_tables(corpus, options)
    return corpus


class _Finder:
    """Gathers the files of each source, under the path that will name it."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.groups: list[tuple[str, list[SourceFile]]] = []
        self.skipped: list[tuple[str, str]] = []
        self.has_searched = False
        self._seen: set[object] = set()

    def add(self, name: str) -> None:
        path = Path(name)
        if name == "-":
            stored = spooled(STANDARD_INPUT, sys.stdin.buffer)
        elif path.is_dir():
            files = folder_files(path, self.options.match, self._skip)
            return self._add_many(display_name(path), files)
        elif path.is_file():
            stored = on_disk(path)
        else:  # a pipe such as <(command), or nothing at all
            with reading(name), path.open("rb") as pipe:
                stored = spooled(display_name(path), pipe)
        try:
            file = self._accept(stored)
        except NotText as error:
            raise InputError(f"{stored.name} is {error.kind}, not text. {error.fix}.") from None
        if file and file.format is Format.ZIP:
            self._add_many(file.name, archive_files(stored, self.options.match, self._skip))
        elif file:
            self.groups.append((file.name, [file]))
        return None

    def _add_many(self, holder: str, found: dict[str, StoredFile]) -> None:
        self.has_searched = True
        if self.options.match and not found:
            raise InputError(
                f"No file in {holder} matches --match {self.options.match!r}. "
                "The pattern must fit a whole name or path, as '*.txt' and '*en_US*' do."
            )
        files = {}
        for inner, stored in found.items():
            try:
                if file := self._accept(stored, nested=True):
                    files[inner] = file
            except NotText as error:
                self._skip(stored.name, error.kind)
        tags = locales(list(files))
        if self.options.match is None and len({tag[:2] for tag in tags}) > 1:
            example = usual_locale(tags)
            raise OptionError(
                f"{holder} holds several languages: {', '.join(tags)}. "
                f"Choose one, as in --match '*{example}*', or mix them with --match '*'."
            )
        if len(files) > MOST_SOURCES:
            self.groups.append((holder, list(files.values())))
        else:
            self.groups += [(file.name, [file]) for file in files.values()]

    def _accept(self, stored: StoredFile, *, nested: bool = False) -> SourceFile | None:
        """Identify a file, unless it is empty or was met before."""
        key = _sameness(stored)
        if key in self._seen:
            self._skip(stored.name, "given twice")
            return None
        head = stored.head(HEAD_SIZE)
        format, encoding = identify(stored.name, head, self.options.encoding)
        if nested and format is Format.ZIP:
            # It often lies beside its own unpacked copy, which would then count twice.
            raise NotText("a zip archive, which is read only as an input of its own")
        self._seen.add(key)
        if len(head) < HEAD_SIZE and _BLANK.fullmatch(head):
            self._skip(stored.name, "empty")
            return None
        return SourceFile(stored, format, self.options, encoding)

    def _skip(self, name: str, reason: str) -> None:
        self.skipped.append((name, reason))


def _sameness(stored: StoredFile) -> object:
    """A key that every name of one file shares, hard links too."""
    if stored.path is None or stored.member_size is not None:
        return stored.identity or stored
    status = stored.path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else stored.identity


def _named(groups: list[tuple[str, list[SourceFile]]]) -> list[Source]:
    """Tell equal names apart by their folders, or else by number. Each can name a file."""
    paths = [PurePath(display_name(os.path.abspath(path))) for path, _ in groups]  # noqa: PTH100
    names = [stem(path.name) for path in paths]
    uses = Counter(name.casefold() for name in names)
    uses_in_folder = Counter(
        (name.casefold(), path.parent.name) for name, path in zip(names, paths, strict=True)
    )
    sources: dict[str, Source] = {}
    for name, path, (_, files) in zip(names, paths, groups, strict=True):
        if uses[name.casefold()] > uses_in_folder[name.casefold(), path.parent.name]:
            name = f"{stem(path.parent.name)}-{name}"
        unique, number = name, 1
        while unique.casefold() in sources:
            number += 1
            unique = f"{name}-{number}"
        sources[unique.casefold()] = Source(unique, files)
    return list(sources.values())


def _check_tables(corpus: Corpus, options: ReadOptions) -> None:
    files = corpus.files
    if options.column and not any(file.format in TABLES for file in files):
        # Then the table is one whose name does not say so: a pipe, or a spreadsheet's .txt.
        for file in files:
            is_json = file.stored.head(64).strip(b"\xef\xbb\xbf\xfe\xff\0\r\n\t [")[:1] == b"{"
            file.format = Format.JSON if is_json else Format.CSV
    for file in files:
        if file.format in TABLES:
            file.choose_column()
    if all(file.format in TABLES and file.column is None for file in files):
        raise InputError(f"{files[0].name} has no rows. Give a table with some text in it.")
