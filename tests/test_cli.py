"""The command, run as a process."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import NEXTWORD, rows

import nextword


@pytest.fixture
def db(make_db):
    return make_db("i want to go\ni want to go\ni want to be\nun café")


def test_build_then_predict_with_the_default_model(shell, tmp_path, home):
    (tmp_path / "notes.txt").write_text("tea is hot\ntea is hot\n")
    built = shell("build", "notes.txt")
    assert built.stdout == "" and "Words: 6" in built.stderr and "utf-8" in built.stderr
    assert shell("predict", "tea is", "-k", 1).stdout == "hot\n"
    assert list(home.iterdir()) == [home / "model.db"]
    assert "--replace" in shell("build", "notes.txt", ok=False).stderr
    assert json.loads(shell("build", "notes.txt", "--replace", "--json").stdout)["vocabulary"] == 3


def test_json_and_explanations(shell, db):
    [best] = json.loads(
        shell(
            "complete", "i want to g", "--db", db, "--json", "--explain", "--method", "katz"
        ).stdout
    )
    assert (best["word"], best["replaces"], best["probability"]) == ("go", 1, best["score"])
    assert (best["explanation"]["count"], best["explanation"]["total"]) == (2, 3)
    assert (
        'i want to": 2 of 3 (matched)'
        in shell("predict", "i want to", "--db", db, "--explain").stdout
    )


def test_a_stream_answers_each_line_at_once(db):
    command = [NEXTWORD, "complete", "-", "-k", "2", "--db", db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for question, answer in [(b"i want to \r\n", b"go\tbe\n"), (b"a\r\xff zzz\n", b"\n")]:
            process.stdin.write(question)
            process.stdin.flush()
            assert process.stdout.readline() == answer
        process.stdin.close()
    assert process.returncode == 0


def test_text_is_utf8_in_any_locale(shell, db):
    env = {"LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "NEXTWORD_DB": str(db)}
    assert shell("complete", "un café", env=env).stdout == "café\n"


def test_a_closed_pipe_ends_quietly(db):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [NEXTWORD, "predict", "i", "--db", db], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert result.stderr == b""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "a", "--db", "missing.db"], "no model at missing.db"),
        (["predict", "a", "--db", "text.txt"], "not a nextword model"),
        (["build", "text.txt", "--db", "other.txt", "--replace"], "not replaced"),
        (["build", "text.txt", "--db", "text.txt", "--replace"], "text.txt"),
        (["build", "text.txt", "--order", "7"], "--order must be from 1 to 6"),
        (["build", "text.txt", "--memory", "lots"], "--memory must be a size"),
        (["build", "text.txt", "--language", "english"], "--language must be a code"),
        (["build", "other.txt"], "no words in other"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(shell, tmp_path, arguments, message):
    (tmp_path / "text.txt").write_text("tea")
    (tmp_path / "other.txt").write_text("12 ... 34")
    assert message in shell(*arguments, ok=False).stderr
    assert {p.name: p.read_text() for p in tmp_path.rglob("*") if p.is_file()} == {
        "text.txt": "tea",
        "other.txt": "12 ... 34",
    }


def test_predicting_imports_nothing_heavy(db):
    command = [sys.executable, "-X", "importtime", NEXTWORD, "predict", "i", "--db", db]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "typer" in imported
    assert not imported & {"numpy", "pyarrow", "rich", "sqlalchemy", "sqlite_utils", "datasette"}


def test_two_first_runs_at_once_build_one_starter(shell, home):
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: shell("predict", "i want to"), range(2)))
    assert all({"go", "be"} <= set(run.stdout.split()) for run in runs)
    assert any("nextword build" in run.stderr for run in runs)
    [starter] = home.iterdir()
    assert shell("predict", "i want to").stderr == ""
    assert rows(starter, "SELECT min(count) FROM word WHERE kind = 'word'") == [(4,)]
    with nextword.Model() as model:
        assert model.path == starter
