"""Typos, phrases, next letters and generated text."""

import json
import random
import re
from collections import Counter

import pytest
from conftest import words
from hypothesis import given
from hypothesis import strategies as st
from reference import Reference, generated_lines

import nextword
from nextword.db.methods import METHODS
from nextword.text.typos import is_one_slip_from

LETTERS = [
    *["i want to receive it"] * 500,
    *["i want to recite it", "we want to go", "a duck", "a café", "it doesn't", "oh fuck"] * 2,
    "i want to recieve it",
]


def distance(a, b):
    """Edits, a swap of neighbours being one."""
    table = {(i, j): max(i, j) for i in range(len(a) + 1) for j in range(len(b) + 1)}
    for i, j in table:
        if i and j:
            options = [table[i - 1, j] + 1, table[i, j - 1] + 1]
            options.append(table[i - 1, j - 1] + (a[i - 1] != b[j - 1]))
            if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                options.append(table[i - 2, j - 2] + 1)
            table[i, j] = min(options)
    return table[len(a), len(b)]


def starts_nearly(word, typed):
    return any(distance(word[:length], typed) <= 1 for length in range(len(word) + 1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("typed", ["recie", "recw", "rcei", "reccei", "erce", "xece", "ecei"])
def test_one_typo_is_forgiven(make_model, method, typed):
    best = make_model(LETTERS).complete(f"i want to {typed}", 3, method, explain=True)[0]
    assert (best.word, best.replaces, best.corrected) == ("receive", len(typed), True)
    assert best.probability is None and 0 < best.explanation.terms["typo"] < 1


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("i want to recie", ["receive", "recieve"]),  # the misspelling stays within reach
        ("to recit", ["recite"]),  # a fair start, although receive is near and commoner
        ("to RCEIV", ["RECEIVE"]),
        ("to rx", []),
        ("to rxcx", []),
        ("oh fuc", []),  # hidden, not mistyped
        ("oh fcuk", []),
        ("a cafè", ["café"]),
        ("a dück", ["duck"]),
        ("a dücx", []),
        ("it does'n", ["doesn't"]),
    ],
)
def test_what_counts_as_a_typo(make_model, typed, offered):
    assert words(make_model(LETTERS).complete(typed, 2)) == offered


def test_corrections_are_the_words_one_edit_away(make_model):
    lines = generated_lines(5, lines=1200, words=400)
    model, vocabulary = make_model(lines), {word for line in lines for word in line.split()}
    rng, checked = random.Random(0), 0
    for _ in range(80):
        typed = "".join(rng.choices("abcdef", k=rng.randint(3, 6)))
        if not any(word.startswith(typed) for word in vocabulary):
            found = model.complete(f"{rng.choice(lines)} {typed}", 1000, "kneser-ney")
            assert sorted(words(found)) == sorted(w for w in vocabulary if starts_nearly(w, typed))
            checked += bool(found)
    assert checked > 20


def test_a_corrections_score_is_its_probability_times_the_slips_weight(make_model):
    model = make_model(LETTERS)
    chance = model.predict("i want to", 1, "katz")[0].probability
    for typed, weight in [("rceei", 0.01), ("rceiv", 0.01), ("rxcei", 5e-4), ("rxecei", 5e-4)]:
        [found] = model.complete(f"i want to {typed}", 1, "katz")
        assert found.score == pytest.approx(chance * weight, rel=1e-3)


def test_a_fair_start_gets_the_exact_list(make_model):
    lines = generated_lines(5, lines=1200, words=400)
    model = make_model(lines)
    for word, count in Counter(" ".join(lines).split()).items():
        if count > 1:
            assert model.complete(word, 5) == model.complete(word, 5, typos=False)


@given(st.text("abc", min_size=1, max_size=6), st.text("abc", min_size=1, max_size=5))
def test_one_slip_agrees_with_edit_distance(word, typed):
    if not word.startswith(typed):
        assert is_one_slip_from(word, typed) == starts_nearly(word, typed)


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "longest-match"])
def test_a_typed_mark_finds_its_few_words_among_many(make_model, method):
    common = [f"a{first}{second}" for first in "bcdefghij" for second in "klmnopqrs"]
    model = make_model([f"so {word}" for word in common * 3 + ["a's", "a's", "a'b", "ä'c", "äb"]])
    assert words(model.complete("so a'", 5, method)) == ["a's", "a'b", "ä'c"]
    assert words(model.complete("so ä", 5, method)) == ["äb", "ä'c"]


THANKS = [
    *(f"thanks for the {thing}" for thing in ["tea", "help", "ride", "tip", "book"] * 4),
    *["thanks a fucking lot", "thanks Jo. We left"] * 5,
]


