"""A model as ARPA text.

Other toolkits need an n-gram's first and last n - 1 tokens to be listed too, and a context has no
place for its backoff but the n-gram that spells it. So orders are made from the highest down, each
asking the next for what it needs. A missing n-gram is added with its backed-off probability, which
changes no score.
"""

import shutil
from itertools import groupby
from math import log
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.db.format import COST_SCALE
from nextword.db.kneser_ney import KneserNey
from nextword.db.store import Store
from nextword.pipeline.arpa.entries import LOG_ZERO
from nextword.pipeline.arpa.stored import Stored
from nextword.pipeline.arrays import Ints, changes, numbering, sort_order
from nextword.pipeline.batches import Batches
from nextword.pipeline.progress import Progress

# What a record says of its n-gram, in the field before its cost.
PROBABILITY, BACKOFF, NEEDED = range(3)
_COST_PER_LOG10 = -COST_SCALE * log(10)
_ZERO_COST = round(LOG_ZERO * _COST_PER_LOG10)


def write_arpa(store: Store, file: IO[bytes], scratch: Path, progress: Progress) -> int:
    """Say how many n-grams were written."""
    sections = _Sections(store, scratch)
    sections.gather(progress)
    # KenLM loads no model without a section of 2-grams, but that may be empty.
    paths = {n: scratch / f"{n}-grams" for n in range(1, max(store.order, 2) + 1)}
    counts = {}
    for n, path in reversed(paths.items()):
        with path.open("wb") as section:
            counts[n] = sections.write(n, section, progress) if n <= store.order else 0

    file.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % (n, counts[n]) for n in paths))
    for n, path in paths.items():
        file.write(b"\n\\%d-grams:\n" % n)
        with path.open("rb") as section:
            shutil.copyfileobj(section, file)
        path.unlink()
        progress("Writing", n, len(paths))
    file.write(b"\n\\end\\\n")
    return sum(counts.values())


class _Sections:
    def __init__(self, store: Store, scratch: Path) -> None:
        self._store = store
        self._scorer = KneserNey(store)
        texts = store.connection.execute("SELECT text FROM word ORDER BY id")
        self._text = pa.array((text for (text,) in texts), pa.large_string())
        self._orders = {
            n: Batches(scratch, n + 2, n, len(self._text)) for n in range(1, store.order + 1)
        }

    def gather(self, progress: Progress) -> None:
        stored = Stored(self._store)
        self._add(np.arange(len(self._text))[:, None], NEEDED)
        for kind, blocks in ((PROBABILITY, stored.probabilities()), (BACKOFF, stored.backoffs())):
            for tokens, costs in blocks:
                self._add(tokens, kind, costs)
                progress("Reading", 0, None)

    def write(self, n: int, file: IO[bytes], progress: Progress) -> int:
        count, batches = 0, self._orders[n]
        for rows in batches.drain():
            columns = rows.T.take(sort_order(*rows.T[:n]), axis=1)
            new = changes(*columns[:n])
            tokens, ngram, (kind, cost) = columns[:n, new], numbering(new), columns[n:]
            values = np.zeros((NEEDED + 1, tokens.shape[1]), np.int64)
            values[kind, ngram] = cost
            is_missing = np.ones(tokens.shape[1], bool)
            is_missing[ngram[kind == PROBABILITY]] = False
            values[PROBABILITY, is_missing] = self._backed_off(tokens.T[is_missing])
            if n > 2:
                # A stored n-gram's first tokens are a context, and so have a record already.
                self._add(np.vstack([tokens.T[:, 1:], tokens.T[is_missing, :-1]]), NEEDED)
            backoff = values[BACKOFF] if n < self._store.order else None
            file.write(self._lines(tokens, values[PROBABILITY], backoff))
            count += tokens.shape[1]
            progress(f"Sorting {n}-grams", batches.drained, len(batches))
        return count

    def _add(self, tokens: Ints, kind: int, costs: Ints | int = 0) -> None:
        rows = np.empty((len(tokens), tokens.shape[1] + 2), np.int32)
        rows[:, :-2], rows[:, -2], rows[:, -1] = tokens, kind, costs
        self._orders[tokens.shape[1]].add(rows)

    def _backed_off(self, ngrams: Ints) -> list[int]:
        costs = []
        for context, group in groupby(ngrams.tolist(), lambda ngram: ngram[:-1]):
            words = [ngram[-1] for ngram in group]
            found = self._scorer.costs(tuple(self._store.word(id).text for id in context), words)
            costs += [found.get(word, _ZERO_COST) for word in words]
        return costs

    def _lines(self, tokens: Ints, probability: Ints, backoff: Ints | None) -> memoryview:
        # Rounding can lift a certainty just above 1, which KenLM refuses.
        fields = [_log10(np.maximum(probability, 0)), "\t"]
        for column in tokens:
            fields += (self._text.take(column), " ")
        fields[-1:] = ["\n"] if backoff is None else ["\t", _log10(backoff), "\n"]
        typed = [pa.scalar(f, pa.large_string()) if isinstance(f, str) else f for f in fields]
        lines = pc.binary_join_element_wise(*typed, pa.scalar("", pa.large_string()))
        return memoryview(lines.buffers()[2])[: pc.sum(pc.binary_length(lines)).as_py()]


def _log10(costs: Ints) -> pa.Array:
    """Five decimals tell all costs apart. Adding 0 turns -0 into 0."""
    distinct = pa.array(
        np.round(costs / _COST_PER_LOG10, 5).clip(LOG_ZERO) + 0.0
    ).dictionary_encode()
    return distinct.dictionary.cast(pa.large_string()).take(distinct.indices)
