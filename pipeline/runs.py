"""The corpus's distinct runs, each tokenized once. Arrow holds the strings tightly."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.pipeline.arrays import Ints, offsets, sum_by
from nextword.pipeline.encode import Chunk, Runs
from nextword.pipeline.memory import check_text
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.workers import save
from nextword.text.tokenizer import Tokenizer
from nextword.text.tokens import RESERVED, START

_BLOCK = 50_000
_TOKENS = pa.list_(pa.large_string())


class Forms(NamedTuple):
    """The distinct tokens as written, starting with the reserved ones, and those of each run."""

    text: pa.Array
    counts: Ints
    run_offsets: Ints
    run_forms: Ints


class RunTable:
    """Tokenizes on a `thread` of its own: that needs Python's lock, and splitting does not."""

    def __init__(self, options: BuildOptions, thread: Executor) -> None:
        self._options = options
        self._thread = thread
        self._waiting: list[tuple[Chunk, Runs]] = []
        # The first run is the line feed, which stands for START.
        self._runs = pa.array(["\n"], pa.large_string())
        self._counts: Ints = np.zeros(1, np.int64)
        self._novelty = 1.0  # the share of the last merge's runs that were new
        self._tokenized: list[Future[pa.Array]] = []

    def add(self, chunk: Chunk, runs: Runs) -> None:
        self._waiting.append((chunk, runs))
        # Merging hashes the known runs again, so it waits until as many new ones have come.
        if self._waiting_runs() >= len(self._runs):
            self._merge()

    def forms(self) -> Forms:
        self._merge()
        del self._runs
        blocks = [pa.array([[START]], _TOKENS), *(future.result() for future in self._tokenized)]
        self._tokenized.clear()
        lengths = np.concatenate([pc.list_value_length(block).to_numpy() for block in blocks])
        tokens = [pa.array(RESERVED, pa.large_string()), *(block.flatten() for block in blocks)]
        del blocks
        text, numbers = _distinct(tokens)
        self._check_memory(len(self._counts), len(text))
        run_forms = np.concatenate(numbers[1:])
        counts = sum_by(run_forms, np.repeat(self._counts, lengths), len(text))
        return Forms(text, counts, offsets(lengths), run_forms)

    def _merge(self) -> None:
        known, waiting = len(self._runs), self._waiting_runs()
        self._check_memory(known + round(waiting * self._novelty))
        self._runs, numbers = _distinct([self._runs, *(runs.distinct for _, runs in self._waiting)])
        self._counts = np.pad(self._counts, (0, len(self._runs) - known))
        for (chunk, runs), own in zip(self._waiting, numbers[1:], strict=True):
            save(chunk.file("distinct"), own)
            np.add.at(self._counts, own, runs.counts)
        self._waiting.clear()
        self._novelty = (len(self._runs) - known) / max(waiting, 1)
        for start in range(known, len(self._runs), _BLOCK):
            block = pa.concat_arrays([self._runs[start : start + _BLOCK]])  # a slice pins the whole
            self._tokenized.append(self._thread.submit(_tokenize, block, self._options.language))

    def _waiting_runs(self) -> int:
        return sum(len(runs.distinct) for _, runs in self._waiting)

    def _check_memory(self, runs: int, forms: int = 0) -> None:
        words = self._counts.sum() + sum(own.counts.sum() for _, own in self._waiting)
        check_text(self._options, int(words), runs, forms)


def _distinct(arrays: list[pa.Array]) -> tuple[pa.Array, list[Ints]]:
    """The distinct strings in order of first appearance, and each array as places among them."""
    encoded = pa.chunked_array(arrays).dictionary_encode()
    numbers = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    bounds = np.cumsum([len(array) for array in arrays[:-1]], dtype=np.int64)
    return encoded.chunks[-1].dictionary, np.split(numbers, bounds)


def _tokenize(runs: pa.Array, language: str) -> pa.Array:
    run = Tokenizer(language).run
    # Arrow reads strings faster than lists of them, and no token holds a space.
    joined = [" ".join(run(text)) for block in python_blocks(runs) for text in block]
    strings = pa.array(joined, pa.large_string())
    tokens = pc.split_pattern(pc.if_else(pc.equal(strings, ""), None, strings), " ")
    return pc.fill_null(tokens, pa.scalar([], _TOKENS))


def python_blocks(strings: pa.Array) -> Iterator[list[str]]:
    for start in range(0, len(strings), _BLOCK):
        yield strings[start : start + _BLOCK].to_numpy(zero_copy_only=False).tolist()


def map_strings(strings: pa.Array, function: Callable[[str], str | None]) -> pa.Array:
    blocks = [pa.array(list(map(function, b)), pa.large_string()) for b in python_blocks(strings)]
    return pa.concat_arrays(blocks)
