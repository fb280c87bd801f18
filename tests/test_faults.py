"""Whatever goes wrong while a file is written, the old one stays whole."""

import re
import signal
import subprocess
from functools import partial
from typing import NamedTuple

import httpx
import pytest
from conftest import NEXTWORD, tables, words
from reference import generated_lines

import nextword
from nextword.db.draft import drafting

pytest.importorskip("resource")
from faults import PATIENCE, START, Run, fill_disk, interrupt, kill, pause

OLD_TEXT = "tea is cold\ntea is cold"
NEW_TEXT = "\n".join(["tea is hot"] * 2 + generated_lines(1, lines=80))


class Job(NamedTuple):
    """A command that replaces `target`, which is alone in its folder."""

    arguments: list
    target: object
    old: bytes
    new: bytes
    moments: list

    def run(self, **fault):
        return Run(*self.arguments, **fault).finish()

    def leftovers(self):
        return [path for path in self.target.parent.rglob("*") if path != self.target]


@pytest.fixture
def text(tmp_path):
    (tmp_path / "new.txt").write_text(NEW_TEXT)
    return tmp_path / "new.txt"


@pytest.fixture
def db(make_db, tmp_path):
    (tmp_path / "models").mkdir()
    return make_db(OLD_TEXT).rename(tmp_path / "models" / "model.db")


@pytest.fixture(params=["build --keep-text", "import", "tune", "export"])
def job(request, db, text, make_db, tmp_path):
    command, *options = request.param.split()
    target, arguments = db, [text, "--db", db, "--replace", *options]
    if command == "import":
        arguments[0] = nextword.export(tmp_path / "new.arpa", make_db(NEW_TEXT)).path
    if command == "tune":
        nextword.build(text, db, replace=True)
        text.write_text("\n".join(generated_lines(1, lines=110)[80:]))
        arguments = [text, "--db", db]
    if command == "export":
        target = db.rename(db.with_suffix(".arpa"))
        target.write_text("an earlier export")
        arguments = [target, "--db", make_db(NEW_TEXT), "--replace"]
    old = target.read_bytes()
    rehearsal = Run(command, *arguments).finish()
    assert rehearsal.status == 0, rehearsal.errors
    # The last sync is that of the folder, after the file has taken its place.
    job = Job([command, *arguments], target, old, target.read_bytes(), rehearsal.moments[1:-1])
    assert job.new != job.old and len(job.moments) > 2
    target.write_bytes(old)
    return job


def best(db):
    with nextword.Model(db) as model:
        return words(model.predict("tea is", k=1))


def test_a_kill_at_any_stage(job):
    for moment in job.moments:
        assert job.run(fault=kill, at=moment).status == -signal.SIGKILL
        assert job.target.read_bytes() == job.old, moment
        assert job.leftovers()
        for path in job.leftovers():
            try:
                nextword.Model(path).close()
            except nextword.ModelError:
                continue
            assert (moment, path.stat().st_size) == (job.moments[-1], len(job.new))
            finished = tables(path)
    assert job.run().status == 0
    assert job.leftovers() == []
    assert job.target.suffix != ".db" or tables(job.target) == finished


def test_ctrl_c_at_any_stage(job):
    for moment in job.moments:
        assert job.run(fault=interrupt, at=moment).status == 130, moment
        assert (job.target.read_bytes(), job.leftovers()) == (job.old, []), moment


