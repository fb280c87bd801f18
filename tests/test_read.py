"""Plain text: encodings, line ends, compression and units."""

import bz2
import gzip
import lzma
import re
import subprocess
import sys
import tracemalloc

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword.errors import InputError, OptionError
from nextword.pipeline.read import ReadOptions, lines, open_corpus, stored, text_source

TEXTS = {
    "cp1252": [
        ["the café is open"],
        ["a naïve plan", "it costs £5"],
        ["It’s late, and she didn’t call.", "“Never mind,” he said – twice."],
        ["Schöne Grüße aus der Stadt", "Wir müssen über die Straße gehen."],
        ["Hyvää yötä ystävät", "Tänään on kylmä päivä."],
    ],
    "cp1251": [["я дома"], ["Мы пошли в лес за грибами.", "Завтра будет дождь, возьми зонт."]],
    "koi8-r": [["Мы пошли в лес за грибами.", "Завтра будет дождь, возьми зонт."]],
    "mac-roman": [["Schöne Grüße aus der Stadt", "Wir müssen über die Straße gehen für Käse."]],
}
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}
FILLER = b"the quick brown fox goes home\n" * 80_000


@pytest.fixture
def source(tmp_path):
    def save(data, name="sample.txt", **options):
        (tmp_path / name).write_bytes(data)
        return open_corpus([tmp_path / name], ReadOptions(**options)).sources[0]

    return save


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("legacy", "text"), [(legacy, text) for legacy, texts in TEXTS.items() for text in texts]
)
def test_copies_of_a_text_read_alike(source, legacy, text, end):
    for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", legacy]:
        for last in ["", end]:
            saved = source((end.join(text) + last).encode(encoding))
            assert list(saved.documents()) == text, encoding
            assert list(saved.encodings.values()) == [encoding.removesuffix("-sig")]


@pytest.mark.parametrize("end", ["", "\n"])
def test_ctrl_z_and_nul_end_nothing(source, end):
    assert list(source(f"a b\x1a\nc\0 d{end}".encode()).documents()) == ["a b\x1a", "c\0 d"]
    text = f"the café\0 is open\x1a\n\x1b[1mso late{end}"
    assert list(source(text.encode("cp1252")).documents()) == text.rstrip("\n").split("\n")


def test_only_three_things_end_a_line(source):
    line = "one\x0btwo\x0cthree\x1cfour\x85five\u2028six\u2029seven\x92s"
    assert list(source(line.encode()).documents()) == [line]


@pytest.mark.parametrize(
    ("line", "encoding"), [("at the café", "cp1252"), ("Мы пошли в лес за грибами", "cp1251")]
)
def test_an_encoding_that_shows_late(source, line, encoding):
    assert b"".join(source(FILLER + line.encode(encoding)).blocks()).endswith(f"{line}\n".encode())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("schöne Grüße\nit".encode(), b"s late"),
        (b"it", "s late\ncafé".encode()),
        (b"\xef\xbb\xbfit", b"s \x93late\x94"),
        (b"it", b"s late\n" + FILLER + "café".encode()),
        ("café\n".encode() + FILLER + b"it", b"s late"),
    ],
    ids=["after", "before", "marked", "long before", "long after"],
)
def test_a_stray_byte_in_utf8_is_refused_with_its_place(source, before, after):
    line = before.count(b"\n") + 1
    with pytest.raises(
        InputError, match=f"sample.txt, line {line}: .*0x92.* {len(before)} .*iconv"
    ):
        list(source(before + b"\x92" + after).blocks())


def test_a_character_cut_off_at_the_end_is_refused(source):
    with pytest.raises(InputError, match="line 2"):
        list(source("schön\nso müd€".encode()[:-1]).blocks())


def test_the_encoding_option_overrides(source):
    assert list(source("café".encode("cp850"), encoding="cp850").documents()) == ["café"]
    assert list(source("tea".encode("utf-16-le"), encoding="UTF-16LE").documents()) == ["tea"]
    assert list(source("tea".encode("utf-8-sig"), encoding="UTF8").documents()) == ["tea"]
    with pytest.raises(InputError, match=r"sample.txt.*--encoding"):
        list(source(b"plain text", encoding="utf-16").blocks())


@pytest.mark.parametrize(
    "option",
    [
        *({"encoding": name} for name in ["klingon", "hex", "idna"]),
        {"unit": "page"},
        {"column": ""},
        {"match": ""},
    ],
)
def test_bad_options_are_named(option):
    with pytest.raises(OptionError, match=f"--{next(iter(option))}"):
        ReadOptions(**option)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files(source, suffix):
    compress = COMPRESSORS[suffix]
    packed = compress("café one\r\n".encode("cp1252")) + compress(b"two")
    for name in [f"notes.txt.{suffix}", "notes"]:
        saved = source(packed, name)
        assert (saved.name, list(saved.documents())) == ("notes", ["café one", "two"])
        assert saved.position == saved.size == len(packed)


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("count", [10, 50_000])
def test_a_cut_off_file_is_named(source, suffix, count):
    packed = COMPRESSORS[suffix](b"".join(b"line %d\n" % number for number in range(count)))
    with pytest.raises(InputError, match=f"notes.{suffix} is cut off"):
        list(source(packed[:-9], f"notes.{suffix}").blocks())


def test_paragraphs_join_wrapped_lines(source):
    saved = source(b"\none two\r\n  three\r\n \t\r\n\r\nfour\nfive", unit="paragraph")
    assert list(saved.documents()) == ["one two three", "four five"]


@pytest.mark.parametrize("unit", ["line", "paragraph"])
def test_a_huge_line_is_never_held_whole(source, unit):
    data = "un café noir ".encode() * 3_000_000
    saved = source(data, unit=unit)
    tracemalloc.start()
    try:
        assert sum(map(len, saved.blocks())) == len(data) + 1
        assert tracemalloc.get_traced_memory()[1] < len(data) / 3
    finally:
        tracemalloc.stop()


@given(
    text=st.text("ab é€😀\n\r"),
    size=st.integers(1, 9),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_blocks_may_be_cut_anywhere(tmp_path_factory, text, size, encoding):
    text = f"x{text}"
    path = tmp_path_factory.getbasetemp() / "cut.txt"
    path.write_bytes(text.encode(encoding))
    expected = path.read_text(encoding).removesuffix("\n")
    paragraphs = [part.split() for part in re.split(r"\n *\n", expected) if part.strip()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stored, "BLOCK_SIZE", size)
        (by_line,) = open_corpus([path]).sources
        (by_paragraph,) = open_corpus([path], ReadOptions(unit="paragraph")).sources
        assert "".join(block.decode() for block in by_line.blocks()) == expected + "\n"
        assert list(by_line.documents()) == expected.split("\n")
        assert [document.split() for document in by_paragraph.documents()] == paragraphs


def test_text_in_memory(monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_SIZE", 4)
    source = text_source("chat", iter(["one\r\ntwo\nthree", "", "half \ud83d é"]))
    for _ in range(2):
        assert list(source.documents()) == ["one two three", "", "half \ufffd é"]
    assert source.position == source.size


def test_plain_text_imports_no_format_library(tmp_path):
    (tmp_path / "a.txt").write_text("café", "utf-8")
    script = (
        "import sys, nextword.commands.inputs, nextword.pipeline.read as read;"
        "list(read.open_corpus(['a.txt']).sources[0].blocks()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert not {"chardet", "markdown_it", "numpy", "pyarrow", "selectolax"} & set(loaded.split())
