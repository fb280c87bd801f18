"""Models at awkward paths, and paths that must not be written."""

import os
import resource
import shutil
import subprocess

import pytest
from conftest import NEXTWORD

import nextword


@pytest.fixture
def db(make_db):
    return make_db("tea is cold")


@pytest.fixture
def text(tmp_path):
    (tmp_path / "new.txt").write_text("tea is hot\ntea is hot")
    return tmp_path / "new.txt"


def best(db):
    with nextword.Model(db) as model:
        return [model.predict("tea is")[0].word]


def test_a_rebuild_keeps_a_link_and_the_permissions(db, text, tmp_path):
    db.chmod(0o640)
    (tmp_path / "link.db").symlink_to(db)
    nextword.build(text, tmp_path / "link.db", replace=True)
    assert (tmp_path / "link.db").is_symlink()
    assert (best(db), db.stat().st_mode & 0o777) == (["hot"], 0o640)


@pytest.mark.parametrize("write", [nextword.build, nextword.import_arpa])
def test_an_output_that_is_an_input_is_refused(write, db, tmp_path):
    source = nextword.export(tmp_path / "source.arpa", db).path
    before = source.read_bytes()
    (tmp_path / "soft.db").symlink_to(source)
    (tmp_path / "hard.db").hardlink_to(source)
    for name in ("source.arpa", f"{db.parent}/../source.arpa", "soft.db", "hard.db"):
        with pytest.raises(nextword.OptionError, match="one of the inputs"):
            write(source, tmp_path / name, replace=True)
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    "name",
    ["a b", "what?mode=rw", "no#1", "100%41", "модель é", "it's", "file:x", "[a]*", "-", "a\nb",
     os.fsdecode(b"caf\xe9")],
)  # fmt: skip
def test_odd_paths(text, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    built = nextword.build(text, f"{name}/{name}", keep_text=True, scratch=f"{name}/{name}.d").path
    arpa = nextword.export(f"{name}/{name}.arpa.gz", built).path
    imported = nextword.import_arpa(arpa, f"{name}.db").path
    assert best(built) == best(imported) == ["hot"]
    left = {path.name for path in (tmp_path / name).iterdir()}
    assert left == {name, f"{name}.d", f"{name}.arpa.gz"}


@pytest.mark.parametrize("name", [".", "new.txt/model.db", "x" * 250, "x" * 300])
def test_paths_that_cannot_hold_a_model(text, tmp_path, name):
    with pytest.raises(nextword.ModelError):
        nextword.build(text, tmp_path / name, replace=True)
    with pytest.raises(nextword.ModelError):
        nextword.Model(tmp_path / name)


@pytest.fixture
def unprivileged():
    """Run the command so that permissions bind it, even for root."""
    prefix = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    if prefix and (not shutil.which("setpriv") or subprocess.call([*prefix, "true"])):
        pytest.skip("Permissions do not bind root, and setpriv cannot help.")
    return lambda *arguments: subprocess.run(
        [*prefix, NEXTWORD, *arguments], capture_output=True, text=True
    )


def test_a_read_only_folder(db, text, unprivileged):
    db.chmod(0o444)
    db.parent.chmod(0o555)
    assert unprivileged("predict", "tea is", "-k1", "--db", db).stdout == "cold\n"
    refusal = unprivileged("build", text, "--db", db, "--replace").stderr
    assert refusal.startswith(f"Error: Cannot write {db}: Permission denied.")
    db.parent.chmod(0)
    refusal = unprivileged("predict", "tea", "--db", db).stderr
    assert refusal.startswith(f"Error: Cannot read {db}: Permission denied.")
    db.parent.chmod(0o755)


@pytest.mark.parametrize("lines", [200, 20_000])  # within one write buffer, and beyond
def test_a_full_temporary_folder_is_named(lines):
    result = subprocess.run(
        [NEXTWORD, "build", "-"],
        input="tea is hot\n" * lines,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and "TMPDIR" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_first_run_that_cannot_write_says_how_to_move(shell, text):
    said = shell("predict", "tea", ok=False, env={"NEXTWORD_HOME": str(text)}).stderr
    assert "Cannot write" in said and "NEXTWORD_HOME" in said
