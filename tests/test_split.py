import gzip
import json
import resource
import subprocess
import sys

import pytest
from conftest import NEXTWORD
from hypothesis import given
from hypothesis import strategies as st

from nextword.errors import InputError, OptionError
from nextword.pipeline.read import open_corpus
from nextword.pipeline.split import is_held_out, split

LINES = [f"line number {number}" for number in range(2000)]


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("\n\n".join(LINES))
    return path


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8").splitlines()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_each_line_lands_once_and_its_copies_beside_it(notes, tmp_path):
    (tmp_path / "loud.txt").write_text("\n".join(LINES * 2).upper().replace(" ", "  "))
    counts = split(open_corpus([notes, tmp_path / "loud.txt"]), tmp_path / "out", test=0.2)
    files = contents(tmp_path / "out")
    train, test = files["train/notes.txt"], files["test/notes.txt"]
    assert sorted(train + test) == sorted(LINES)
    assert 340 < len(test) < 460
    assert [" ".join(line.lower().split()) for line in files["test/loud.txt"]] == test * 2
    assert (counts[0].source, counts[0].train, counts[0].test) == ("notes", len(train), len(test))


@given(st.text(), st.floats(0, 1), st.floats(0, 1), st.integers())
def test_a_larger_share_holds_out_the_same_lines_and_more(line, one, other, seed):
    assert is_held_out(line, min(one, other), seed) <= is_held_out(line, max(one, other), seed)


def test_the_seed_alone_decides(shell, notes, tmp_path):
    result = shell("split", notes, "--json", env={"PYTHONHASHSEED": "1"})
    shell("split", "-", "-o", "piped", input=notes.read_text(), env={"PYTHONHASHSEED": "2"})
    split(open_corpus([notes]), tmp_path / "other", seed=1)
    held_out = contents(tmp_path / "split")["test/notes.txt"]
    assert held_out == contents(tmp_path / "piped")["test/stdin.txt"]
    assert held_out != contents(tmp_path / "other")["test/notes.txt"]
    assert json.loads(result.stdout) == [
        {"source": "notes", "train": 2000 - len(held_out), "test": len(held_out)}
    ]
    assert "Read as utf-8" in result.stderr


def test_nothing_is_written_over_unasked(notes, tmp_path):
    out = tmp_path / "out"
    split(open_corpus([notes]), out)
    before = contents(out)
    with pytest.raises(OptionError, match="--replace"):
        split(open_corpus([notes]), out, seed=1)
    with pytest.raises(OptionError, match="one of the inputs"):
        split(open_corpus([out / "train"]), out, replace=True)
    (tmp_path / "other.txt").write_text(notes.read_text())
    with pytest.raises(OptionError, match=r"notes.txt is not part of this split"):
        split(open_corpus([tmp_path / "other.txt"]), out, replace=True)
    with pytest.raises(OptionError, match="not a folder"):
        split(open_corpus([notes]), tmp_path / "other.txt")
    assert contents(out) == before
    split(open_corpus([notes]), out, seed=1, replace=True)
    assert contents(out).keys() == before.keys()
    assert contents(out) != before


def test_a_failure_keeps_the_earlier_split(notes, tmp_path):
    out = tmp_path / "out"
    split(open_corpus([notes]), out)
    before = contents(out)
    (tmp_path / "cut.gz").write_bytes(gzip.compress(notes.read_bytes() * 40)[:-20])
    with pytest.raises(InputError, match="cut off"):
        split(open_corpus([notes, tmp_path / "cut.gz"]), out, seed=1, replace=True)
    full_disk = subprocess.run(
        [NEXTWORD, "split", notes, "-o", out, "--seed", "1", "--replace"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
        capture_output=True,
        text=True,
    )
    assert f"Cannot write to {out}" in full_disk.stderr
    assert contents(out) == before


def test_the_next_run_clears_what_a_killed_one_left(notes, tmp_path):
    out = tmp_path / "out"
    killed = f"""
import os, pathlib
from nextword.pipeline.read import open_corpus
from nextword.pipeline.split import split
split(open_corpus([{str(notes)!r}]), pathlib.Path({str(out)!r}), progress=lambda *_: os._exit(9))
"""
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    assert any(out.iterdir())
    split(open_corpus([notes]), out)
    assert sorted(path.name for path in out.iterdir()) == ["test", "train"]


def test_an_empty_side_is_refused(tmp_path):
    (tmp_path / "one.txt").write_text("the same\n" * 50)
    with pytest.raises(InputError, match="Too little text in one"):
        split(open_corpus([tmp_path / "one.txt"]), tmp_path / "out")
    assert contents(tmp_path / "out") == {}


@pytest.mark.parametrize("share", [0, 1, 10, -0.1, float("nan")])
def test_a_bad_share_is_named(notes, tmp_path, share):
    with pytest.raises(OptionError, match="--test"):
        split(open_corpus([notes]), tmp_path / "out", test=share)
