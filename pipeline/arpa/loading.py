"""The second half of an import: records on disk to a model's tables."""

import apsw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.db.draft import Draft, write_settings
from nextword.db.format import ROOT
from nextword.pipeline.arpa.batches import Batches
from nextword.pipeline.arpa.lexicon import Lexicon
from nextword.pipeline.arpa.merge import merge
from nextword.pipeline.arpa.tree import Tree
from nextword.pipeline.arrays import Ints, sort_order
from nextword.pipeline.insert import insert
from nextword.pipeline.progress import Progress
from nextword.pipeline.vocabulary import Vocabulary
from nextword.pipeline.workers import Workers
from nextword.pipeline.writer import BackgroundWriter, staging


def load_records(
    draft: Draft,
    lexicon: Lexicon,
    batches: Batches,
    order: int,
    workers: Workers,
    progress: Progress,
) -> int:
    """Fill the draft, and say how many n-grams it holds."""
    vocabulary, tree = lexicon.vocabulary, Tree(order)
    texts = _Texts(vocabulary, order, workers)
    ngrams = 0
    with (
        draft.create() as model,
        staging(model, draft.folder, ["ngram", "ngram_by_word"]) as for_ngrams,
        BackgroundWriter(for_ngrams) as background,
        staging(model, draft.folder, ["context_text", "word"]) as staged,
    ):
        for merged in workers.map(merge, ((rows, lexicon.token_of) for rows in batches.drain())):
            rows, tokens = tree.grow(merged)
            background.insert("ngram (context, cost, word)", rows.ngram)
            background.insert("ngram_by_word (context, word, cost)", rows.ngram_by_word)
            insert(model, "context (id, parent, word, followers, backoff)", list(rows.context))
            texts.add(tokens, rows.context[0])
            ngrams += len(merged.word)
            progress("Loading", batches.drained, len(batches))
        model.execute("UPDATE context SET parent = NULL, word = NULL WHERE id = ?", (ROOT,))
        texts.write(staged, progress)
        insert(staged, "word", vocabulary.word_columns(lexicon.spelling, None))
        write_settings(model, _settings(vocabulary, order))
    return ngrams


def _settings(vocabulary: Vocabulary, order: int) -> dict[str, object]:
    return {
        "order": order,
        "language": vocabulary.language,
        "counts": False,
        "keep_text": False,
        "closed_vocabulary": True,  # ARPA has any other word asked about as UNKNOWN
        "first_word": vocabulary.first_word,
    }


class _Texts:
    """The table `context_text`, whose order is that of the tokens' text from left to right."""

    def __init__(self, vocabulary: Vocabulary, order: int, workers: Workers) -> None:
        self._vocabulary = vocabulary
        self._workers = workers
        by_rank = pc.sort_indices(vocabulary.text).to_numpy().astype(np.int32)
        # Padding, -1, takes the last entry, and so stays as it is.
        self._by_rank = np.append(by_rank, -1)
        self._ranks = np.append(sort_order(by_rank), -1).astype(np.int32)
        self._batches = Batches(workers.scratch, order, order - 1, len(vocabulary))

    def add(self, tokens: Ints, ids: Ints) -> None:
        self._batches.add(np.column_stack([self._ranks.take(tokens), ids]))

    def write(self, connection: apsw.Connection, progress: Progress) -> None:
        for columns in self._workers.map(self._columns, zip(self._batches.drain())):
            insert(connection, "context_text", columns)
            progress("Indexing", self._batches.drained, len(self._batches))

    def _columns(self, rows: Ints) -> tuple[pa.Array, Ints]:
        if len(rows) > 1:
            rows = rows.take(sort_order(*rows.T[:-1]), axis=0)
        return self._vocabulary.phrases(self._by_rank.take(rows[:, :-1])), rows[:, -1]
