"""Folders, archives and pipes: which files are read, and under what names."""

import gzip
import io
import os
import random
import sqlite3
import sys
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from nextword.commands.inputs import note_reading
from nextword.errors import InputError, OptionError
from nextword.pipeline.read import ReadOptions, open_corpus

SWIFTKEY = {
    f"final/{tag}/{tag}.{kind}.txt": f"{tag} {kind}\r\n"
    for tag in ["de_DE", "en_US", "fi_FI", "ru_RU"]
    for kind in ["blogs", "news", "twitter"]
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read(*inputs, **options):
    corpus = open_corpus(inputs, ReadOptions(**options))
    return {source.name: list(source.documents()) for source in corpus.sources}


def test_a_folder_skips_and_lists_what_is_not_text():
    save(
        {
            "in/a.txt": "one",
            "in/deep/b.md": "*two*",
            "in/.secret": "no",
            "in/.git/config": "no",
            "in/blank.txt": "\ufeff \n",
            "in/noise.txt": random.Random(0).randbytes(3000),
            "in/paper.pdf": "%PDF-1.4\nplain",
            "in/letter.docx": zipped({"word/document.xml": "<w>no</w>"}),
            "in/copy.zip": zipped({"a.txt": "one"}),
        }
    )
    with closing(sqlite3.connect("in/model.db")) as database:
        database.execute("CREATE TABLE word (id)")
    Path("in/deep/loop").symlink_to("..")
    Path("in/gone.txt").symlink_to("nowhere")
    os.mkfifo("in/pipe")

    assert read("in") == {"a": ["one"], "b": ["two"]}
    corpus = open_corpus(["in"])
    assert corpus.paths == [Path("in/a.txt"), Path("in/deep/b.md")]
    left_out = {path.name for path in Path("in").iterdir()} - {"a.txt", "deep"}
    assert {Path(name).name for name, _ in corpus.skipped} == left_out


def test_many_files_are_one_source_and_get_a_short_note(capsys):
    save({f"diary/{day:03}.txt": f"day {day}" for day in range(200)})
    save({"diary/old.txt": "the café".encode("cp1252"), "diary/.lock": ""})
    corpus = open_corpus(["diary"])
    (source,) = corpus.sources
    assert source.name == "diary"
    assert list(source.documents()) == [*(f"day {day}" for day in range(200)), "the café"]
    assert source.position == source.size
    assert list(source.files[7].documents()) == ["day 7"]
    assert source.files[7].identity == str(Path("diary/007.txt").resolve())

    note_reading(corpus)
    assert capsys.readouterr().err.splitlines() == [
        "Skipped (hidden): diary/.lock",
        "Read as utf-8: diary/000.txt, diary/001.txt, diary/002.txt and 197 more",
        "Read as cp1252: diary/old.txt",
    ]


def test_equal_names_stay_apart():
    save({"a/notes.txt": "1", "b/notes.txt": "2", "b/Todo.md": "3", "b/todo.txt": "4"})
    assert read("a", "b") == {"a-notes": ["1"], "Todo": ["3"], "b-notes": ["2"], "todo-2": ["4"]}


def test_a_name_that_is_not_utf8_can_be_stored():
    save({os.fsdecode(b"in/caf\xe9.txt"): "one"})
    assert read("in") == {"caf\ufffd": ["one"]}


def test_a_file_is_one_input_by_any_name():
    save({"in/a.txt": "one", "other.txt": "one"})
    Path("soft.txt").symlink_to("in/a.txt")
    Path("hard.txt").hardlink_to("in/a.txt")
    names = ["in/a.txt", "in/../in/a.txt", "soft.txt", "hard.txt"]
    assert read(*names, "in", "in/a.txt") == {"a": ["one"]}
    corpus = open_corpus(["in"])
    for name in names:
        with pytest.raises(OptionError, match="one of the inputs"):
            corpus.refuse_output(Path(name))
    corpus.refuse_output(Path("other.txt"))
    corpus.refuse_output(Path("new.db"))


@pytest.mark.parametrize("holder", ["swiftkey.zip", "final"])
def test_languages_are_mixed_only_when_asked(holder):
    save({"swiftkey.zip": zipped(SWIFTKEY), **SWIFTKEY})
    with pytest.raises(OptionError, match=r"de_DE, en_US, fi_FI, ru_RU.*--match '\*en_US\*'"):
        read(holder)
    assert read(holder, match="*en_US*") == {
        f"en_US.{kind}": [f"en_US {kind}"] for kind in ["blogs", "news", "twitter"]
    }
    assert list(read(holder, match="fi_FI.news.txt")) == ["fi_FI.news"]
    assert len(read(holder, match="*")) == 12
    with pytest.raises(InputError, match=f"No file in {holder} matches"):
        read(holder, match="en_US")


def test_zip_members_are_read_like_files():
    members = {
        "texts/": "",
        "texts/a.txt.gz": gzip.compress("the café".encode("utf-16")),
        "texts/b.csv": "id,text\n1,two words",
        "__MACOSX/texts/._a.txt": "no",
    }
    save({"all.zip": zipped(members)})
    assert read("all.zip", "./all.zip") == {"a": ["the café"], "b": ["two words"]}
    corpus = open_corpus(["all.zip"])
    assert corpus.paths == [Path("all.zip")]
    assert corpus.files[1].identity == f"{Path('all.zip').resolve()}/texts/b.csv"


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (b"red fox", {}),
        (gzip.compress("red fox".encode("utf-16")), {}),
        (zipped({"stdin.txt": "red fox"}), {}),
        (b"id,text\n1,red fox", {"column": "text"}),
        (b'{"text": "red fox"}', {"column": "text"}),
    ],
)
def test_standard_input_can_be_read_twice(monkeypatch, data, options):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    (source,) = open_corpus(["-"], ReadOptions(**options)).sources
    assert (source.name, source.size, source.files[0].identity) == ("stdin", None, None)
    assert list(source.documents()) == list(source.documents()) == ["red fox"]


