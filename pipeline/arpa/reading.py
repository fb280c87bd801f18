"""The first half of an import: a file to its lexicon, and to records on disk."""

from collections import Counter
from itertools import chain

import numpy as np
import pyarrow as pa

from nextword.errors import InputError
from nextword.pipeline.arpa.entries import LOG_ZERO, Entries, parse
from nextword.pipeline.arpa.lexicon import Lexicon
from nextword.pipeline.arpa.merge import VALUE_FIELDS, records
from nextword.pipeline.arpa.sections import ArpaFile, Piece
from nextword.pipeline.arrays import Ints
from nextword.pipeline.batches import Batches
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.progress import Progress
from nextword.pipeline.workers import Workers
from nextword.text.tokens import UNKNOWN


def read_records(
    arpa: ArpaFile, options: BuildOptions, workers: Workers, progress: Progress
) -> tuple[Lexicon, Batches, int]:
    """Also say how many n-grams the file has."""
    order, pieces = options.order, arpa.pieces()
    unigrams: list[Piece] = []
    for piece in pieces:
        if piece.n > 1:
            pieces = chain([piece], pieces)
            break
        unigrams.append(piece)
    lexicon = _lexicon([parse(piece) for piece in unigrams], options)
    tokens = len(lexicon.vocabulary)
    if tokens == lexicon.vocabulary.first_word:
        raise InputError(f"{arpa.name} has no words among its 1-grams. Import another file.")

    def convert(piece: Piece) -> tuple[int, int, Ints | None]:
        entries = parse(piece)
        if piece.n > order:
            return piece.n, len(entries.lines), None
        forms = lexicon.forms(piece, entries)
        return piece.n, len(forms), records(forms, entries, lexicon, order)

    # Every model gives UNKNOWN a probability. The file's own comes earlier, so it wins.
    unknown = Piece(arpa.name, 1, 0, f"{LOG_ZERO} {UNKNOWN}\n".encode())
    found = Counter({1: -1})
    batches = Batches(workers.scratch, order - 1 + VALUE_FIELDS, order - 1, tokens)
    for n, count, rows in workers.map(convert, zip(chain(unigrams, [unknown], pieces))):
        found[n] += count
        if rows is not None:
            batches.add(rows)
        progress("Reading", arpa.source.position, arpa.source.size)
    arpa.check_counts(found)
    return lexicon, batches, found.total()


def _lexicon(unigrams: list[Entries], options: BuildOptions) -> Lexicon:
    forms = pa.concat_arrays([entries.tokens for entries in unigrams])
    return Lexicon(forms, np.concatenate([entries.probability for entries in unigrams]), options)
