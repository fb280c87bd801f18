"""Exported files say what the model says, to KenLM and to spreadsheets."""

import csv
import json
import sqlite3
from contextlib import closing
from math import log10

import pytest
from arpa_files import ROUNDING, arpa_text, backed_off, random_model, read_arpa, texts_for
from conftest import rows, words
from reference import Reference, count_ngrams, generated_lines, sentences_of
from xopen import xopen

import nextword
from nextword.text.tokenizer import Tokenizer

LINES = generated_lines(3, lines=250)
HELD_OUT = [*LINES[:15], *(" ".join(line.split()[::-1]) for line in LINES[15:30])]
BUILDS = [
    *({"order": order} for order in range(1, 7)),
    {"order": 5, "min_count": 2},
    {"order": 6, "min_count": 500},
    {"order": 4, "vocab": 20},
]


def exported(db):
    path = db.with_suffix(".out.arpa")
    nextword.export(path, db)
    return path


def reimported(path):
    return nextword.import_arpa(path, path.with_suffix(".db")).path


def without_some_spelling_rows(db):
    """Drop longer rows as a size limit might: each row that stays keeps its suffix."""
    with closing(sqlite3.connect(db)) as connection, connection:
        dropped = """word % 3 = 0 AND context IN (
            SELECT context FROM context_text WHERE text != '' AND text NOT LIKE '%a')"""
        for table in ("ngram", "ngram_by_word"):
            connection.execute(f"DELETE FROM {table} WHERE {dropped}")
    return db


@pytest.fixture(params=[*BUILDS, "dropped", "imported"], ids=str)
def case(request, make_db, tmp_path, tiny_batches):
    """A model, and sentences to score."""
    if request.param == "dropped":
        return without_some_spelling_rows(make_db(LINES[:120])), HELD_OUT
    if request.param == "imported":
        arpa, _ = random_model(5, 6)
        (tmp_path / "other.arpa").write_text(arpa_text(arpa, 6))
        return reimported(tmp_path / "other.arpa"), list(filter(None, texts_for(arpa, 5)))
    return make_db(LINES[:120], **request.param), [*HELD_OUT, f"zzz {LINES[0]}"]


def assert_same_scores(peer, db, sentences):
    with nextword.Model(db) as model:
        for sentence in sentences:
            ours = [
                chance and log10(chance) for _, chance in model.sentence_probabilities(sentence)
            ]
            theirs = [
                None if unknown else score for score, _, unknown in peer.full_scores(sentence)
            ]
            assert theirs == pytest.approx(ours, abs=1e-4), sentence


def test_kenlm_gives_our_probabilities(case):
    kenlm = pytest.importorskip("kenlm")
    db, sentences = case
    assert_same_scores(kenlm.Model(str(exported(db))), db, sentences)


def test_every_ngram_has_its_prefix_and_suffix_and_comes_back_the_same(case):
    db, sentences = case
    path = exported(db)
    arpa = read_arpa(path.read_text())
    for ngram in (ngram.split() for ngram in arpa if " " in ngram):
        assert " ".join(ngram[1:]) in arpa and " ".join(ngram[:-1]) in arpa
    with nextword.Model(db) as model, nextword.Model(reimported(path)) as copy:
        for sentence in sentences:
            text = sentence.rpartition(" ")[0]
            first, second = (
                [(s.word.lower(), s.score) for s in one.predict(text, 8, "kneser-ney")]
                for one in (model, copy)
            )
            assert first == second


@pytest.mark.parametrize("min_count", [1, 2])
def test_the_file_is_kneser_ney_by_its_definition(make_db, min_count):
    arpa = read_arpa(exported(make_db(LINES, order=4, min_count=min_count)).read_text())
    reference = Reference(LINES, 4, min_count)
    for sentence in HELD_OUT:
        context = reference.context(sentence.rpartition(" ")[0])
        found = [backed_off(arpa, context, token) for token in reference.tokens]
        expected = [log10(reference.kneser_ney(context, token)) for token in reference.tokens]
        assert found == pytest.approx(expected, abs=ROUNDING)


def test_a_size_limited_model_gains_the_ngrams_that_spell_its_contexts(make_db):
    kenlm = pytest.importorskip("kenlm")
    db = make_db(generated_lines(3, lines=3000), max_size="500KB", blend=False)
    path = exported(db)
    [(stored,)] = rows(db, "SELECT count(*) FROM ngram")
    assert len(read_arpa(path.read_text())) > stored + 1  # one more is <s>
    assert_same_scores(kenlm.Model(str(path)), db, HELD_OUT)


