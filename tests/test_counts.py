"""The stored counts, against a naive counter."""

from unittest import mock

import numpy as np
import pytest
from conftest import rows, tables
from hypothesis import given
from hypothesis import strategies as st
from reference import count_ngrams, generated_lines, sentences_of

from nextword.pipeline import arrays, batches, chunks, context_text, insert, partition
from nextword.text.tokenizer import Tokenizer


def stored(db):
    found = rows(db, "SELECT n, context, word, count FROM ngrams")
    grams = {(*context.split(), word): count for _, context, word, count in found}
    assert [n for n, *_ in found] == [len(gram) for gram in grams]
    return grams


@pytest.fixture
def tiny_parts(monkeypatch):
    """Make a small corpus take every path that a huge one does."""

    def shrink():
        monkeypatch.setattr(chunks, "CHUNK_BYTES", 900)
        monkeypatch.setattr(partition, "PARTITION_ROWS", 40)
        monkeypatch.setattr(batches, "BATCH_ROWS", 50)

    return shrink


@pytest.mark.parametrize("order", range(1, 7))
@pytest.mark.parametrize("min_count", [1, 2, 3])
def test_counts_are_exact(make_db, order, min_count):
    lines = generated_lines(order)
    db = make_db({"a": lines[:150], "b": lines[150:]}, order=order, min_count=min_count)
    counts = count_ngrams(sentences_of(lines), order)
    assert stored(db) == {g: c for g, c in counts.items() if c >= min_count or len(g) == 1}
    assert rows(db, "PRAGMA foreign_key_check") == []
    assert rows(db, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(("order", "min_count"), [(2, 2), (3, 1), (5, 2), (6, 1), (4, 900)])
def test_tables_do_not_depend_on_how_the_work_is_split(make_db, tiny_parts, order, min_count):
    lines = generated_lines(7)
    text = {"a": lines[:200] + ["aa bb aa bb aa bb"] * 90, "b": " ".join(lines[200:]), "c": lines}
    whole = tables(make_db(text, order=order, min_count=min_count, blend=False))
    tiny_parts()
    assert tables(make_db(text, order=order, min_count=min_count, blend=False)) == whole


def test_ids_wider_than_one_sort_digit_or_one_packed_row_do_not_overflow(make_db, monkeypatch):
    lines = generated_lines(3, words=500)
    whole = tables(make_db(lines, blend=False))
    monkeypatch.setattr(arrays, "_WORD_BITS", 18)
    monkeypatch.setattr(insert, "_PACKED_BITS", 20)
    monkeypatch.setattr(context_text, "_ID_BASE", 7)
    assert tables(make_db(lines, blend=False)) == whole


@given(st.lists(st.tuples(*[st.integers(-(2**40), 2**40) | st.integers(0, 3)] * 2), min_size=1))
@pytest.mark.parametrize("quick", [True, False])
def test_sorting_agrees_with_python(quick, pairs):
    with mock.patch.object(arrays, "_has_quick_sort", lambda: quick):
        order = arrays.sort_order(*np.array(pairs).T)
    assert order.tolist() == sorted(range(len(pairs)), key=pairs.__getitem__)


def test_counts_past_32_bits_stay_whole():
    [_], totals = arrays.tally(np.array([5, 5, 9]), weights=np.array([2**32, 2**33, 1]))
    assert arrays.narrowed(totals).tolist() == [3 * 2**32, 1]


def test_punctuation_and_placeholders_are_counted_as_the_tokenizer_gives_them(make_db, tiny_parts):
    text = (
        'Dr. Lee paid $40, "twice". Really?\n\n \n?!\nSee www.a.org... ok :)\x00yes\tno\u00a0so. '
    )
    text = text * 30 + "\u200b " * 900 + "and on " * 400
    tiny_parts()
    assert stored(make_db(text)) == count_ngrams(Tokenizer().sentences(text), 5)


def test_context_text_spells_each_chain_of_parents(make_db):
    db = make_db(generated_lines(1), min_count=2)
    wrong = """
        SELECT count(*) FROM context c
        JOIN context_text own ON own.context = c.id
        JOIN context_text above ON above.context = c.parent
        JOIN word ON word.id = c.word
        WHERE own.text != trim(word.text || ' ' || above.text)
    """
    assert rows(db, wrong) == [(0,)]
    assert rows(db, "SELECT count(*) FROM context") == rows(db, "SELECT count(*) FROM context_text")


def test_the_view_finds_a_context_by_index(make_db):
    plan = rows(
        make_db("i want to go"), "EXPLAIN QUERY PLAN SELECT * FROM ngrams WHERE context = 'i'"
    )
    assert all(step.startswith("SEARCH") for *_, step in plan)
