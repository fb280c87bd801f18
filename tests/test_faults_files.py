"""A file that is not a whole model of this version gets a clear error."""

import random
import sqlite3
from contextlib import closing

import pytest
from conftest import words
from reference import generated_lines

import nextword

PAGE = 4096


@pytest.fixture
def db(make_db):
    return make_db(generated_lines(2, lines=60))


def change(db, script):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(script)


def test_a_model_cut_anywhere(db):
    whole = db.read_bytes()
    for size in (0, 10, 71, 72, 99, 100, PAGE, len(whole) // 2, len(whole) - PAGE, len(whole) - 1):
        db.write_bytes(whole[:size])
        with pytest.raises(nextword.ModelError, match="cut off" if size > 71 else "not a nextword"):
            nextword.Model(db)


def test_a_cut_model_with_the_largest_pages(db):
    change(db, "PRAGMA page_size = 65536; VACUUM")
    nextword.Model(db).close()
    db.write_bytes(db.read_bytes()[:-1])
    with pytest.raises(nextword.ModelError, match="cut off"):
        nextword.Model(db)


def test_a_damaged_model_can_be_built_again(db):
    db.write_bytes(db.read_bytes()[:PAGE])
    nextword.build(db.with_name("text.txt"), db, replace=True)
    with nextword.Model(db) as model:
        assert len(words(model.predict(""))) == 5


def test_another_programs_database_is_neither_read_nor_replaced(db, tmp_path):
    other = tmp_path / "other.db"
    change(other, "CREATE TABLE setting (name, value); PRAGMA user_version = 1")
    before = other.read_bytes()
    with pytest.raises(nextword.ModelError, match="not a nextword model"):
        nextword.Model(other)
    with pytest.raises(nextword.ModelError, match="not replaced"):
        nextword.build(db.with_name("text.txt"), other, replace=True)
    assert other.read_bytes() == before


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE context SET parent = 1000000 WHERE id = 5",
        "UPDATE ngram SET word = 'x' WHERE context = 0 AND word = 1",
        "UPDATE word SET text = CAST(x'ff' AS TEXT) WHERE id = 5",
    ],
)
def test_an_export_reports_values_that_make_no_sense(db, script):
    change(db, script)
    with pytest.raises(nextword.ModelError, match="damaged"):
        nextword.export(db.with_suffix(".arpa"), db)
    assert not db.with_suffix(".arpa").exists()


def test_a_newer_format(db, shell):
    change(db, "PRAGMA user_version = 99")
    assert "version 99" in shell("predict", "a", "--db", db, ok=False).stderr
    with pytest.raises(nextword.ModelError, match="Upgrade nextword"):
        nextword.export(db.with_suffix(".arpa"), db)


@pytest.mark.parametrize(
    "script",
    [
        "DROP TABLE setting",
        "DELETE FROM setting WHERE name = 'order'",
        "UPDATE setting SET value = '{' WHERE name = 'language'",
        "DROP TABLE word",
        "DROP TABLE ngram",
    ],
)
def test_a_model_that_was_edited(db, script):
    change(db, f"DROP VIEW ngrams; {script}")
    with pytest.raises(nextword.ModelError, match="damaged"), nextword.Model(db) as model:
        model.predict("a")


@pytest.mark.parametrize(
    "garbage", [bytes(PAGE), random.Random(0).randbytes(PAGE)], ids=["zeros", "noise"]
)
def test_a_ruined_page_is_reported_or_not_needed(db, garbage):
    def answers():
        with nextword.Model(db) as model:
            found = [model.complete(text, 50, explain=True) for text in ("", "ab", "ab c")]
        return found, nextword.export(db.with_suffix(".arpa"), db, replace=True).path.read_bytes()

    whole, expected, reported = db.read_bytes(), answers(), 0
    for start in range(PAGE, len(whole), PAGE):
        db.write_bytes(whole[:start] + garbage + whole[start + PAGE :])
        try:
            assert answers() == expected
        except nextword.ModelError as error:
            assert "is damaged" in str(error)
            reported += 1
    assert reported
