"""The blend method and the counts behind it."""

import math
import random
from collections import Counter, defaultdict

import pytest
from conftest import rows, words
from reference import generated_lines

from nextword.db.cues import CUE_KINDS, cue_number


def themed_lines(count=1500):
    """The last word depends on the first, across more words than an n-gram holds."""
    rng = random.Random(0)
    fillers = ["one", "two", "three", "four"]
    themes = [("cats", "purr"), ("dogs", "bark"), ("dogs", "bark"), ("owls", "hoot")]
    return [
        f"{first} {' '.join(rng.choices(fillers, k=4))} they {last}"
        for first, last in rng.choices(themes, k=count)
    ]


def test_a_word_beyond_the_ngram_decides(make_model):
    model = make_model(themed_lines(), order=3)
    text = "cats two one four two they"
    assert words(model.predict(text, 1, "kneser-ney")) == ["bark"]
    assert words(model.predict(text, 1)) == ["purr"]


def test_associations_are_counts_and_bigram_expectations(make_db):
    lines = themed_lines()
    db = make_db(lines)
    profiles = {
        text: dict(zip(("symbol", "outcome", "fine", "coarse"), rest, strict=True))
        for text, *rest in rows(
            db,
            "SELECT text, symbol, outcome, fine, coarse FROM word_profile JOIN word ON id = word",
        )
    }
    followers, after_cue, seen = defaultdict(Counter), defaultdict(Counter), Counter()
    for line in lines:
        tokens = ["</s>"] * 8 + line.split() + ["</s>"]
        for place in range(8, len(tokens)):
            previous, outcome = tokens[place - 1], profiles[tokens[place]]["outcome"]
            followers[previous][outcome] += 1
            for number, kind in enumerate(CUE_KINDS):
                distances = [d for d in kind.distances if place - d >= 8 or not kind.pooled]
                parts = [profiles[tokens[place - d]][kind.column] for d in distances]
                for group in ([part] for part in parts) if kind.pooled else [parts]:
                    seen[cue_number(number, group), outcome] += 1
                    after_cue[cue_number(number, group)][previous] += 1

    stored = rows(db, "SELECT id / 10000, id % 10000, count, expected FROM association")
    assert {cue % 10 for cue, *_ in stored} >= {0, 1, 2}
    for cue, outcome, count, expected in stored:
        chances = (
            n * followers[p][outcome] / followers[p].total() for p, n in after_cue[cue].items()
        )
        assert (count, expected) == (seen[cue, outcome], pytest.approx(sum(chances), abs=0.51))


def test_words_with_like_neighbours_share_a_class(make_db):
    rng = random.Random(1)
    days, colours = (
        ["".join(rng.choices("abcdefgh", k=6)) + end for _ in range(30)] for end in "xy"
    )
    lines = [f"on {rng.choice(days)} we saw a {rng.choice(colours)} car" for _ in range(900)]
    found = dict(
        rows(make_db(lines), "SELECT text, coarse FROM word_profile JOIN word ON id = word")
    )
    assert not {found[day] for day in days} & {found[colour] for colour in colours}
    assert len({found[word] for word in days + colours}) < 32


def test_a_new_word_is_offered_from_the_same_text_alone(make_model):
    model = make_model(generated_lines(0))
    assert words(model.complete("We met Zorblax today. Then zo", 1)) == ["Zorblax"]
    assert words(model.predict("we met Zorblax and later we met", 1)) == ["Zorblax"]
    assert model.complete("Then zo") == []
    assert "fuck" not in words(model.predict("what the fuck, what the", 100))


def test_a_typed_capital_favours_a_name(make_model):
    model = make_model("we saw gardens\nwe saw gardens\nwe saw Gary")
    assert words(model.complete("we saw ga", 1)) == ["gardens"]
    assert words(model.complete("we saw Ga", 1)) == ["Gary"]


def test_the_terms_of_an_explanation_give_the_scores(make_model):
    model = make_model(themed_lines())
    first, *others = model.predict("owls one two one two they", 4, explain=True)
    assert first.probability is None and first.explanation.terms["triggers"] > 0
    for other in others:
        gap = sum(first.explanation.terms.values()) - sum(other.explanation.terms.values())
        assert math.log(first.score / other.score) == pytest.approx(gap)


def test_without_its_tables_blend_is_kneser_ney(make_model):
    model = make_model(themed_lines(), blend=False)
    assert rows(model.path, "SELECT count(*) FROM association") == [(0,)]
    assert (
        model.predict("cats")
        == model.predict("cats", method="blend")
        == model.predict("cats", method="kneser-ney")
    )
