"""The statistics tables, against a naive counter."""

import math
import random
from collections import Counter

import pytest
from conftest import rows
from naive import ORDER, WHOLE, Naive, mixed_sources

from nextword.pipeline import assemble, chunks, partition, statistics

SHORT = 12
BUILDS = [
    pytest.param((least, tiny), id=f"min-count {least}{', tiny partitions' * tiny}")
    for least in (1, 2, 4)
    for tiny in (False, True)
]


@pytest.fixture(scope="module")
def naive():
    return Naive(mixed_sources())


@pytest.fixture(params=BUILDS)
def db(request, make_db, naive, monkeypatch):
    min_count, tiny = request.param
    monkeypatch.setattr(assemble, "TOP", SHORT)
    if tiny:
        monkeypatch.setattr(chunks, "CHUNK_BYTES", 900)
        monkeypatch.setattr(partition, "PARTITION_ROWS", 40)
    return make_db(naive.texts, order=ORDER, min_count=min_count, blend=False)


def g_squared(both, first, second, total):
    """Twice the sum of observed * ln(observed / expected); 0 unless they attract each other."""
    if both * total <= first * second:
        return 0
    cells = [
        (both, first, second),
        (first - both, first, total - second),
        (second - both, total - first, second),
        (total - first - second + both, total - first, total - second),
    ]
    return 2 * sum(o * math.log(o * total / (row * column)) for o, row, column in cells if o)


def by_source(db, sql):
    """Rows by the name of the source whose id is in their first column."""
    names = {None: WHOLE, **dict(rows(db, "SELECT id, name FROM source"))}
    found = {name: [] for name in names.values()}
    for source, *rest in rows(db, sql):
        found[names[source]].append(tuple(rest))
    return found


def best(scores, length=SHORT):
    return sorted((score for score in scores if score > 0), reverse=True)[:length]


def test_sources_and_their_lines(db, naive):
    sizes = by_source(
        db, "SELECT id, bytes, lines, sentences, words, distinct_words, characters FROM source"
    )
    lengths = by_source(db, "SELECT source, unit, length, lines FROM line_length")
    tokens = by_source(db, "SELECT source, text, s.count FROM word_source s JOIN word ON id = word")
    for name in naive.texts:
        assert sizes[name] == [naive.sizes(name)]
        assert {(unit, length): lines for unit, length, lines in lengths[name]} == Counter(
            (unit, length)
            for unit in ("words", "characters")
            for length in naive.lengths(name, unit)
        )
        assert dict(tokens[name]) == naive.tokens(name)


def test_frequencies_of_frequencies_ignore_pruning(db, naive):
    found = by_source(db, "SELECT source, n, count, ngrams, stop_words FROM frequency")
    for name in naive.names:
        expected = set()
        for n in range(1, ORDER + 1):
            counts = naive.ngrams(name, n)
            stop = Counter(count for gram, count in counts.items() if naive.has_stop_word(gram))
            for count, ngrams in Counter(counts.values()).items():
                expected.add((n, count, ngrams, stop[count] if n == 1 else None))
        assert sorted(found[name]) == sorted(expected)


def test_top_lists_hold_the_commonest_with_all_their_counts(db, naive):
    found = by_source(
        db,
        """SELECT NULL, n, text, stop, count FROM phrase UNION ALL
           SELECT source, n, text, stop, s.count FROM phrase_source s JOIN phrase ON id = phrase""",
    )
    for name in naive.names:
        for n in range(1, ORDER + 1):
            counts = naive.ngrams(name, n)
            listed = {text for order, text, *_ in found[WHOLE] if order == n}
            stored = {text: (stop, count) for order, text, stop, count in found[name] if order == n}
            assert stored == {g: (naive.has_stop_word(g), counts[g]) for g in listed if counts[g]}
            for allowed in ({0, 1}, {0}):
                wanted = [c for g, c in counts.items() if naive.has_stop_word(g) in allowed]
                got = [count for stop, count in stored.values() if stop in allowed]
                assert best(c - 1 for c in got) == best(c - 1 for c in wanted)