def test_a_full_disk_at_any_stage(job):
    # Nothing is written after the last sync. Limits short of the file's size stop other writes.
    faults = [(fill_disk, moment) for moment in job.moments[:-1]]
    faults += [(partial(fill_disk, room=len(job.new) * n // 5), START) for n in range(5)]
    for fault, moment in faults:
        run = job.run(fault=fault, at=moment)
        assert run.status == 1, moment
        assert f"Cannot write {job.target}" in run.errors and "disk space" in run.errors, run.errors
        assert (job.target.read_bytes(), job.leftovers()) == (job.old, []), moment


def test_a_first_build_that_is_killed_leaves_no_model(text, tmp_path):
    Run("build", text, "--db", tmp_path / "first.db", fault=kill, at="sync 1").finish()
    with pytest.raises(nextword.ModelError, match="There is no model"):
        nextword.Model(tmp_path / "first.db")
    assert best(nextword.build(text, tmp_path / "first.db").path) == ["hot"]


def test_a_killed_builds_scratch_is_cleared_but_not_a_running_ones(text, tmp_path):
    scratch = tmp_path / "scratch"
    (scratch / "nextword-notes").mkdir(parents=True)

    def build(name, **fault):
        return Run("build", text, "--db", tmp_path / name, "--scratch", scratch, **fault)

    running = build("running.db", fault=pause, at="Counting").reach("Counting")
    in_use = set(scratch.iterdir())
    build("killed.db", fault=kill, at="Counting").finish()
    assert set(scratch.iterdir()) > in_use
    assert build("next.db").finish().status == 0
    assert set(scratch.iterdir()) == in_use
    assert running.resume().finish().status == 0
    assert list(scratch.iterdir()) == [scratch / "nextword-notes"]


def test_a_bad_scratch_folder_is_named(db, text, tmp_path):
    arguments = ["build", text, "--db", db, "--replace", "--scratch"]
    full = Run(*arguments, tmp_path / "scratch", fault=fill_disk, at="Encoding").finish()
    assert f"Cannot use --scratch {tmp_path / 'scratch'}" in full.errors
    assert f"Cannot use --scratch {text}" in Run(*arguments, text).finish().errors
    assert best(db) == ["cold"] and not list((tmp_path / "scratch").iterdir())


def test_a_failure_to_read_is_not_called_a_failure_to_write(db, tmp_path):
    with pytest.raises(nextword.NextwordError) as failure, drafting(db, replace=True):
        (tmp_path / "gone.txt").read_text()
    assert "gone.txt" in str(failure.value) and "Cannot write" not in str(failure.value)


@pytest.mark.parametrize("replace", [True, False])
def test_a_second_build_says_that_it_waits_its_turn(text, tmp_path, replace):
    db = tmp_path / "models" / "model.db"
    (tmp_path / "other.txt").write_text(OLD_TEXT)
    first = Run("build", text, "--db", db, fault=pause, at="Loading").reach("Loading")
    second = Run("build", tmp_path / "other.txt", "--db", db, *["--replace"] * replace)
    assert "Waiting for another nextword" in second.stderr.readline()
    assert not db.exists()
    assert first.resume().finish().status == 0
    assert second.finish().status == (0 if replace else 1)
    assert replace or "already holds a model" in second.errors
    assert best(db) == ["cold" if replace else "hot"]
    assert list(db.parent.iterdir()) == [db]


def test_readers_never_see_a_torn_model_while_builds_race(db, text, tmp_path):
    (tmp_path / "other.txt").write_text(OLD_TEXT)
    texts = [text, tmp_path / "other.txt"] * 3
    runs = [Run("build", source, "--db", db, "--replace") for source in texts]
    while any(run.is_running() for run in runs):
        assert best(db) in (["hot"], ["cold"])
    assert [run.finish().status for run in runs] == [0] * len(runs)
    assert list(db.parent.iterdir()) == [db]


def test_a_stream_keeps_its_model_through_a_rebuild(db, text):
    command = [NEXTWORD, "predict", "-", "-k", "1", "--db", db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as stream:

        def ask(question):
            stream.stdin.write(question + b"\n")
            stream.stdin.flush()
            return stream.stdout.readline()

        assert ask(b"tea") == b"is\n"
        rebuild = Run("build", text, "--db", db, "--replace", fault=pause, at="sync 1")
        rebuild.reach("sync 1")
        assert ask(b"tea is") == b"cold\n"
        assert rebuild.resume().finish().status == 0
        assert (ask(b"some tea is"), best(db)) == (b"cold\n", ["hot"])
        stream.stdin.close()
    assert stream.returncode == 0


def test_a_server_keeps_its_model_through_a_rebuild(db, text):
    command = [NEXTWORD, "serve", "--host", "127.0.0.1", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            [origin] = re.findall(r"http://127\.0\.0\.1:\d+", server.stderr.readline())
            with httpx.Client(base_url=origin, trust_env=False, timeout=PATIENCE) as client:
                assert client.get("/-/nextword/predict.json?q=tea").json()[0]["word"] == "is"
                nextword.build(text, db, replace=True)
                answer = client.get("/-/nextword/predict.json?q=tea+is").json()
                found = client.get("/model/word.json?_shape=array&kind=word").json()
        finally:
            server.kill()
    assert (answer[0]["word"], best(db)) == ("cold", ["hot"])
    assert {row["text"] for row in found} == {"tea", "is", "cold"}


def test_a_file_that_appears_during_a_build_is_not_replaced(text, tmp_path):
    db = tmp_path / "model.db"
    build = Run("build", text, "--db", db, "--replace", fault=pause, at="sync 1").reach("sync 1")
    db.write_text("my notes")
    assert "not replaced" in build.resume().finish().errors
    assert db.read_text() == "my notes"