def test_a_pipe_given_by_path():
    reader, writer = os.pipe()
    os.write(writer, b"red fox")
    os.close(writer)
    assert list(read(f"/dev/fd/{reader}").values()) == [["red fox"]]
    os.close(reader)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.txt", "No such file"),
        ("empty.txt", "no text"),
        ("bare", "no text"),
        ("paper.pdf", "a PDF.*pdftotext"),
        ("letter.docx", "binary"),
        ("cut.zip", "cut off"),
        ("cut.parquet", "cut off"),
        ("texts.tar.gz", "tar archive.*Unpack"),
    ],
)
def test_bad_inputs_fail_before_any_reading(name, cause):
    save({"empty.txt": "", "paper.pdf": b"%PDF-1.7\n%\xe2\xe3", "cut.parquet": b"PAR1\x15\x04"})
    save({"cut.zip": zipped(SWIFTKEY)[:-40], "letter.docx": zipped({"word/document.xml": "x"})})
    Path("bare").mkdir()
    with tarfile.open("texts.tar.gz", "w:gz") as archive:
        archive.add("paper.pdf")
    with pytest.raises(InputError, match=cause) as error:
        open_corpus([name])
    assert name in str(error.value)


def test_a_damaged_member_is_named():
    save({"all.zip": zipped({"a.txt": "one two " * 9000 + "end"}).replace(b"end", b"and")})
    with pytest.raises(InputError, match=r"all.zip/a.txt is cut off or damaged"):
        read("all.zip")


def test_an_option_that_would_do_nothing_is_refused():
    save({"a.txt": "one\ntwo"})
    with pytest.raises(OptionError, match="--match"):
        read("a.txt", match="*.md")
    with pytest.raises(InputError, match=r"a.txt has no column named 'text'"):
        read("a.txt", column="text")
