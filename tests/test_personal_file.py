"""The personal file: its privacy, its versions, and processes that share it or are killed."""

import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256

import pytest
from conftest import NEXTWORD, rows, words
from reference import generated_lines

import nextword
from nextword.db.personal import file as personal_file
from nextword.db.personal.words import PersonalWords


@pytest.fixture
def db(make_db, monkeypatch):
    path = make_db("we ask him\nwe ask her\nmy code is short")
    monkeypatch.setenv("NEXTWORD_DB", str(path))
    return path


@pytest.fixture
def own():
    return PersonalWords()


def change(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_the_file_its_journal_and_its_folder_are_the_owners_alone(own):
    umask = os.umask(0)
    try:
        with personal_file.writing(own.path):
            modes = {path.name: path.stat().st_mode & 0o777 for path in own.path.parent.iterdir()}
    finally:
        os.umask(umask)
    assert modes == {"personal.db": 0o600, "personal.db-journal": 0o600}
    assert own.path.parent.stat().st_mode & 0o777 == 0o700
    own.path.chmod(0o644)  # as a restored backup may be
    own.learn("tea")
    assert own.path.stat().st_mode & 0o777 == 0o600


def test_a_running_stream_sees_every_change(db, own, shell):
    command = [NEXTWORD, "complete", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def answer():
            process.stdin.write(b"we ask q\n")
            process.stdin.flush()
            return process.stdout.readline().split()

        assert answer() == []
        own.learn("we ask Quentin")
        assert answer() == [b"Quentin"]
        own.learn("we ask Quinn, we ask Quinn")
        assert answer() == [b"Quinn", b"Quentin"]
        shell("forget", "quinn")
        assert answer() == [b"Quentin"]
        own.path.unlink()
        own.learn("we ask Qiu")
        assert answer() == [b"Qiu"]
        process.stdin.close()


def test_processes_learn_and_predict_at_once(db, own):
    script = """if True:
        import sys, nextword
        with nextword.Model(personal=True) as model:
            for _ in range(25):
                model.learn(f"we ask {sys.argv[1]} and Gone")
                assert model.complete(f"we ask {sys.argv[1][:2]}")[0].word == sys.argv[1]
                model.forget("gone")
    """
    names = ["Priya", "Quentin", "Zed", "Yuki"]
    processes = [subprocess.Popen([sys.executable, "-c", script, name]) for name in names]
    assert [process.wait() for process in processes] == [0] * 4
    expected = dict.fromkeys(["we", "ask", "and"], 100) | {name.lower(): 25 for name in names}
    assert own.summary().commonest == expected


def test_threads_learn_and_predict_with_one_model(db):
    with nextword.Model(personal=True) as model, ThreadPoolExecutor(4) as pool:

        def use(_):
            model.learn("we ask Priya")
            return words(model.complete("ask pr"))

        assert list(pool.map(use, range(40))) == [["Priya"]] * 40
        assert model.personal.summary().words == 120


@pytest.mark.parametrize("finished", [1, 3, 6])
def test_a_kill_loses_no_finished_learn(db, own, finished):
    text = "\n".join(generated_lines(0, lines=200, words=300))
    script = """if True:
        import sys, nextword
        with nextword.Model(personal=True) as model:
            while True:
                print(model.learn(sys.argv[1]).words, flush=True)
    """
    with subprocess.Popen([sys.executable, "-c", script, text], stdout=subprocess.PIPE) as process:
        sizes = [int(process.stdout.readline()) for _ in range(finished)]
        while not own.path.with_name("personal.db-journal").exists():
            assert process.poll() is None
        process.kill()
        sizes += map(int, process.stdout)
    assert own.summary().words in (sum(sizes), sum(sizes) + sizes[0])
    own.learn("tea")
    assert rows(own.path, "PRAGMA integrity_check") == [("ok",)]


def test_predicting_after_a_kill_in_the_middle_of_writing(shell, db, own):
    own.learn("we ask Priya")
    whole = own.path.read_bytes()
    script = """if True:
        import os, signal, sqlite3, sys
        file = sqlite3.connect(sys.argv[1])
        file.execute("PRAGMA cache_size = 1")
        file.execute("DELETE FROM ngram")
        file.executemany("INSERT INTO rule VALUES (?, 0)", ((str(n),) for n in range(20_000)))
        os.kill(os.getpid(), signal.SIGKILL)
    """
    assert subprocess.run([sys.executable, "-c", script, own.path]).returncode == -signal.SIGKILL
    assert own.path.read_bytes() != whole
    assert shell("complete", "ask pr").stdout == "Priya\n"


def test_a_full_disk_loses_nothing(own, tmp_path):
    import resource

    own.learn("we ask Priya")
    (tmp_path / "long.txt").write_text("\n".join(generated_lines(0, lines=2000, words=900)))
    result = subprocess.run(
        [NEXTWORD, "learn", tmp_path / "long.txt"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert result.returncode == 1 and "disk has room" in result.stderr
    assert own.summary().words == 3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: change(path, "PRAGMA user_version = 999"), "Upgrade nextword"),
        (lambda path: change(path, "PRAGMA application_id = 7"), "not a file of personal words"),
        (lambda path: path.write_text("just some text, " * 20), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
    ],
    ids=["newer", "foreign", "text", "cut off"],
)
def test_an_unusable_file_is_named_and_left_alone(shell, db, own, spoil, message):
    own.learn("we ask Priya")
    spoil(own.path)
    before = own.path.read_bytes()
    for arguments in (["predict", "we"], ["learn", "-t", "tea"], ["personal"]):
        said = shell(*arguments, ok=False).stderr
        assert message in said and str(own.path) in said
    assert own.path.read_bytes() == before
    assert shell("predict", "we", "--no-personal").stdout.startswith("ask")


def test_damage_found_during_a_query_is_not_blamed_on_the_model(db, own):
    own.learn("we ask Priya")
    [(page,)] = rows(own.path, "SELECT rootpage FROM sqlite_master WHERE name = 'ngram'")
    [(size,)] = rows(own.path, "PRAGMA page_size")
    with own.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with nextword.Model(personal=True) as model, pytest.raises(nextword.PersonalError):
        model.predict("we")


def test_an_older_file_is_read_as_it_is_and_upgraded_by_a_change(db, own, tmp_path, monkeypatch):
    own.learn("we ask Priya")
    old = own.path.read_bytes()
    later = tmp_path / "later.sql"
    later.write_text("UPDATE ngram SET spelling = upper(spelling);")
    migrations = [*personal_file.MIGRATIONS, later]
    monkeypatch.setattr(personal_file, "MIGRATIONS", migrations)
    with nextword.Model(personal=True) as model:
        assert words(model.complete("ask pr")) == ["PRIYA"]
        assert own.summary().words == 3 and own.path.read_bytes() == old
        own.learn("we ask Prue")
        assert words(model.complete("ask pr")) == ["PRIYA", "Prue"]
    assert rows(own.path, "PRAGMA user_version") == [(len(migrations),)]


def test_released_migrations_never_change():
    """Users' files have had these already. To change the format, add one."""
    released = {"1_create": "da6d83feaf73b898"}
    files = personal_file.MIGRATIONS[: len(released)]
    assert {
        f.stem: sha256(f.read_text("utf-8").encode()).hexdigest()[:16] for f in files
    } == released


def test_predicting_with_personal_words_imports_nothing_heavy(db, own):
    own.learn("we ask Priya")
    command = [sys.executable, "-X", "importtime", NEXTWORD, "predict", "we ask"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "Priya" in result.stdout and "typer" in imported
    assert not imported & {"numpy", "rich", "sqlite_utils", "apsw"}
