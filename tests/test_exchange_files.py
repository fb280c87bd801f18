"""ARPA files as other toolkits write them, and as they get damaged."""

import bz2
import gzip
import lzma
import random
import re
from zipfile import ZipFile

import pytest
from arpa_files import SMALL, arpa_text, random_model
from conftest import tables, words

import nextword

CMU_PREAMBLE = """Language model created by QuickLM
Beginning of data mark: \\data\\
ngram 1=nr            # number of 1-grams

\\1-grams:
p_1     wd_1 bo_wt_1
\\2-grams:
\\end\\

"""
_, BIGRAMS, TRIGRAMS = re.split(r"(?=\\[23]-grams)", SMALL.removesuffix("\\end\\\n"))
DIALECTS = {
    "spaces": SMALL.replace("\t", " ").encode(),
    "aligned": SMALL.replace("\t", "  \t ").replace("\n", " \n  ").replace("=", "=   ").encode(),
    "zero backoffs": re.sub(r"(?m)^(-[^\t]*\t[^\t\n]*)$", r"\1\t0", SMALL).encode(),
    "exponents": SMALL.replace("-0.05", "-5E-02").replace("-0.9", "-.9").encode(),
    "CRLF": SMALL.replace("\n", "\r\n").encode(),
    "text before": (CMU_PREAMBLE + SMALL).encode(),
    "text after": (SMALL + "Made on Tuesday\n\\data\\\n").encode(),
    "no blank lines": SMALL.replace("\n\n", "\n").rstrip().encode(),
    "more blank lines": SMALL.replace("\n", "\n\n").encode(),
    "sections swapped": SMALL.replace(BIGRAMS + TRIGRAMS, TRIGRAMS + BIGRAMS).encode(),
    "byte-order mark": SMALL.encode("utf-8-sig"),
    "UTF-16": SMALL.encode("utf-16"),
    "gzip": gzip.compress(SMALL.encode()),
    "bzip2": bz2.compress(SMALL.encode()),
    "xz": lzma.compress(SMALL.encode()),
}


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "model.arpa"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return nextword.import_arpa(path, tmp_path / "model.db", replace=True, **options).path

    return load


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_give_one_model(load, dialect):
    assert DIALECTS[dialect] != SMALL.encode()
    assert tables(load(DIALECTS[dialect])) == tables(load(SMALL))


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (re.sub(r"\t-0\.\d\n", "\n", SMALL), "cold"),
        (SMALL.replace("cold", "tiède").encode("latin-1"), "tiède"),
        (SMALL.replace("-2.5\t", "2e-7\t"), "hot"),
    ],
    ids=["no backoff column", "Latin-1", "a certainty rounded up"],
)
def test_other_dialects(load, content, word):
    with nextword.Model(load(content)) as model:
        assert words(model.predict("tea is", k=1)) == [word]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ngram 2=4", "ngram 2=5", r"line 3: .* 5 2-grams, but the file has 4.*`ngram 2=4`"),
        ("ngram 1=7", "ngram 1=6", r"line 2: .* 6 1-grams, but the file has 7"),
        ("ngram 2=4", "ngram two", r"line 3: 'ngram two' is not a count"),
        ("ngram 3=2\n", "", r"line 20: the header does not list this section"),
        ("\\1-grams:", "\\2-grams:", r"line 6: \\1-grams: must come first"),
        ("\\3-grams:", "\\1-grams:", r"line 21: the 1-grams must all come first"),
        ("\\3-grams:", "", r"line 22: .*has no number where a 2-gram has its backoff"),
        ("-0.9\thot", "-0,9\thot", r"line 12: .*has no number where a 1-gram has its probability"),
        ("-0.9\thot", "nan\thot", r"line 12: .*has no number"),
        ("-0.9\thot", "0.9\thot", r"line 12: .*above 0"),
        ("-0.3\tis hot", "-0.3\tis", r"line 18: .*is not a probability, a 2-gram"),
        ("-0.3\tis hot", "-0.3\tis hot 0 0", r"line 18: .*is not a probability, a 2-gram"),
        ("\tis cold", "\tis \x1b[2J", r"line 19: '\\x1b\[2J' in this 2-gram is not among"),
        ("\\end\\\n", "", r"line 24: the file is cut off"),
        ("s hot\n\n\\end\\\n", "", r"line 23: the file is cut off"),
        ("\\data\\", "", r"not an ARPA file.*nextword build"),
        ("\\data\\", "iARPA\n\n\\data\\", r"compile-lm"),
        ("\\data\\", "mmap lm http://kheafield.com/code", r"KenLM's binary format"),
        (SMALL, "\\data\\\n\\end\\\n", r"has no n-grams"),
        (SMALL, arpa_text({"<s>": -1, ",": -1}), r"has no words"),
    ],
)
def test_a_malformed_file_gets_its_line_and_changes_nothing(load, tmp_path, old, new, message):
    before = load(SMALL).read_bytes()
    with pytest.raises(nextword.InputError, match=rf"model\.arpa.*{message}"):
        load(SMALL.replace(old, new))
    assert (tmp_path / "model.db").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.arpa", "model.db"]


@pytest.mark.parametrize("seed", range(8))
def test_lines_are_counted_across_blocks(load, tiny_batches, seed):
    lines = (CMU_PREAMBLE + arpa_text(random_model(seed, 4, 80, 300)[0])).split("\n")
    place = random.Random(seed).choice([n for n, line in enumerate(lines) if "\t" in line])
    lines[place] = f"x{lines[place]}"
    with pytest.raises(nextword.InputError, match=f"line {place + 1}: 'x-"):
        load("\r\n".join(lines))


@pytest.mark.parametrize("content", [SMALL.encode(), DIALECTS["gzip"]], ids=["plain", "gzip"])
def test_a_file_cut_anywhere_is_refused(load, content):
    for size in range(0, len(content) - 1, 3):
        with pytest.raises(nextword.InputError):
            load(content[:size])


def test_a_zip_archive_must_hold_one_file(load, tmp_path):
    with ZipFile(tmp_path / "lm.zip", "w") as archive:
        archive.writestr("lm/english.arpa", SMALL)
    imported = nextword.import_arpa(tmp_path / "lm.zip", tmp_path / "zipped.db").path
    assert tables(imported) == tables(load(SMALL))
    with ZipFile(tmp_path / "lm.zip", "a") as archive:
        archive.writestr("lm/other.arpa", SMALL)
    with pytest.raises(nextword.InputError, match="holds 2 files"):
        nextword.import_arpa(tmp_path / "lm.zip", imported, replace=True)


def test_any_one_wrong_byte_is_refused_or_gives_a_working_model(load):
    rng, outcomes = random.Random(0), set()
    for _ in range(120):
        content = bytearray(SMALL.encode())
        content[rng.randrange(len(content))] = rng.choice(b"\0\t\n\r \\-+.019e=<x\xff")
        try:
            path = load(bytes(content))
        except nextword.NextwordError:
            outcomes.add("refused")
        else:
            with nextword.Model(path) as model:
                assert model.predict("tea is")
            outcomes.add("imported")
    assert outcomes == {"refused", "imported"}
