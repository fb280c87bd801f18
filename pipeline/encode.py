"""Stage 2: chunks of text to streams of token ids.

`split_runs` reduces a chunk to its distinct whitespace-separated runs. Once the vocabulary has
tokenized those, `expand_runs` turns the chunk into ids by array look-ups. In a stream, END_ID
closes a sentence and START_ID a line.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.pipeline.arrays import Flags, Ints, offsets, ranges, tally
from nextword.pipeline.workers import Shared, restore, save, writing
from nextword.text.tokens import END_ID

_SPACES = "".join(chr(code) for code in range(33) if code != 10)
_ESCAPE = 27  # may start a terminal code, which the tokenizer must see whole


class Chunk(NamedTuple):
    """Where one chunk's scratch files are."""

    folder: Path
    number: int
    source: int

    def file(self, kind: str) -> Path:
        return self.folder / f"{self.number}.{kind}"

    def stream(self, last: int | None = None) -> Ints:
        """The chunk's token ids, or the `last` few."""
        skipped = 0 if last is None else max(self.file("stream").stat().st_size - 4 * last, 0)
        return np.fromfile(self.file("stream"), np.int32, offset=skipped)


class Runs(NamedTuple):
    distinct: pa.Array
    counts: Ints
    line_characters: Ints
    """The length of each line, and lastly of what follows the last line feed."""


class Expansion(NamedTuple):
    """Arrays that lead from a run to its tokens as written (forms), and on to their ids."""

    run_offsets: Shared
    run_forms: Shared
    form_words: Shared
    form_kinds: Shared


# What `Expansion.form_kinds` holds. A capital after the first three says nothing about a word.
LINE_END, SENTENCE_END, OPENER, OTHER, WORD, NAME = range(6)


class Expanded(NamedTuple):
    words: Ints
    counts: Ints
    initial_forms: Ints
    """The forms that open a sentence or a quotation."""
    initial_counts: Ints
    named_forms: Ints
    """The forms that follow a name in mid-sentence."""
    named_counts: Ints
    line_words: Ints
    """Like `Runs.line_characters`."""


def split_runs(chunk: Chunk, text: bytes) -> Runs:
    codes = np.frombuffer(text, np.uint8)
    line_feeds = np.flatnonzero(codes == 10)
    # A run keeps the space after it, so the text needs no copy. A line feed is a run of its own.
    cuts: Flags = np.ones(len(codes) + 1, bool)
    np.less_equal(codes[:-1], 32, out=cuts[1:-1])
    if _ESCAPE in text:
        cuts[1:-1][codes[:-1] == _ESCAPE] = False
    cuts[line_feeds] = True
    encoded = _strings(text, np.flatnonzero(cuts)).dictionary_encode()
    runs = encoded.indices.to_numpy()
    uses = np.bincount(runs)
    save(chunk.file("runs"), (runs, uses))

    lines = _strings(text, np.concatenate([[0], line_feeds + 1, [len(codes)]]))
    characters = pc.utf8_length(lines).to_numpy().astype(np.int64)
    characters[:-1] -= 1
    return Runs(pc.ascii_rtrim(encoded.dictionary, _SPACES), uses, characters)


def expand_runs(chunk: Chunk, expansion: Expansion) -> Expanded:
    # Tables of this chunk's runs alone are small enough for the cache.
    runs, uses = restore(chunk.file("runs"))
    distinct = restore(chunk.file("distinct"))
    starts = expansion.run_offsets.array.take(distinct)
    lengths = expansion.run_offsets.array.take(distinct + 1) - starts
    forms = expansion.run_forms.array.take(ranges(starts, lengths))
    tokens = expansion.form_words.array.take(forms)
    places = pa.LargeListArray.from_arrays(offsets(lengths), np.arange(len(forms)))
    places = places.take(runs).flatten().to_numpy()
    with writing(chunk.file("stream")) as file:
        file.write(tokens.take(places).data)

    kinds = expansion.form_kinds.array.take(forms).take(places)
    initial = np.ones(len(places), bool)
    np.less_equal(kinds[:-1], OPENER, out=initial[1:])
    [initial_forms], initial_counts = tally(forms.take(places[initial]))
    after_name = np.flatnonzero((kinds[:-1] == NAME) & ~initial[:-1]) + 1
    [named_forms], named_counts = tally(forms.take(places.take(after_name)))
    line_ends = np.append(np.flatnonzero(kinds == LINE_END), len(kinds))
    words_before = np.append(0, np.cumsum(kinds >= WORD, dtype=np.int32)).take(line_ends)
    [words], counts = tally(tokens, weights=np.repeat(uses, lengths))
    # Boundaries are counted later, once doubled ones have been dropped.
    counted = words > END_ID
    line_words = np.diff(words_before, prepend=0)
    return Expanded(
        words[counted],
        counts[counted],
        initial_forms,
        initial_counts,
        named_forms,
        named_counts,
        line_words,
    )


def _strings(text: bytes, bounds: Ints) -> pa.Array:
    buffers = [None, pa.py_buffer(bounds.astype(np.int64, copy=False)), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), len(bounds) - 1, buffers)