@pytest.mark.parametrize("method", METHODS)
def test_phrases_run_as_far_as_the_model_is_sure(make_model, method):
    found = make_model(THANKS).predict("thanks", 4, method, phrases=True, explain=True)
    assert words(found)[:2] == ["for", "for the"] and set(words(found)[2:]) == {"a", "Jo"}
    assert found[1].explanation.terms['"the" after "for"'] > 0.9


def test_a_phrases_probability_is_that_of_all_its_words(make_model):
    model = make_model(THANKS)
    phrase = model.predict("", 3, "kneser-ney", phrases=True)[2]
    chances = dict(model.sentence_probabilities("thanks for the"))
    assert phrase.word == "Thanks for the"
    assert phrase.probability == pytest.approx(chances["thanks"] * chances["for"] * chances["the"])


@pytest.mark.parametrize("size", [40, 600])
def test_next_letters_sum_the_words_probabilities(make_model, size):
    lines = generated_lines(4, lines=4 * size, words=size)
    model, reference = make_model(lines, order=3), Reference(lines, 3, 1)
    for text in ("", "zzz", lines[0], lines[1]):
        for prefix in ("", "a", "cd"):
            sums = Counter()
            for word in filter(lambda word: word.startswith(prefix), reference.words):
                sums[f"{word} "[len(prefix)]] += reference.kneser_ney(reference.context(text), word)
            spread = Counter("".join(word + " " * bool(prefix) for word in reference.words))
            share = 0.01 if sums else 1
            expected = {
                letter: (1 - share) * sums[letter] / (sums.total() or 1)
                + share * n / spread.total()
                for letter, n in spread.items()
            }
            found = model.next_letters(f"{text} {prefix.upper()}")
            assert found == pytest.approx(expected, rel=3e-3)
            assert list(found.values()) == sorted(found.values(), reverse=True)


def test_next_letters_of_any_text_sum_to_one(make_model):
    model = make_model("it’s a café")
    assert next(iter(model.next_letters("a caf"))) == "é"
    assert next(iter(model.next_letters("it"))) == "'"

    @given(st.text(st.characters(), max_size=20))
    def check(text):
        assert sum(model.next_letters(text).values()) == pytest.approx(1)

    check()


STORY = (
    'Then i paid 40 dollars, and Jo "really" left! oh shit, see www.example.org. Did we go?\nwe sat'
)


def test_greedy_text_has_spaces_and_capitals(make_model):
    model = make_model(["we met Jo, and i left"] * 3)
    assert model.generate("", 8, temperature=0) == "We met Jo, and I left. We met"
    assert model.generate("we met", 2, temperature=0) == " Jo, and"
    assert model.generate("we met ", 1, temperature=0) == "Jo"
    assert model.generate('"', 1, temperature=0)[0].isupper()


@pytest.mark.parametrize("order", [1, 2, 5])
def test_generated_text_is_readable_and_clean(make_model, order):
    model = make_model(STORY, order=order)
    for seed in range(10):
        text = model.generate("", 40, temperature=2, seed=seed)
        assert re.fullmatch(r"[A-Z][a-z]*(?:,? [A-Za-z]+|[.!?] [A-Z][a-z]*){39}", text)
        assert "shit" not in text.lower() and not re.search(r"\b(i|jo)\b", text)


def test_words_are_drawn_by_their_probabilities(make_model):
    model = make_model(["so yes"] * 30 + ["so no"] * 10)
    yes, no = (s.probability for s in model.predict("so", 2, "kneser-ney"))
    for temperature, odds in [(1, yes / no), (0.5, (yes / no) ** 2)]:
        drawn = Counter(
            model.generate("so", 1, temperature=temperature, seed=n) for n in range(999)
        )
        assert drawn[" yes"] / drawn[" no"] == pytest.approx(odds, rel=0.25)


def test_generating_stops_if_no_word_may_be_offered(make_model):
    assert make_model("shit").generate("oh") == ""


@pytest.mark.parametrize(
    "options",
    [{"words": 0}, {"words": 10_001}, {"temperature": -1}, {"temperature": float("nan")}],
)
def test_bad_options_for_generate_are_refused(make_model, options):
    with pytest.raises(nextword.OptionError):
        make_model("tea").generate(**options)


def test_in_the_shell(shell, make_db):
    env = {"NEXTWORD_DB": str(make_db(LETTERS + THANKS + generated_lines(0, 50)))}
    [best] = json.loads(shell("complete", "i want to rceei", "--json", env=env).stdout)
    assert (best["word"], best["replaces"], best["corrected"]) == ("receive", 5, True)
    assert shell("complete", "i want to rceei", "--no-typos", env=env).stdout == ""
    assert "\tfor the\t" in shell("predict", "-", "--phrases", input="thanks\n", env=env).stdout
    one, again, other = (
        shell("generate", "So\x1b", "--seed", seed, "--words", 30, env=env).stdout
        for seed in (1, 1, 2)
    )
    assert one == again != other and one.startswith("So\ufffd ") and len(one.split()) == 31
