"""What is known of each source, added up from its chunks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import apsw
import numpy as np

from nextword.pipeline.arrays import Ints, sort_order, tally
from nextword.pipeline.insert import insert_packed


class LineLengths:
    """A histogram of lines that may run on from one chunk into the next."""

    def __init__(self) -> None:
        self.lines: Counter[int] = Counter()
        self._unfinished = 0

    def add(self, lengths: Ints) -> None:
        lengths[0] += self._unfinished
        self._unfinished = int(lengths[-1])
        [distinct], counts = tally(lengths[:-1])
        self.lines.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))

    def total(self) -> int:
        return sum(length * lines for length, lines in self.lines.items())


@dataclass
class SourceFacts:
    id: int
    name: str
    bytes: int = 0
    sentences: int = 0
    words: LineLengths = field(default_factory=LineLengths)
    characters: LineLengths = field(default_factory=LineLengths)
    tokens: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    def set_counts(self, counts: Ints) -> None:
        """Keep those of the tokens that occur."""
        self.tokens = np.flatnonzero(counts).astype(np.int32)
        self.counts = counts.take(self.tokens)


def write_sources(
    connection: apsw.Connection, sources: Sequence[SourceFacts], first_word: int
) -> None:
    for source in sources:
        distinct = int(np.count_nonzero(source.tokens >= first_word))
        connection.execute(
            "INSERT INTO source VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(source.id, source.name, source.bytes, source.words.lines.total()),
                *(source.sentences, source.words.total(), distinct, source.characters.total()),
            ),
        )
        for unit, lengths in (("characters", source.characters), ("words", source.words)):
            rows = [(source.id, unit, *row) for row in sorted(lengths.lines.items())]
            connection.executemany("INSERT INTO line_length VALUES (?, ?, ?, ?)", rows)

    tokens = np.concatenate([source.tokens for source in sources])
    ids = np.repeat([source.id for source in sources], [len(source.tokens) for source in sources])
    counts = np.concatenate([source.counts for source in sources])
    order = sort_order(tokens)
    insert_packed(connection, "word_source", np.stack([tokens, ids, counts]).take(order, axis=1))