def test_an_unpruned_model_lists_ngrams_seen_once(make_db):
    db = make_db("red fox runs")
    found = rows(db, "SELECT text FROM phrase WHERE n > 1 ORDER BY text")
    assert found == [("fox runs",), ("red fox",), ("red fox runs",)]


def test_collocations_are_the_best_by_log_likelihood(db, naive):
    found = by_source(
        db,
        """SELECT source, a.text || ' ' || b.text, c.count, log_likelihood
           FROM collocation c JOIN word a ON a.id = first JOIN word b ON b.id = second""",
    )
    for name in naive.names:
        words, pairs = naive.ngrams(name, 1), naive.ngrams(name, 2)
        scores = {
            pair: g_squared(count, *map(words.get, pair.split()), words.total())
            for pair, count in pairs.items()
            if count > 1
        }
        for pair, count, score in found[name]:
            assert (count, score) == (pairs[pair], pytest.approx(scores[pair], abs=1e-3))
        for allowed in ({0, 1}, {0}):
            got = [score for pair, _, score in found[name] if naive.has_stop_word(pair) in allowed]
            wanted = [
                score for pair, score in scores.items() if naive.has_stop_word(pair) in allowed
            ]
            assert best(got) == pytest.approx(best(wanted), abs=1e-3)


def test_keywords_are_the_best_by_log_likelihood(db, naive):
    found = by_source(db, "SELECT source, text, log_likelihood FROM keyword JOIN word ON id = word")
    whole = naive.ngrams(WHOLE, 1)
    for name in naive.texts:
        own = naive.ngrams(name, 1)
        scores = {w: g_squared(c, whole[w], own.total(), whole.total()) for w, c in own.items()}
        assert dict(found[name]) == pytest.approx({w: scores[w] for w, _ in found[name]}, abs=1e-3)
        assert best(dict(found[name]).values()) == pytest.approx(best(scores.values()), abs=1e-3)


def test_odd_words_in_any_script(make_db):
    twenty = "abcdéfghijklmnopqrst"
    odd = f"sooo ναααι ééé ооочень b2b x٣ a111 {twenty}"
    db = make_db(f"{odd} book aa ab bb ba 111 ... {twenty[1:]}")
    assert set(rows(db, "SELECT oddity, text FROM odd_word JOIN word ON id = word")) == {
        *(("repeated", word) for word in ("sooo", "ναααι", "ééé", "ооочень")),
        *(("digits", word) for word in ("b2b", "x٣", "a111")),
        ("long", twenty),
    }


def test_many_sources_share_the_room_for_lists(make_db, monkeypatch):
    monkeypatch.setattr(statistics, "TOP_FOR_ALL_SOURCES", 90)
    rng = random.Random(1)
    words = [a + b for a in "bcdfg" for b in "klpqrvwxz"]
    naive = Naive({name: [" ".join(rng.choices(words, k=300))] for name in "abc"})
    db = make_db(naive.texts)
    assert rows(db, "SELECT value FROM setting WHERE name = 'top'") == [
        ('{"corpus": 1000, "source": 30}',)
    ]
    found = by_source(db, "SELECT source, count FROM collocation")
    assert all(0 < len(found[name]) <= 30 for name in "abc")


def test_a_source_without_words_has_sizes_and_no_lists(make_db):
    db = make_db({"a": "red fox\nred fox", "b": "12 ...\n\n34"})
    assert rows(db, "SELECT lines, words, distinct_words FROM source WHERE name = 'b'") == [
        (3, 0, 0)
    ]
    assert rows(db, "SELECT * FROM frequency WHERE source = 2") == []


def test_kept_text_is_numbered_by_line_and_indexed(make_db):
    db = make_db({"a": "One fox\n\nTwo cafés", "b": "a FOX"}, keep_text=True)
    found = """SELECT source, line FROM document WHERE id IN
               (SELECT rowid FROM document_fts WHERE document_fts MATCH ?)"""
    assert rows(db, found, "fox") == [(1, 1), (2, 1)]
    assert (rows(db, found, "cafés"), rows(db, found, "cafes")) == ([(1, 3)], [])
    assert rows(make_db("One fox"), "SELECT * FROM document") == []
