"""`learn`, `forget`, `block`, `allow` and `personal`, run as processes."""

import csv
import json

import pytest

from nextword.db.personal.words import PersonalWords


@pytest.fixture
def db(make_db):
    return make_db("we ask him\nmy code is short")


@pytest.fixture
def own():
    return PersonalWords()


def test_the_commands(shell, db, tmp_path, monkeypatch):
    monkeypatch.setenv("NEXTWORD_DB", str(db))
    (tmp_path / "notes.txt").write_text("my code is plumzork", encoding="utf-16")
    assert "Words learned: 4" in shell("learn", "notes.txt").stderr
    assert "Already learned: 1" in shell("learn", "notes.txt").stderr
    shell("learn", "-", "--text", "we ask Zoë", input="we ask Priya")
    assert {"Priya", "Zoë"} <= set(shell("predict", "we ask").stdout.split())
    assert "Priya" not in shell("predict", "we ask", "--no-personal").stdout
    assert "personal uses: 1" in shell("complete", "ask pr", "--explain").stdout
    shell("block", "Him")
    shell("allow", "shit")
    assert "him" not in shell("predict", "we ask").stdout
    said = shell("forget", "plumzork", "code").stderr
    assert f"{tmp_path / 'notes.txt'} again" in said and "model itself has: code" in said
    shown = json.loads(shell("personal", "--json").stdout)
    assert shown["sources"] == {"(text)": 6, str(tmp_path / "notes.txt"): 2}
    assert (shown["words"], shown["blocked"], shown["allowed"]) == (8, ["him"], ["shit"])
    assert shown["path"] in shell("personal").stdout
    assert "the 2 words" in shell("forget", "--file", "notes.txt").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn"], "--text"),
        (["learn", "my code is plumzork"], "--text"),
        (["learn", "missing.txt"], "missing.txt"),
        (["learn", "-t", "tea", "--db", "missing.db"], "no model at missing.db"),
        (["forget"], "Give the words"),
        (["block", "two words"], "more than one word"),
    ],
)
def test_mistakes_get_a_message_and_store_nothing(shell, home, arguments, message):
    assert message in shell(*arguments, ok=False).stderr
    assert not home.exists()


def test_looking_and_forgetting_make_no_file(shell, home):
    for arguments in (["personal"], ["forget", "tea"], ["personal", "--clear", "--yes"]):
        shell(*arguments)
    assert not home.exists()


def test_a_broken_model_does_not_keep_a_word_from_being_forgotten(shell, db, own):
    own.learn("plumzork")
    db.write_bytes(db.read_bytes()[:5000])
    assert "Forgot: plumzork" in shell("forget", "plumzork", env={"NEXTWORD_DB": str(db)}).stderr


def test_learning_takes_the_models_language(shell, make_db, own):
    shell("learn", "-t", "am 3. Mai", "--db", make_db("guten Tag", language="de"))
    assert ("learned", "(text)", "<num> .", "Mai", 1) in own.rows()


def test_export_is_private_and_safe_in_a_spreadsheet(shell, own, tmp_path):
    own.learn("= Zoë")
    own.block("teh")
    shell("personal", "--export", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["kind", "source", "context", "word", "count"],
            ["learned", "(text)", "<s> =", "Zoë", "1"],
            ["blocked", "", "", "teh", ""],
        ]
    assert (tmp_path / "out.csv").stat().st_mode & 0o077 == 0
    own.learn("a + b c")
    assert ",'+ b,c," in shell("personal", "--export", "-").stdout
    assert "exists" in shell("personal", "--export", own.path, "--clear", "--yes", ok=False).stderr
    assert own.summary().words == 4


def test_clearing_asks_first(shell, own):
    own.learn("my code is plumzork")
    for answer in ("", "n\n"):
        assert "--yes" in shell("personal", "--clear", input=answer, ok=False).stderr
    assert own.summary().words == 4
    shell("personal", "--clear", input="y\n")
    assert own.summary().words == 0 and b"plumzork" not in own.path.read_bytes()
