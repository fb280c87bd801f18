"""Every method's top k and probabilities, against brute force."""

import random
from functools import partial

import pytest
from conftest import rows, words
from reference import Reference, generated_lines

import nextword

METHODS = ["kneser-ney", "katz", "interpolated", "stupid-backoff", "longest-match"]
# Costs are rounded to a thousandth; Katz multiplies up to five of them.
ROUNDING = 3e-3


@pytest.fixture(scope="module", params=[(1, 1, 40), (3, 1, 40), (5, 2, 900), (6, 3, 300)], ids=str)
def pair(request, tmp_path_factory):
    order, min_count, size = request.param
    lines = generated_lines(order, lines=4 * size, words=size)
    folder = tmp_path_factory.mktemp("methods")
    (folder / "text.txt").write_text("\n".join(lines))
    nextword.build(folder / "text.txt", folder / "m.db", order=order, min_count=min_count)
    rng = random.Random(0)
    texts = [" ".join(line.split()[: rng.randint(0, 6)]) for line in rng.sample(lines, 12)]
    texts += [
        f"zzz {texts[0]}",
        f"{texts[1]} zzz",
        *generated_lines(order, 4 * size + 4, size)[-4:],
    ]
    with nextword.Model(folder / "m.db") as model:
        yield model, Reference(lines, order, min_count), texts


def scorer(model, reference, method):
    if method == "interpolated":
        return partial(reference.interpolated, shares=model.store.weights("interpolated"))
    return getattr(reference, method.replace("-", "_"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("prefix", ["", "a", "cd"])
def test_top_k_is_exact(pair, method, prefix):
    model, reference, texts = pair
    score = scorer(model, reference, method)
    for text in texts:
        context = reference.context(text)
        truth = {w: score(context, w) for w in reference.words if w.startswith(prefix)}
        for k in (1, 3, 40):
            found = model.complete(f"{text} {prefix}", k, method)
            scores = [suggestion.score for suggestion in found]
            assert len(set(words(found))) == min(k, len(truth))
            assert scores == pytest.approx(sorted(truth.values(), reverse=True)[:k], rel=ROUNDING)
            assert scores == pytest.approx([truth[s.word.lower()] for s in found], rel=ROUNDING)


@pytest.mark.parametrize("method", METHODS)
def test_a_shorter_list_is_the_start_of_a_longer_one(pair, method):
    model, _, texts = pair
    for text in texts:
        assert model.predict(text, 7, method) == model.predict(text, 1000, method)[:7]


@pytest.mark.parametrize("method", METHODS[:3])
def test_probabilities_sum_to_one(pair, method):
    model, reference, texts = pair
    every_token = range(1, model.store.all_words[1] + 1)
    for text in texts:
        scores = model.methods.get(method).scores(reference.context(text), every_token)
        assert sum(scores.values()) == pytest.approx(1, abs=ROUNDING)


def test_kneser_ney_by_hand(make_model):
    # Too few n-grams to estimate discounts from, so they are 0.5, 1 and 1.5.
    # Predecessors: tea 1, is 1, hot 1, wet 1, </s> 2, <unk> 0; 6 in all, of which 3 are freed.
    # So P(hot) = 0.5/6 + 3/6 * 1/6 = 1/6, P(</s>) = 1/6 + 1/12 = 1/4.
    # After "is": hot twice and wet once, of which 1.5 is freed.
    model = make_model("tea is hot\ntea is hot\ntea is wet", order=2)
    hot, wet, other = model.predict("tea is", 3, "kneser-ney")
    assert (hot.word, hot.probability) == ("hot", pytest.approx(1 / 3 + 1 / 12, rel=1e-3))
    assert (wet.word, wet.probability) == ("wet", pytest.approx(1 / 6 + 1 / 12, rel=1e-3))
    assert (other.word, other.probability) == ("is", pytest.approx(1 / 12, rel=1e-3))
    assert model.end_probability("tea is hot") == pytest.approx(1 / 2 + 1 / 8, rel=1e-3)


def test_stupid_backoff_by_hand(make_model):
    model = make_model("a b c\nx b d\nx b d", order=3)
    found = model.predict("a b", 2, "stupid-backoff", factor=0.3)
    assert [(s.word, s.score, s.probability) for s in found] == [
        ("c", 1, None),
        ("d", pytest.approx(0.3 * 2 / 3), None),
    ]


@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_gives_the_counts_and_sql_that_shows_them(make_model, method):
    model = make_model("we can't stay\nwe can't stay\nthey can't go", order=3)
    stay, go = (s.explanation for s in model.predict("we can't", 2, method, explain=True))
    assert (stay.matched.context, stay.matched.occurrences, stay.matched.total) == (
        "we can't",
        2,
        2,
    )
    assert (go.matched.context, go.matched.occurrences, go.matched.total) == ("can't", 1, 3)
    assert rows(model.path, go.sql) == [("can't", "go", 1, 3), ("", "go", 1, 12)]
    assert go.terms


def test_scores_are_not_passed_off_as_probabilities(make_model):
    with pytest.raises(nextword.OptionError, match="scores, not probabilities"):
        make_model("tea is hot").end_probability("tea", "stupid-backoff")
