"""The stages of a build, run in order over the workers."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from nextword.errors import InputError
from nextword.pipeline.arrays import Ints
from nextword.pipeline.chunks import chunks, sampled
from nextword.pipeline.count import MOST_DISCOUNTED, Tree, count_partition
from nextword.pipeline.encode import Chunk, Expansion, expand_runs, split_runs
from nextword.pipeline.memory import partitions_ahead
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.partition import plan_partitions, write_windows
from nextword.pipeline.progress import Progress
from nextword.pipeline.read import Source
from nextword.pipeline.runs import Forms, RunTable
from nextword.pipeline.smooth import Discounts, Smoothed, estimate_discounts, smooth_root
from nextword.pipeline.sources import SourceFacts
from nextword.pipeline.spelling import Spelling, choose_spellings, form_kinds
from nextword.pipeline.statistics import Statistics
from nextword.pipeline.vocabulary import Vocabulary, number_tokens
from nextword.pipeline.windows import Partition
from nextword.pipeline.workers import Workers
from nextword.text.tokens import END_ID, START_ID


@dataclass
class Encoded:
    """A corpus as streams of ids in scratch files."""

    chunks: list[Chunk]
    sources: list[SourceFacts]
    vocabulary: Vocabulary
    spelling: Future[Spelling]
    counts: Ints
    """How often each token occurs. Boundaries are filled in by `partition_corpus`."""


@dataclass
class Counts:
    trees: list[Tree]
    discounts: Discounts
    root: Smoothed
    is_cut: bool = False
    """Whether rows were dropped for --max-size."""


def encode_corpus(
    sources: Sequence[Source],
    options: BuildOptions,
    workers: Workers,
    thread: Executor,
    progress: Progress,
) -> Encoded:
    """The vocabulary stays in this process, on `thread`."""
    facts = [SourceFacts(number, source.name) for number, source in enumerate(sources, 1)]
    all_chunks, forms = _read(sources, facts, options, workers, thread, progress)
    vocabulary, form_words, is_word = number_tokens(forms.text, forms.counts, options)
    if not is_word.any():
        names = ", ".join(source.name for source in sources[:5])
        advice = "Sample more" if options.sample or options.sample_lines else "Give a file of text"
        raise InputError(f"There are no words in {names}. {advice}.")

    kinds = form_kinds(vocabulary, forms.text, form_words, is_word)
    expansion = Expansion(
        *map(workers.share, (forms.run_offsets, forms.run_forms, form_words, kinds))
    )
    counts = np.zeros(len(vocabulary), np.int64)
    mid_sentence = forms.counts.copy()
    after_name = np.zeros_like(mid_sentence)
    results = workers.map(expand_runs, ((chunk, expansion) for chunk in all_chunks))
    for source, own in groupby(all_chunks, key=lambda chunk: chunk.source):
        before = counts.copy()
        for chunk, expanded in zip(own, results, strict=False):
            facts[source - 1].words.add(expanded.line_words)
            np.add.at(counts, expanded.words, expanded.counts)
            mid_sentence[expanded.initial_forms] -= expanded.initial_counts
            after_name[expanded.named_forms] += expanded.named_counts
            chunk.file("runs").unlink()
            progress("Encoding", chunk.number + 1, 2 * len(all_chunks))
        facts[source - 1].set_counts(counts - before)
    counts[START_ID] = forms.counts[: END_ID + 1].sum()  # at most
    # Nothing needs the spellings until the end, so the next stage need not wait for them.
    spelling = thread.submit(
        choose_spellings, vocabulary, forms.text, form_words, forms.counts, mid_sentence, after_name
    )
    del forms
    pa.default_memory_pool().release_unused()
    return Encoded(all_chunks, facts, vocabulary, spelling, counts)


def _read(
    sources: Sequence[Source],
    facts: Sequence[SourceFacts],
    options: BuildOptions,
    workers: Workers,
    thread: Executor,
    progress: Progress,
) -> tuple[list[Chunk], Forms]:
    all_chunks: list[Chunk] = []

    def texts() -> Iterator[tuple[Chunk, bytes]]:
        sizes = [source.size for source in sources]
        total = None if None in sizes else sum(size or 0 for size in sizes)
        finished = 0
        for source, fact in zip(sources, facts, strict=True):
            for text in chunks(sampled(source, options)):
                fact.bytes += len(text)
                all_chunks.append(Chunk(workers.scratch, len(all_chunks), fact.id))
                progress("Reading", finished + source.position, total)
                yield all_chunks[-1], text
            finished += source.position

    table = RunTable(options, thread)
    for number, runs in enumerate(workers.map(split_runs, texts())):
        chunk = all_chunks[number]
        facts[chunk.source - 1].characters.add(runs.line_characters)
        table.add(chunk, runs)
    return all_chunks, table.forms()


def partition_corpus(
    corpus: Encoded, options: BuildOptions, workers: Workers, progress: Progress
) -> list[Partition]:
    chunks, order = corpus.chunks, options.order
    plan = plan_partitions(corpus.counts, options.min_count, workers)
    sizes = np.zeros(plan.bounds[-1], np.int64)
    tasks = ((c, chunks[max(c.number - order, 0) : c.number], order, plan) for c in chunks)
    for chunk, written in zip(chunks, workers.map(write_windows, tasks), strict=True):
        sizes += written.bucket_sizes
        corpus.sources[chunk.source - 1].sentences += written.sentences
        progress("Encoding", len(chunks) + chunk.number + 1, 2 * len(chunks))
    corpus.counts[: END_ID + 1] = sum(source.sentences for source in corpus.sources)
    return [
        Partition(chunks, first, sizes[first:stop], order, plan.target_rows, options.memory)
        for first, stop in pairwise(plan.bounds.tolist())
        if sizes[first:stop].any()
    ]


def count_corpus(
    corpus: Encoded,
    partitions: Sequence[Partition],
    statistics: Statistics,
    options: BuildOptions,
    workers: Workers,
    progress: Progress,
) -> Counts:
    counts, order = corpus.counts, options.order
    rare = np.zeros((2, order + 1, MOST_DISCOUNTED + 2), np.int64)
    # With no context to go by, Kneser-Ney uses plain counts.
    predecessors = counts.copy() if order == 1 else np.zeros_like(counts)
    jobs = ((partition, options.min_count, statistics.rules()) for partition in partitions)
    trees = []
    for counted in workers.map(count_partition, jobs, partitions_ahead(options)):
        trees.append(counted.tree)
        rare += counted.rare
        predecessors[counted.followers] += counted.predecessors
        statistics.add(counted.census)
        progress("Counting", len(trees), len(partitions))
    for chunk in corpus.chunks:
        workers.submit(Path.unlink, chunk.file("windows"), True)

    predecessors[[START_ID, END_ID]] = 0, predecessors[START_ID]
    discounts = estimate_discounts(rare, predecessors)
    return Counts(trees, discounts, smooth_root(counts, predecessors, discounts))
