"""Stage 6: counted partitions into the model's n-gram tables. The workers smooth them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import apsw
import numpy as np

from nextword.db.format import ROOT
from nextword.pipeline.context_text import ContextTexts, TextPlan, spill_contexts
from nextword.pipeline.count import Kept, Tree
from nextword.pipeline.insert import insert
from nextword.pipeline.progress import Progress
from nextword.pipeline.rows import Rows, context_ids, table_rows
from nextword.pipeline.smooth import Discounts, smooth_levels
from nextword.pipeline.stages import Counts, Encoded
from nextword.pipeline.workers import Shared, Workers, restore
from nextword.pipeline.writer import BackgroundWriter


class Targets(NamedTuple):
    contexts: apsw.Connection
    texts: apsw.Connection
    ngrams: BackgroundWriter


class Part(NamedTuple):
    """One branch of a partition, and where its contexts' ids start."""

    head: Path
    branch: Path | None
    first: int
    skipped: int
    with_head: bool

    @property
    def text_file(self) -> Path:
        path = self.branch or self.head
        return path.with_name(f"{path.name}.text")


def load_ngrams(
    targets: Targets,
    corpus: Encoded,
    counts: Counts,
    workers: Workers,
    progress: Progress,
) -> int:
    """Fill the tables of contexts and n-grams, and say how many n-grams there are."""

    def write(rows: Rows) -> int:
        targets.ngrams.insert("ngram", rows.ngram)
        targets.ngrams.insert("ngram_by_word", rows.ngram_by_word)
        insert(targets.contexts, "context", list(rows.context))
        return int(np.count_nonzero(rows.ngram[-1]))

    root, discounts = counts.root, counts.discounts
    ngrams = write(table_rows([root], [np.full(1, ROOT)]))
    targets.contexts.execute("UPDATE context SET parent = NULL, word = NULL")
    targets.texts.execute("INSERT INTO context_text VALUES ('', ?)", (ROOT,))

    contexts = sum(tree.contexts for tree in counts.trees)
    texts = ContextTexts(corpus.vocabulary, corpus.counts, contexts, len(discounts.katz), workers)
    shared = workers.share(root.probabilities)
    parts = list(_parts(counts.trees))
    done = 0
    for rows in workers.map(_part_rows, ((part, shared, discounts, texts.plan) for part in parts)):
        ngrams += write(rows)
        done += rows.context.shape[1]
        progress("Loading", done, 2 * contexts)
    for columns in texts.rows([(part.text_file, part.first) for part in parts]):
        insert(targets.texts, "context_text", columns)
        done += len(columns[0])
        progress("Loading", done, 2 * contexts)
    return ngrams


def _parts(trees: Sequence[Tree]) -> Iterator[Part]:
    first = ROOT + 1
    for tree in trees:
        skipped = 0
        branches = [branch for branch in tree.branches if branch.contexts]
        for branch in branches:
            yield Part(tree.head.path, branch.path, first, skipped, with_head=not skipped)
            skipped += branch.contexts
        if tree.head.contexts and not branches:
            yield Part(tree.head.path, None, first, 0, with_head=True)
        first += tree.contexts


def _part_rows(part: Part, root: Shared, discounts: Discounts, plan: TextPlan) -> Rows:
    levels: list[Kept] = [restore(part.head), *(restore(part.branch) if part.branch else [])]
    ids = context_ids(levels, part.first, part.skipped)
    start = 0 if part.with_head else 1
    spill_contexts(part.text_file, plan, levels, [own - part.first for own in ids], start)
    return table_rows(smooth_levels(levels, root.array, discounts), ids, start)
