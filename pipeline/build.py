"""Text to a model file."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nextword.db.draft import drafting
from nextword.db.home import default_model
from nextword.pipeline.assemble import write_model
from nextword.pipeline.options import BuildOptions, parse_size
from nextword.pipeline.progress import Progress, silent
from nextword.pipeline.read import Corpus, ReadOptions, open_corpus
from nextword.text.wordlists import language_code

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class BuildSummary:
    path: Path
    sources: int
    lines: int
    words: int
    vocabulary: int
    ngrams: int
    bytes: int
    seconds: float


def build(
    inputs: StrPath | Sequence[StrPath] | Corpus,
    db: StrPath | None = None,
    *,
    order: int = 5,
    min_count: int = 2,
    language: str = "en",
    replace: bool = False,
    blend: bool = True,
    sample: float | None = None,
    sample_lines: int | None = None,
    seed: int = 0,
    vocab: int | None = None,
    coverage: float | None = None,
    max_size: int | str | None = None,
    memory: int | str = "2GB",
    keep_text: bool = False,
    encoding: str | None = None,
    column: str | None = None,
    unit: str | None = None,
    match: str | None = None,
    scheduler: str | None = None,
    scratch: StrPath | None = None,
    progress: Progress = silent,
) -> BuildSummary:
    """Build a model from files of text. The options are those of `nextword build`."""
    started = time.perf_counter()
    options = BuildOptions(
        order=order,
        min_count=min_count,
        language=language_code(language),
        blend=blend,
        sample=sample,
        sample_lines=sample_lines,
        seed=seed,
        vocab=vocab,
        coverage=coverage,
        max_size=None if max_size is None else parse_size(max_size, "--max-size"),
        memory=parse_size(memory, "--memory"),
        keep_text=keep_text,
        scheduler=scheduler,
        scratch=None if scratch is None else Path(scratch),
    )
    if not isinstance(inputs, Corpus):
        paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        inputs = open_corpus(paths, ReadOptions(encoding, column, unit, match))
    path = default_model() if db is None else Path(db)
    inputs.refuse_output(path)
    with drafting(path, replace=replace) as draft:
        totals = write_model(draft, inputs.sources, options, progress)
    return BuildSummary(path, *totals, path.stat().st_size, time.perf_counter() - started)
