"""The statistics tables: gathered while the corpus is counted, and written at the end."""

from collections.abc import Sequence

import apsw
import numpy as np
import pyarrow as pa

from nextword.db.draft import write_settings
from nextword.pipeline.arrays import Flags, Floats, Ints, rank_within, sort_order, sum_by, tally
from nextword.pipeline.census import WHOLE, Census, CensusRules, Phrases
from nextword.pipeline.insert import insert
from nextword.pipeline.leaders import Leaders, concatenate
from nextword.pipeline.oddities import odd_words
from nextword.pipeline.sources import SourceFacts
from nextword.pipeline.vocabulary import Vocabulary
from nextword.pipeline.workers import Workers

TOP = 1000
TOP_FOR_ALL_SOURCES = 10_000
TOP_AT_LEAST = 20
# A pair must occur once in this many words to be weighed as a collocation.
COLLOCATION_RARITY = 500_000


class Statistics:
    def __init__(
        self,
        vocabulary: Vocabulary,
        sources: Sequence[SourceFacts],
        order: int,
        min_count: int,
        top: int,
        workers: Workers,
    ) -> None:
        self._vocabulary = vocabulary
        self._sources = sources
        self._stop = workers.share(vocabulary.stop)
        self._words = self._word_counts()
        self._totals = np.zeros((order + 1, len(sources) + 1), np.int64)
        self._totals[1] = sum_by(self._words.source, self._words.times, len(sources) + 1)
        self._repeated: Ints = np.zeros((4, 0), np.int64)
        self._pairs: list[Phrases] = []
        self._pair_floors = np.maximum(self._totals[1] // COLLOCATION_RARITY, 2)

        each = min(top, max(TOP_AT_LEAST, TOP_FOR_ALL_SOURCES // len(sources)))
        self._lengths = np.array([top, *[each] * len(sources)])
        self._leaders = {
            n: Leaders(n, self._lengths, min(n, min_count, 2)) for n in range(1, order + 1)
        }
        self._leaders[1].add(self._words)

    def rules(self) -> CensusRules:
        """What the next partition should report. The floors rise as the lists fill."""
        floors = np.stack([self._leaders[max(n, 1)].floors for n in range(len(self._totals))])
        floors[2:3] = np.minimum(floors[2:3], self._pair_floors)
        return CensusRules(self._vocabulary.first_word, self._stop, floors)

    def add(self, census: Census) -> None:
        self._totals += census.totals
        rows = np.hstack([self._repeated, *census.repeated])
        columns, ngrams = tally(*rows[:3], weights=rows[3])
        self._repeated = np.stack([*columns, ngrams])
        for phrases in census.phrases:
            n = phrases.words.shape[1]
            self._leaders[n].add(phrases)
            if n == 2:
                common = phrases.times >= self._pair_floors[phrases.source]
                self._pairs.append(phrases.only(phrases.phrase[common]))

    def write(self, connection: apsw.Connection) -> None:
        top = {"corpus": int(self._lengths[0]), "source": int(self._lengths[1])}
        write_settings(connection, {"top": top})
        self._write_frequencies(connection)
        self._write_phrases(connection)
        self._write_collocations(connection)
        self._write_keywords(connection)
        first = self._vocabulary.first_word
        for oddity, places in odd_words(self._vocabulary.text[first:]).items():
            insert(connection, "odd_word", [pa.repeat(oddity, len(places)), places + first])

    def _word_counts(self) -> Phrases:
        first = self._vocabulary.first_word
        ids = np.arange(first, len(self._vocabulary), dtype=np.int32)
        phrase = np.concatenate([s.tokens[s.tokens >= first] - first for s in self._sources])
        count = np.concatenate([s.counts[s.tokens >= first] for s in self._sources])
        sizes = np.array([len(ids), *(np.count_nonzero(s.tokens >= first) for s in self._sources)])
        return Phrases(
            ids[:, None],
            self._vocabulary.stop[first:],
            np.append(ids - first, phrase),
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            np.append(sum_by(phrase, count, len(ids)), count),
        )

    def _write_frequencies(self, connection: apsw.Connection) -> None:
        words = self._words
        [source, count], distinct = tally(words.source, words.times)
        _, stop = tally(words.source, words.times, weights=words.stop[words.phrase].view(np.uint8))
        insert(
            connection, "frequency", [_or_null(source), np.ones_like(count), count, distinct, stop]
        )

        n, source, count, ngrams = self._repeated
        once = self._totals.copy()
        once[1] = 0
        np.subtract.at(once, (n, source), count * ngrams)
        cells = np.nonzero(once)
        singletons = np.stack([*cells, np.ones_like(cells[0]), once[cells]])
        n, source, count, ngrams = np.hstack([singletons, self._repeated])
        insert(connection, "frequency", [_or_null(source), n, count, ngrams, pa.nulls(len(n))])

    def _write_phrases(self, connection: apsw.Connection) -> None:
        first = 1
        for n, leaders in self._leaders.items():
            top = leaders.top()
            whole = top.source == WHOLE
            ids = np.arange(len(top.stop)) + first
            text = self._vocabulary.phrases(top.words)
            insert(
                connection,
                "phrase",
                [ids, np.full(len(ids), n), text, top.stop.view(np.uint8), top.times[whole]],
            )
            columns = [ids[top.phrase[~whole]], top.source[~whole], top.times[~whole]]
            insert(connection, "phrase_source", columns)
            first += len(ids)

    def _write_collocations(self, connection: apsw.Connection) -> None:
        if not self._pairs:
            return
        pairs, words = concatenate(self._pairs), self._words
        rows = np.flatnonzero(pairs.times >= self._pair_floors[pairs.source])
        rows = rows[sort_order(pairs.source[rows])]
        source, both, ids = pairs.source[rows], pairs.times[rows], pairs.words[pairs.phrase[rows]]
        size = len(self._vocabulary)
        known = words.source.astype(np.int64) * size + words.words[words.phrase, 0]
        first, second = words.times[known.searchsorted(source.astype(np.int64) * size + ids.T)]
        score = log_likelihood(both, first, second, self._totals[1][source])
        content = ~pairs.stop[pairs.phrase[rows]]
        best = self._best(source, score) | self._best(source, score * content)
        columns = [_or_null(source[best]), *ids[best].T, both[best], score[best]]
        insert(connection, "collocation", columns)

    def _write_keywords(self, connection: apsw.Connection) -> None:
        words, totals = self._words, self._totals[1]
        # The first rows hold each word's count in the whole corpus.
        phrase, source, count = (column[len(words.stop) :] for column in words[2:])
        score = log_likelihood(count, words.times[phrase], totals[source], totals[WHOLE])
        best = self._best(source, score)
        insert(connection, "keyword", [source[best], words.words[phrase[best], 0], score[best]])

    def _best(self, source: Ints, score: Floats) -> Flags:
        rows = np.flatnonzero(score > 0)
        rows = rows[np.lexsort((-score[rows], source[rows]))]
        best = np.zeros(len(score), bool)
        best[rows[rank_within(source[rows]) < self._lengths[source[rows]]]] = True
        return best


def log_likelihood(both: Ints, first: Ints, second: Ints, total: Ints) -> Floats:
    """Dunning's (1993) G² for two events, or 0 where they meet no more often than by chance."""

    def entropy(*counts: Ints) -> Floats:
        result = np.zeros(len(both))
        for count in counts:
            result += count * np.log(np.maximum(count, 1))
        return result

    cells = entropy(both, first - both, second - both, total - first - second + both)
    margins = entropy(first, total - first, second, total - second)
    score = np.round(2 * (cells - margins + entropy(total)), 3)
    return np.where(both * np.float64(1) * total > first * np.float64(1) * second, score, 0)


def _or_null(source: Ints) -> pa.Array:
    return pa.array(source, mask=source == WHOLE)
