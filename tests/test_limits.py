"""Text that is huge in one way or another."""

import pytest
from conftest import rows, tables
from reference import generated_lines

import nextword
from nextword.pipeline import chunks, memory, partition


def test_less_memory_gives_the_same_tables(make_db):
    lines = generated_lines(0, lines=3000)
    assert tables(make_db(lines, memory="200MB")) == tables(make_db(lines, memory="8GB"))


def test_a_long_text_of_few_words_is_refused_for_its_length(make_db):
    with pytest.raises(nextword.OptionError, match=r"of 300,00. or more words") as refusal:
        make_db("moo " * 300_000, memory="200MB")
    size = str(refusal.value).split("--memory ")[1].split(",")[0]
    assert rows(make_db("moo " * 300_000, memory=size), "SELECT words FROM source") == [(300_000,)]


def test_a_run_longer_than_many_chunks_is_one_token(make_db, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 5000)
    db = make_db(f"so {'é' * 2_000_000} and {'.' * 1_000_000} {'@' * 1_000_000} end", order=2)
    assert rows(db, "SELECT count FROM ngrams WHERE n = 1 AND word = '<long>'") == [(3,)]
    assert rows(db, "SELECT lines, words, characters FROM source") == [(1, 3, 4_000_013)]


def test_one_word_repeated_needs_no_more_memory(make_db, monkeypatch):
    monkeypatch.setattr(partition, "PARTITION_ROWS", 1000)
    monkeypatch.setattr(memory, "_PER_WINDOW", 10**6)
    db = make_db("moo " * 300_000, blend=False)
    assert rows(db, "SELECT max(count) FROM ngrams WHERE n = 5") == [(299_996,)]


@pytest.mark.parametrize(
    ("constant", "cause"),
    [
        ("_PER_RUN", "distinct words"),
        ("_PER_FORM", "distinct words"),
        ("_PER_WINDOW", "pair of words"),
    ],
)
def test_what_cannot_fit_is_refused_with_a_size_that_does(make_db, monkeypatch, constant, cause):
    monkeypatch.setattr(partition, "PARTITION_ROWS", 50)
    monkeypatch.setattr(memory, constant, 10**7)
    lines = [f"of the {word}" for word in {*" ".join(generated_lines(0, 3000, 900)).split()}]
    with pytest.raises(nextword.OptionError, match=cause) as refusal:
        make_db(lines, blend=False)
    size = str(refusal.value).split("--memory ")[1].split(",")[0]
    assert rows(make_db(lines, blend=False, memory=size), "SELECT lines FROM source") == [
        (len(lines),)
    ]
