"""Stage 6: counted partitions into the model's n-gram tables. The workers smooth them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from nextword.db.format import ROOT
from nextword.pipeline.arrays import Ints
from nextword.pipeline.context_text import ContextTexts
from nextword.pipeline.count import Kept, Tree
from nextword.pipeline.progress import Progress
from nextword.pipeline.rows import Rows, context_ids, table_rows
from nextword.pipeline.smooth import Discounts, smooth_levels
from nextword.pipeline.stages import Counts, Encoded
from nextword.pipeline.workers import Shared, Workers, restore
from nextword.pipeline.writer import Writer


class Part(NamedTuple):
    """One branch of a partition, and where its contexts' ids start."""

    head: Path
    branch: Path | None
    first: int
    skipped: int
    with_head: bool


def load_ngrams(
    writer: Writer,
    corpus: Encoded,
    counts: Counts,
    words: Sequence[pa.Array],
    workers: Workers,
    progress: Progress,
) -> int:
    """Fill the tables of words, contexts and n-grams, and say how many n-grams there are."""
    root, discounts = counts.root, counts.discounts
    order = len(discounts.katz)
    texts = ContextTexts(corpus.vocabulary, order, workers)
    root_ids = np.full(1, ROOT)
    root_rows = table_rows([root], [root_ids]), np.full((1, order - 1), -1), root_ids
    shared = workers.share(root.probabilities)
    parts = list(_parts(counts.trees))
    results = workers.map(_part_rows, ((part, shared, discounts) for part in parts))
    ngrams = 0
    for done, (rows, tokens, ids) in enumerate(chain([root_rows], results)):
        writer.add_ngrams("ngram", rows.ngram)
        writer.add_ngrams("ngram_by_word", rows.ngram_by_word)
        writer.add_contexts("context", rows.context)
        texts.add(tokens, ids)
        ngrams += int(np.count_nonzero(rows.ngram[-1]))
        progress("Loading", done, len(parts))
    writer.end_ngrams(words)
    texts.write(writer.rest, progress)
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


def _part_rows(part: Part, root: Shared, discounts: Discounts) -> tuple[Rows, Ints, Ints]:
    """A part's rows, and its contexts' tokens with their ids."""
    levels: list[Kept] = [restore(part.head), *(restore(part.branch) if part.branch else [])]
    ids = context_ids(levels, part.first, part.skipped)
    start = 0 if part.with_head else 1
    tokens = [np.full((1, len(discounts.katz) - 1), -1, np.int32)]
    for level in levels:
        tokens.append(np.column_stack([level.context_word, tokens[-1][level.parent, :-1]]))
    rows = table_rows(smooth_levels(levels, root.array, discounts), ids, start)
    return rows, np.concatenate(tokens[start + 1 :]), np.concatenate(ids[start:])
