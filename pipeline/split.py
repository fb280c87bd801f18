"""Hold text out: a train file and a test file for each source."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from nextword.db.replacing import held_folder
from nextword.errors import InputError, OptionError
from nextword.pipeline.progress import Progress, silent
from nextword.pipeline.read import Corpus, Source
from nextword.pipeline.read.lines import to_lines

SIDES = ("train", "test")


@dataclass(frozen=True)
class SourceSplit:
    """How many documents of a source went to each side."""

    source: str
    train: int
    test: int


def is_held_out(document: str, share: float, seed: int) -> bool:
    """Decide by the text alone, so that no copy of a test document is left to train on."""
    # The model ignores case and spacing, so lines that differ only in those are copies too.
    key = f"{seed} {' '.join(document.casefold().split())}"
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) < share * 2**64


def split(
    corpus: Corpus,
    folder: Path,
    *,
    test: float = 0.1,
    seed: int = 0,
    replace: bool = False,
    progress: Progress = silent,
) -> list[SourceSplit]:
    """Write train/SOURCE.txt and test/SOURCE.txt in the folder, a document a line."""
    if not 0 < test < 1:
        raise OptionError(f"--test must lie between 0 and 1, as 0.1 does for a tenth; not {test}.")
    outputs = [Path(side, _file_name(source)) for side in SIDES for source in corpus.sources]
    _check_outputs(corpus, folder, outputs, replace)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Hidden, so that what a killed run leaves is never read as text.
        staging = folder / ".splitting"
        with held_folder(staging, f"Waiting for another nextword to finish writing {folder}."):
            _check_outputs(corpus, folder, outputs, replace)  # the other may have written them
            for side in SIDES:
                (staging / side).mkdir()
            counts = [_write(source, staging, test, seed, progress) for source in corpus.sources]
            _check_counts(counts, test)
            # Old files go first: an old test file beside a new train file would overlap with it.
            for output in outputs:
                (folder / output).unlink(missing_ok=True)
            for output in outputs:
                (folder / output).parent.mkdir(exist_ok=True)
                (staging / output).replace(folder / output)
    except OSError as error:
        raise OptionError(
            f"Cannot write to {folder}: {error.strerror}. Choose another folder with --output."
        ) from error
    return counts


def _file_name(source: Source) -> str:
    return f"{source.name}.txt"


def _check_outputs(corpus: Corpus, folder: Path, outputs: list[Path], replace: bool) -> None:
    targets = {folder / output for output in outputs}
    for path in (folder, *(folder / side for side in SIDES)):
        corpus.refuse_output(path)
        if path.exists() and not path.is_dir():
            raise OptionError(f"{path} is not a folder. Choose another folder with --output.")
    existing = sorted(path for side in SIDES for path in (folder / side).glob("[!.]*"))
    for path in existing:
        corpus.refuse_output(path)
        if path not in targets:
            raise OptionError(
                f"{path} is not part of this split, and would be mixed with it. "
                "Move it, or choose another folder with --output."
            )
    if existing and not replace:
        raise OptionError(f"{existing[0]} exists. Add --replace, or choose another --output.")


def _write(
    source: Source, folder: Path, share: float, seed: int, progress: Progress
) -> SourceSplit:
    def blocks() -> Iterator[bytes]:
        for block in source.blocks():
            progress(f"Splitting {source.name}", source.position, source.size)
            yield block

    counts = [0, 0]
    train, test = (folder / side / _file_name(source) for side in SIDES)
    with train.open("wb") as train_file, test.open("wb") as test_file:
        files = (train_file, test_file)
        for document in to_lines(blocks()):
            if document.strip():
                side = is_held_out(document, share, seed)
                files[side].write(f"{document}\n".encode())
                counts[side] += 1
        for file in files:
            file.flush()
            os.fsync(file.fileno())
    return SourceSplit(source.name, *counts)


def _check_counts(counts: list[SourceSplit], share: float) -> None:
    train, test = sum(count.train for count in counts), sum(count.test for count in counts)
    if not (train and test):
        raise InputError(
            f"Too little text in {', '.join(count.source for count in counts)} to split: "
            f"--test {share} leaves {train} documents to train on and {test} to test on. "
            "Give more distinct lines, or another --test."
        )