def test_imported_top_k_is_that_of_kenlm(make_db, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    # Shifting the values at random leaves a well-formed file that is not interpolated.
    arpa = read_arpa(exported(make_db(LINES, order=4, min_count=2)).read_text())
    shifted = {
        ngram: (round(probability - place % 7 / 3, 5), backoff)
        for place, (ngram, (probability, backoff)) in enumerate(arpa.items())
    }
    (tmp_path / "shifted.arpa").write_text(arpa_text(shifted))
    peer = kenlm.Model(str(tmp_path / "shifted.arpa"))
    vocabulary = [token for token in arpa if token.isalpha()]
    with nextword.Model(reimported(tmp_path / "shifted.arpa")) as model:
        for text in (sentence.rpartition(" ")[0] for sentence in HELD_OUT):
            scores = {
                w: list(peer.full_scores(f"{text} {w}", eos=False))[-1][0] for w in vocabulary
            }
            found = [scores[word.lower()] for word in words(model.predict(text, 10))]
            assert found == pytest.approx(sorted(scores.values())[:-11:-1], abs=2 * ROUNDING)


def test_every_kind_of_token_survives_a_round_trip(make_db):
    text = """"Well," Dr. O’Neil said — at 5pm (see www.example.com)… ¿qué? İstanbul's 40% :)
        मुझे हिन्दी पसंद। U.S. e-mail a@b.org #tag @me 2020-01-02 x < y; R&D \\ _ ™ straße!"""
    first = exported(make_db(text))
    expected = {token for sentence in Tokenizer().sentences(text) for token in sentence}
    unigrams = {ngram for ngram in read_arpa(first.read_text("utf-8")) if " " not in ngram}
    assert unigrams == expected | {"<unk>"}
    assert exported(reimported(first)).read_bytes() == first.read_bytes()


@pytest.mark.parametrize(
    ("ending", "magic"),
    [("gz", b"\x1f\x8b"), ("bz2", b"BZh"), ("XZ", b"\xfd7zXZ"), ("zst", b"\x28\xb5\x2f\xfd")],
)
def test_compressed_files(make_db, tmp_path, ending, magic):
    db = make_db("tea is hot")
    path = nextword.export(tmp_path / f"model.arpa.{ending}", db).path
    assert path.read_bytes().startswith(magic)
    assert exported(reimported(path)).read_bytes() == exported(db).read_bytes()


def test_csv_has_the_exact_counts(make_db, tmp_path):
    summary = nextword.export(tmp_path / "counts.csv.gz", make_db(LINES, order=3))
    with xopen(summary.path, newline="") as file:
        found = [
            (int(r["n"]), r["context"], r["word"], int(r["count"])) for r in csv.DictReader(file)
        ]
    counts = count_ngrams(sentences_of(LINES), 3)
    assert sorted(found) == sorted((len(g), " ".join(g[:-1]), g[-1], c) for g, c in counts.items())
    assert summary.ngrams == len(found)


def test_no_csv_cell_is_a_formula(shell, make_db, tmp_path):
    db = make_db('= cmd | calc , + sum ( a ) - b @ "café"')
    shell("export", "counts.csv", "--db", db)
    with (tmp_path / "counts.csv").open(encoding="utf-8", newline="") as file:
        found = list(csv.reader(file))
    assert ["3", "'= cmd", "|", "1"] in found and ["2", ",", "'+", "1"] in found
    assert ["1", "", "café", "1"] in found
    assert not [cell for row in found for cell in row if cell.startswith(tuple("=+-@"))]


def test_nothing_is_written_over_unasked(shell, make_db, tmp_path):
    db = make_db("tea is hot")
    before = db.read_bytes()
    (tmp_path / "out.arpa").write_text("mine")
    assert "--replace" in shell("export", "out.arpa", "--db", db, ok=False).stderr
    assert (tmp_path / "out.arpa").read_text() == "mine"
    summary = json.loads(shell("export", "out.arpa", "--db", db, "--replace", "--json").stdout)
    assert summary["ngrams"] == len(read_arpa((tmp_path / "out.arpa").read_text())) == 16

    (tmp_path / "link.arpa").symlink_to(db)
    (tmp_path / "folder.csv").mkdir()
    for path, message in [
        (db, "Use .arpa"),
        (tmp_path / "link.arpa", "is a nextword model"),
        (tmp_path / "folder.csv", "not a regular file"),
    ]:
        with pytest.raises(nextword.OptionError, match=message):
            nextword.export(path, db, replace=True)
    assert db.read_bytes() == before
