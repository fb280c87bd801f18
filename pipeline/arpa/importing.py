"""An ARPA file to a model file."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from nextword.db.draft import drafting
from nextword.db.format import MAX_ORDER
from nextword.db.home import default_model
from nextword.errors import InputError, OptionError
from nextword.pipeline.arpa.loading import load_records
from nextword.pipeline.arpa.reading import read_records
from nextword.pipeline.arpa.sections import ArpaFile
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.progress import Progress, silent
from nextword.pipeline.read import Corpus, ReadOptions, open_corpus
from nextword.pipeline.read.stored import on_disk
from nextword.pipeline.workers import start_workers
from nextword.text.wordlists import language_code

_KENLM_BINARY = b"mmap lm "


@dataclass(frozen=True)
class ImportSummary:
    path: Path
    order: int
    vocabulary: int
    ngrams_read: int
    ngrams: int
    merged_tokens: int
    """The file's tokens that became one with another, as The does with the."""
    left_out_tokens: int
    """Those that no text can give."""
    encoding: str | None
    bytes: int
    seconds: float


def import_arpa(
    file: str | os.PathLike[str],
    db: str | os.PathLike[str] | None = None,
    *,
    order: int | None = None,
    language: str = "en",
    replace: bool = False,
    encoding: str | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    """Make a model of an ARPA file. The options are those of `nextword import`."""
    started = time.perf_counter()
    options = BuildOptions(MAX_ORDER if order is None else order, language=language_code(language))
    corpus = _open(file, encoding)
    path = default_model() if db is None else Path(db)
    corpus.refuse_output(path)
    arpa = ArpaFile(corpus.sources[0])
    if order is None and arpa.order > MAX_ORDER:
        raise OptionError(
            f"{arpa.name} has order {arpa.order}, and a model's is at most {MAX_ORDER}. "
            f"Add --order {MAX_ORDER} to leave out the longer n-grams."
        )
    options = BuildOptions(min(arpa.order, options.order), language=options.language)
    with drafting(path, replace=replace) as draft, start_workers(options, draft.folder) as workers:
        lexicon, batches, read = read_records(arpa, options, workers, progress)
        ngrams = load_records(draft, lexicon, batches, options.order, workers, progress)
    return ImportSummary(
        path=path,
        order=options.order,
        vocabulary=len(lexicon.vocabulary) - lexicon.vocabulary.first_word,
        ngrams_read=read,
        ngrams=ngrams,
        merged_tokens=lexicon.merged,
        left_out_tokens=lexicon.left_out,
        encoding=corpus.files[0].encoding,
        bytes=path.stat().st_size,
        seconds=time.perf_counter() - started,
    )


def _open(file: str | os.PathLike[str], encoding: str | None) -> Corpus:
    if Path(file).is_file() and on_disk(Path(file)).head(len(_KENLM_BINARY)) == _KENLM_BINARY:
        raise InputError(
            f"{file} is in KenLM's binary format. Import the ARPA file that it was made from."
        )
    corpus = open_corpus([file], ReadOptions(encoding))
    if len(corpus.files) > 1:
        raise InputError(f"{file} holds {len(corpus.files):,} files. Give the ARPA file alone.")
    return corpus
