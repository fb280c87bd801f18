"""Every stage in turn, from sources to a filled draft."""

from collections.abc import Sequence
from typing import NamedTuple

from nextword.db.draft import Draft, write_settings
from nextword.pipeline.documents import index_documents, write_documents
from nextword.pipeline.evidence import start_evidence, write_evidence
from nextword.pipeline.load import load_ngrams
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.progress import Progress
from nextword.pipeline.read import Source
from nextword.pipeline.size import write_within
from nextword.pipeline.sources import write_sources
from nextword.pipeline.stages import Counts, Encoded, count_corpus, encode_corpus, partition_corpus
from nextword.pipeline.statistics import TOP, Statistics
from nextword.pipeline.workers import start_workers, threads
from nextword.pipeline.writer import model_writer
from nextword.text.tokens import UNKNOWN_ID


class Totals(NamedTuple):
    sources: int
    lines: int
    words: int
    vocabulary: int
    ngrams: int


def write_model(
    draft: Draft, sources: Sequence[Source], options: BuildOptions, progress: Progress
) -> Totals:
    with start_workers(options, draft.folder) as workers, threads(1) as thread:
        corpus = encode_corpus(sources, options, workers, thread, progress)
        partitions = partition_corpus(corpus, options, workers, progress)
        evidence = start_evidence(corpus, workers) if options.blend else None
        statistics = Statistics(
            corpus.vocabulary,
            corpus.sources,
            options.order,
            options.min_count,
            _top(options),
            workers,
        )
        counts = count_corpus(corpus, partitions, statistics, options, workers, progress)

        def write(counts: Counts) -> int:
            with model_writer(draft) as writer:
                rest, vocabulary = writer.rest, corpus.vocabulary
                words = vocabulary.word_columns(*corpus.spelling.result(), corpus.counts)
                ngrams = load_ngrams(writer, corpus, counts, words, workers, progress)
                progress("Finishing", 0, None)
                write_settings(rest, _settings(options, corpus, counts))
                write_sources(rest, corpus.sources, vocabulary.first_word)
                statistics.write(rest)
                if evidence:
                    write_evidence(rest, evidence.result(), options.max_size)
                if options.keep_text:
                    write_documents(rest, sources, options)
            return ngrams

        if options.max_size is None:
            ngrams = write(counts)
        else:
            ngrams = write_within(options.max_size, write, draft.path, corpus, counts, workers)
    if options.keep_text:
        index_documents(draft.path)
    return Totals(
        sources=len(sources),
        lines=sum(source.words.lines.total() for source in corpus.sources),
        words=sum(source.words.total() for source in corpus.sources),
        vocabulary=len(corpus.vocabulary) - corpus.vocabulary.first_word,
        ngrams=ngrams,
    )


def _top(options: BuildOptions) -> int:
    """How long the top lists are. In a small model they take about a fiftieth of the room."""
    return TOP if options.max_size is None else min(TOP, max(options.max_size // 200_000, 5))


def _settings(options: BuildOptions, corpus: Encoded, counts: Counts) -> dict[str, object]:
    return {
        "order": options.order,
        "min_count": options.min_count,
        "cut_to_size": counts.is_cut,
        "language": options.language,
        "counts": True,
        "blend": options.blend,
        "keep_text": options.keep_text,
        "closed_vocabulary": bool(corpus.counts[UNKNOWN_ID]),
        "first_word": corpus.vocabulary.first_word,
        "kneser_ney_discounts": counts.discounts.kneser_ney,
        "katz_ratios": counts.discounts.katz,
    }
