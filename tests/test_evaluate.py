"""`evaluate` against hand-worked values, and `tune`."""

import json
import math

import numpy as np
import pytest
from conftest import rows, tables
from reference import Reference, generated_lines, sentences_of

import nextword
from nextword.explore.fitting import fit_log_linear, fit_shares
from nextword.explore.targets import targets


def test_targets_are_runs_less_their_outer_punctuation():
    found = list(targets('He  said: "it’s $3.50..." - हिन्दी!'))
    assert [word for _, word in found] == ["He", "said", "it’s", "3.50", "हिन्दी"]
    assert found[2].before == 'He said: "'


def test_measures_by_hand(make_model, tmp_path):
    # After "go": home, out, west, away, in that order. "Go" starts every line.
    model = make_model(["go home"] * 4 + ["go out"] * 3 + ["go west"] * 2 + ["go away"])
    (tmp_path / "a.txt").write_text("go HOME\ngo west\ngo away\ngo zzz\n")
    (tmp_path / "b.txt").write_text("go\n")
    a, b, overall = nextword.evaluate(
        model, [tmp_path / "a.txt", tmp_path / "b.txt"], ["longest-match"]
    )
    values = {name: estimate.value for name, estimate in a.measures.items()}
    assert values.pop("microseconds") > 0
    # Of 31 keys, "go", "HOME" and "west" take one each, "away" two, and "zzz" four.
    assert values == pytest.approx(
        {
            "top1": 62.5,
            "top3": 75,
            "top5": 87.5,
            "score": 100 * 16 / 24,
            "saved": 100 * 19 / 31,
            "unknown": 12.5,
        }
    )
    assert (a.targets, b.targets, overall.targets, overall.source) == (8, 1, 9, None)
    assert overall.measures["top1"].value == (62.5 + 100) / 2
    assert 50 <= a.measures["top1"].low < 62.5 < a.measures["top1"].high <= 100


def test_perplexity_agrees_with_the_reference(make_model, tmp_path):
    lines = generated_lines(4)
    reference = Reference(lines[:350], 3, 1)
    (tmp_path / "test.txt").write_text("\n".join(lines[350:]))
    logs = [
        math.log(reference.kneser_ney(tuple(sentence[max(place - 2, 0) : place]), token))
        for sentence in sentences_of(lines[350:])
        for place, token in enumerate(sentence)
        if token in reference.tokens
    ]
    *_, overall = nextword.evaluate(
        make_model(lines[:350], order=3), [tmp_path / "test.txt"], ["kneser-ney"]
    )
    assert overall.measures["perplexity"].value == pytest.approx(math.exp(-np.mean(logs)), rel=1e-3)


def test_the_shell_compares_methods_side_by_side(make_db, shell, tmp_path):
    db = make_db(generated_lines(0))
    (tmp_path / "test.txt").write_text("\n".join(generated_lines(0, 410)[400:]))
    table = shell("evaluate", "test.txt", "--db", db, "--method", "katz,blend").stdout.splitlines()
    assert table[0] == "source\tmeasure\tkatz\tblend"
    assert table[-2].startswith("overall\tperplexity") and table[-2].endswith("\t")
    results = json.loads(
        shell("evaluate", "test.txt", "--db", db, "--method", "all", "--json").stdout
    )
    assert len({result["method"] for result in results}) == 6


def test_the_log_linear_fit_recovers_known_weights():
    rng = np.random.default_rng(0)
    truth = np.array([1.5, -0.7, 0])
    terms = rng.normal(size=(20_000, 4, 3))
    picked = (terms @ truth + rng.gumbel(size=(20_000, 4))).argmax(axis=1)
    assert fit_log_linear(list(zip(terms, picked, strict=True)), np.ones(3)) == pytest.approx(
        truth, abs=0.05
    )


def test_the_shares_fit_by_hand():
    # 3,000 tokens that only the bigram foresees and 1,000 that only the unigram does.
    own = np.repeat([[0, 1], [1, 0]], [3000, 1000], axis=1).astype(float)
    assert fit_shares(own, np.ones_like(own), [1, 0.5]) == [1, 0.75]


def test_tune_stores_better_weights_and_changes_nothing_else(make_db, shell, tmp_path):
    lines = generated_lines(5, lines=700)
    db = make_db(lines[:400], order=4)
    (tmp_path / "held.txt").write_text("\n".join(lines[400:]))

    def perplexity():
        with nextword.Model(db) as model:
            *_, overall = nextword.evaluate(
                model, [tmp_path / "held.txt"], ["interpolated"], lines=50
            )
        return overall.measures["perplexity"].value

    before, untuned = tables(db), perplexity()
    tuned = json.loads(shell("tune", "held.txt", "--db", db, "--json").stdout)
    assert perplexity() < untuned
    assert tables(db) | {"setting": None} == before | {"setting": None}
    [(stored,)] = rows(db, "SELECT value FROM setting WHERE name = 'blend_weights'")
    assert json.loads(stored) == tuned["blend"]


def test_tune_refuses_too_little_text(make_db, tmp_path):
    (tmp_path / "held.txt").write_text("tea is hot")
    with pytest.raises(nextword.InputError, match="at least 100 words"):
        nextword.tune(make_db("tea is hot"), [tmp_path / "held.txt"])
