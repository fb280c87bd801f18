"""What a person typing sees."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import rows, words
from hypothesis import given
from hypothesis import strategies as st
from reference import generated_lines

import nextword


@pytest.mark.parametrize("method", [None, "kneser-ney"])
@pytest.mark.parametrize(
    ("corpus", "call", "text", "first"),
    [
        ("we can't stay", "predict", "we can't", "stay"),
        ("so they're here", "complete", "so theyr", "they're"),
        ("she won\nshe won\nshe won't go", "complete", "she won'", "won't"),
        ("she won\nshe won\nshe won't go", "complete", "she won’", "won't"),
        ("in the garden", "complete", "the Gar", "Garden"),
        ("in the garden", "complete", "the GAR", "GARDEN"),
        ("die straße", "complete", "die STRAß", "STRASSE"),
        ("the U.S.A is so so big", "complete", "the U.S", "U.S.A"),
        ("we ask Priya", "complete", "ask pr", "Priya"),
        ("a caf\u00e9\na cafe\u0301", "complete", "a cafe", "café"),
        ("a cafe\na cafe\na café", "complete", "a café", "café"),
        ("paid 40 dollars", "predict", "paid 7", "dollars"),
        ("yes, please", "predict", "yes,", "please"),
        ("wait approx. ten days", "predict", "wait approx.", "ten"),
        ("tea is hot", "predict", "tea is", "hot"),
        ("see you soon\n" * 1000, "predict", "see you", "soon"),
        ("cats like milk", "predict", "zorp like", "milk"),
        ("a b\x1a\nc\x00 d", "predict", "c", "d"),
        ("hello", "predict", "", "Hello"),
        ("so i think", "predict", "so", "I"),
        ("The end. we saw the end", "predict", "we saw", "the"),
        ("we went. we left", "predict", "It rained.", "We"),
        ("we went. we left", "predict", "it rained\n", "We"),
        ('"we went"', "complete", 'Fine. "', "We"),
        ("my iPhone\niPhone cases\niPhone apps", "predict", "", "iPhone"),
        ("a well-known man", "complete", "a well-", "well-known"),
        ("go home", "complete", "go ", "home"),
        ("die große Straße", "complete", "die große stras", "Straße"),
        ("это наш ёжик", "complete", "наш еж", "ёжик"),
        ("hyvää yötä", "complete", "hyvää yo", "yötä"),
    ],
    ids=lambda value: value[:20],
)
def test_first_suggestion(make_model, corpus, call, text, first, method):
    assert words(getattr(make_model(corpus), call)(text, 1, method)) == [first]


@pytest.mark.parametrize(
    ("call", "text", "first"),
    [
        ("predict", "in the United", "States"),
        ("complete", "in the United ", "States"),
        ("predict", "United", "States"),
        ("predict", "in both", "states"),
        ("predict", "Both", "states"),
        ("predict", 'she wrote: "Both', "states"),
        ("predict", "in the united", "states"),
        ("complete", "in the United s", "states"),
        ("predict", "then Priya", "spoke"),
        ("predict", "so Call", "me"),
    ],
)
def test_a_word_that_continues_a_name_gets_its_capital(make_model, call, text, first):
    lines = ["in the United States"] * 3 + ["in both states", "then Priya spoke", "so Call Me"] * 4
    model = make_model(lines + ["tell me"] * 5)
    assert words(getattr(model, call)(text, 1)) == [first]
    assert "states" in words(model.predict("then Priya", 50))


@pytest.mark.parametrize(
    ("corpus", "word", "count"),
    [("it’s late\nit's late\nit\x92s", "it's", 3), ("caf\u00e9\ncafe\u0301", "café", 2)],
)
def test_forms_of_a_word_are_one_word(make_db, corpus, word, count):
    assert rows(make_db(corpus), "SELECT count FROM ngrams WHERE n = 1 AND word = ?", word) == [
        (count,)
    ]


def test_no_pair_is_invented(make_db):
    pairs = rows(
        make_db("good night\nmorning all\npaid 40 dollars"), "SELECT context, word FROM ngrams"
    )
    assert ("<num>", "dollars") in pairs
    assert not {("night", "morning"), ("paid", "dollars")} & set(pairs)


def test_private_details_are_not_stored(make_db):
    db = make_db(
        "call 555-0100 or jo@example.org, @jojo #secret https://example.org/hidden at 9:45"
    )
    for detail in (b"555-0100", b"example", b"jojo", b"secret", b"hidden", b"9:45"):
        assert detail not in db.read_bytes()


def test_wildcards_match_nothing(make_model):
    model = make_model("we can stay")
    assert model.complete("we c%") == model.predict("we c%")
    assert model.complete("we c_n") == []


def test_only_words_are_suggested_and_the_list_is_still_full(make_model):
    model = make_model("oh shit\noh shit\noh fuck\noh, 12\noh!\noh dear me")
    assert sorted(words(model.predict("oh", 3))) == ["dear", "me", "oh"]
    assert words(model.predict("oh", 1, allow_profanity=True)) == ["shit"]
    assert words(make_model("shit happens").predict("shit", 1)) == ["happens"]


@pytest.mark.parametrize(
    ("text", "replaces"),
    [("a caf", 3), ("a (ca", 2), ("a cafe\u0301", 5), ("a c\u00ada", 3), ("a ", 0)],
)
def test_replaces_counts_the_characters_as_typed(make_model, text, replaces):
    assert make_model("a café").complete(text, 1)[0].replaces == replaces


def test_nothing_is_offered_inside_a_handle_or_link(make_model):
    model = make_model("hello there")
    assert model.complete("@hel") == model.complete("http://the") == []


def test_an_unseen_context_has_a_finite_perplexity(make_model):
    chances = dict(make_model("cats like milk").sentence_probabilities("zorp like milk"))
    assert chances.pop("zorp") is None
    assert all(math.isfinite(math.log(chance)) for chance in chances.values())


def test_only_the_end_of_a_long_text_matters(make_model):
    model = make_model("we go home")
    assert words(model.predict("blah " * 200_000 + "we go", 1)) == ["home"]
    assert words(model.predict("." * 1_000_000 + " go", 1)) == ["home"]


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"k": 1001}, {"k": 2.5}, {"method": "x"}, {"factor": 0}]
)
def test_bad_options_are_refused(make_model, options):
    with pytest.raises(nextword.OptionError):
        make_model("tea").predict("", **options)


def test_a_closed_model_says_so(make_model):
    model = make_model("tea")
    model.close()
    with pytest.raises(nextword.ModelError, match="closed"):
        model.predict("")


def test_threads_share_a_model(make_model):
    lines = generated_lines(2)
    model = make_model(lines)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(model.complete, lines)) == list(map(model.complete, lines))


def test_any_text_gets_an_answer(make_model):
    model = make_model("it’s a café, naïve İstanbul straße ǆ")

    @given(st.text(st.characters(), max_size=30))
    def check(text):
        assert len(model.predict(text, 3)) == 3
        for suggestion in model.complete(text, 3):
            assert suggestion.word[0].isalnum() and suggestion.replaces <= len(text)

    check()


def test_a_model_of_single_words_still_starts_a_sentence_with_a_capital(make_model):
    model = make_model("we go, we stay", order=1)
    assert [words(model.predict(text, 1)) for text in ("", "so")] == [["We"], ["we"]]
