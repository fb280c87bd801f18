"""Imported models answer as their ARPA files say."""

import itertools
import json
from collections import Counter
from contextlib import ExitStack
from math import log10

import numpy as np
import pytest
from arpa_files import ROUNDING, SMALL, arpa_text, backed_off, random_model, texts_for
from conftest import rows, tables, words
from hypothesis import given, settings
from hypothesis import strategies as st

import nextword
from nextword.pipeline import batches


@pytest.fixture
def imported(tmp_path):
    """Import a file's text, or a dict for `arpa_text`, and open it."""
    numbers = itertools.count()

    def make(model, **options):
        path = tmp_path / f"{next(numbers)}.arpa"
        path.write_text(model if isinstance(model, str) else arpa_text(model), encoding="utf-8")
        summary = nextword.import_arpa(path, path.with_suffix(".db"), **options)
        return stack.enter_context(nextword.Model(summary.path))

    with ExitStack() as stack:
        yield make


def logs(suggestions):
    return {suggestion.word: log10(suggestion.probability) for suggestion in suggestions}


def near(expected):
    return pytest.approx(expected, abs=ROUNDING)


def test_a_word_takes_the_longest_context_even_where_backing_off_would_give_more(imported):
    model = imported(SMALL)
    found = logs(model.predict("tea is"))
    assert found == near({"cold": -0.9, "tea": -1.2, "is": -1.3, "hot": -2.5})
    assert list(found) == ["cold", "tea", "is", "hot"]
    assert words(model.predict("zorp is", k=1)) == ["hot"]
    [why] = model.complete("tea is c", explain=True)
    assert why.explanation.matched.context == "is"
    assert why.explanation.terms == pytest.approx(
        {"probability there": 10**-0.5, "backoff": 10**-0.4}, rel=0.002
    )


@pytest.mark.parametrize("seed", range(12))
def test_top_k_is_that_of_brute_force(imported, tiny_batches, seed):
    order = seed % 6 + 1
    # The larger vocabulary makes crowded contexts, which are read from another table.
    arpa, vocabulary = random_model(seed, order, *((8, 150) if seed < 6 else (200, 1800)))
    model = imported(arpa_text(arpa, order))
    assert rows(model.path, "PRAGMA foreign_key_check") == []
    for text in texts_for(arpa, seed):
        context = ["<s>", *text.replace("zzz", "<unk>").split()]
        context = context[max(len(context) - order + 1, 0) :]
        for prefix, k in (("", 1), ("", 6), (vocabulary[0][:1], 3), (vocabulary[1][:2], 2)):
            scores = {w: backed_off(arpa, context, w) for w in vocabulary if w.startswith(prefix)}
            found = logs(model.complete(f"{text} {prefix}", k, allow_profanity=True))
            assert list(found.values()) == near(sorted(scores.values(), reverse=True)[:k])
            assert list(found.values()) == near([scores[word.lower()] for word in found])


@pytest.mark.parametrize(("size", "ngrams"), [(8, 150), (200, 1800)])
def test_next_letters_back_off_past_contexts_that_lack_a_word(imported, size, ngrams):
    arpa, vocabulary = random_model(3, 4, size, ngrams)
    model = imported(arpa)
    spread = Counter("".join(vocabulary))
    for text in texts_for(arpa, 3):
        context = ["<s>", *text.replace("zzz", "<unk>").split()][-3:]
        sums = Counter()
        for word in vocabulary:
            sums[word[0]] += 10 ** backed_off(arpa, context, word)
        expected = {
            letter: 0.99 * sums[letter] / sums.total() + 0.01 * uses / spread.total()
            for letter, uses in spread.items()
        }
        assert model.next_letters(f"{text} ") == pytest.approx(expected, rel=4e-3)


def test_it_reads_on_past_many_words_that_the_context_demotes(imported):
    letters = ["".join(pair) for pair in itertools.product("abcdefghij", repeat=2)]
    arpa = {word: -1 - place / 100 for place, word in enumerate(letters)} | {"go": (-5, 0)}
    model = imported(arpa | {f"go {word}": -8 for word in letters[:90]})
    assert words(model.predict("go", k=3)) == letters[90:93]


def test_batching_does_not_change_the_tables(imported, request):
    arpa = arpa_text(random_model(1, 5, 30, 1500)[0])
    whole = tables(imported(arpa).path)
    request.getfixturevalue("tiny_batches")
    assert tables(imported(arpa).path) == whole


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.sampled_from([-1, 0, 0, 0, 0, 1, 2, 7])] * 3), max_size=120))
def test_batches_cover_ranges_of_keys_and_stay_small(tmp_path_factory, keys):
    folder = tmp_path_factory.mktemp("batches")
    numbered = np.array([(*key, n) for n, key in enumerate(keys)], np.int32).reshape(-1, 4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_ROWS", 3)
        patch.setattr(batches, "MOST_BUCKETS", 4)
        sorter = batches.Batches(folder, 4, 3, 8)
        for part in np.array_split(numbered, 5):
            sorter.add(part)
        drained = [batch.tolist() for batch in sorter.drain()]
    stably_sorted = [row for batch in drained for row in sorted(batch, key=lambda row: row[:3])]
    assert stably_sorted == sorted(numbered.tolist())
    distinct = [{tuple(row[:3]) for row in batch} for batch in drained]
    assert sum(map(len, distinct)) == len(set(keys))
    assert all(
        len(batch) <= 6 or len(own) == 1 for batch, own in zip(drained, distinct, strict=True)
    )
    assert not keys or not list(folder.iterdir())


def test_an_upper_case_vocabulary_is_spelled_as_people_write(imported):
    arpa = {"<UNK>": (-2, -1), "<S>": (-99, 0), "</S>": -1, "I": -1, "THINK": -1.5, "DON'T": -2}
    model = imported(arpa | {"<S> THINK": -0.1, "THINK I": -0.2, "<UNK> DON'T": -0.3})
    assert words(model.predict("", k=1)) == ["Think"]
    assert words(model.predict("i think")) == ["I", "think", "don't"]
    assert logs(model.predict("zorp", k=2)) == near({"don't": -0.3, "I": -2})


def test_spellings_of_a_word_add_up_and_the_fullest_of_a_context_stands_for_all(imported):
    model = imported({
        "the": (-1, -0.5), "The": (-2, -0.1), "THE": -4, "Paris": -2, "paris": -3, "end": -2.5,
        "in": -1.5, "it’s": -3, "it's": -3,
        "THE end": -0.01, "the Paris": -1, "the paris": -1, "the in": -2, "in The": -1,
    })  # fmt: skip
    assert logs(model.predict("zorp", k=5)) == near(
        {"the": log10(0.1101), "in": -1.5, "Paris": log10(0.011), "end": -2.5, "it's": log10(0.002)}
    )
    after = logs(model.predict("THE"))
    assert (after["Paris"], after["end"]) == near((log10(0.2), -3))
    assert logs(model.predict("in", k=1)) == near({"the": -1})


def test_numbers_and_trailing_punctuation_are_read_as_typing_them_would_be(imported):
    arpa = {"1990": -2, "40": -2, "mr.": -3, "smith": -4, "dollars": -5, "paid": -1}
    model = imported(arpa | {"40 dollars": -0.1, "mr. smith": -0.1})
    assert words(model.predict("paid 7", k=1)) == ["dollars"]
    assert words(model.predict("Mr.", k=1)) == ["smith"]
    assert words(model.predict("zorp", k=9)) == ["paid", "mr", "smith", "dollars"]


def test_tokens_that_no_text_gives_never_reach_the_model(shell, tmp_path):
    odd = ["\x1b]0;red", "be\x07ll", "<sil>", "new_york", "'s", "\u202e", "a\x0bb", "\\end\\"]
    arpa = {"tea": -2, "is": -3, "\u202ehot\x00": -4} | dict.fromkeys(odd, -1)
    arpa |= {f"tea {token}": -0.1 for token in odd} | {f"{token} is": -0.1 for token in odd}
    (tmp_path / "odd.arpa").write_text(arpa_text(arpa) + "padding\n" * 100, encoding="utf-8")
    assert "left out, as no text gives them: 8." in shell("import", "odd.arpa").stderr
    assert shell("predict", "tea", "-k", 20).stdout == "tea\nis\nhot\n"
    stored = rows(tmp_path / "home" / "model.db", "SELECT spelling FROM word WHERE id > 2")
    assert stored == [("hot",), ("is",), ("tea",)]


def test_punctuation_that_the_model_lacks_is_skipped(imported):
    arpa = {"well": -1, "yes": -2, "no": -3, "please": -4, "thanks": -5, ";": -2, "yes no": -0.1}
    model = imported(arpa | {"well yes please": -0.01, "; thanks": -0.1})
    for text in ("well yes ", "well, yes, ", '"Well" — (yes), ', 'well, yes, ("'):
        [best] = model.complete(text, k=1, explain=True)
        assert best.word == "please", text
        assert best.explanation.terms["backoff"] == 1
    assert words(model.predict("well yes;", k=1)) == ["thanks"]
    # A sentence's end, an unknown word and a number are no mere punctuation.
    for text in ("well yes.", "well yes zorp", "well yes 12"):
        assert words(model.predict(text, k=1))[0].lower() == "well"


@pytest.mark.parametrize(("opening", "closing"), ["“”", '""', ("``", "''"), "«»"])
def test_quotes_of_any_kind_are_context(imported, opening, closing):
    arpa = {"said": -1, "go": -2, "he": -3, opening: -2, closing: -2}
    model = imported(arpa | {f"said {opening} go": -0.1, f"go {closing} he": -0.1})
    for left, right in ("“”", '""'):
        assert words(model.complete(f"said {left}", k=1)) == ["go"]
        assert words(model.predict(f"said {left}go{right}", k=1)) == ["he"]


def test_a_model_without_reserved_tokens(imported):
    model = imported({"tea": (-1, -0.5), "is": -2, "tea is": -0.1})
    assert words(model.predict("")) == ["Tea", "Is"]
    assert logs(model.predict("zorp tea")) == near({"is": -0.1, "tea": -1.5})
    assert [chance is None for _, chance in model.sentence_probabilities("tea zorp")] == [0, 1, 1]


@pytest.mark.parametrize("zero", ["-99", "-inf", "-Infinity", "-99.999", "-1e300"])
def test_zero_probabilities_come_last(imported, zero):
    model = imported({"go": (-1, zero), "on": -2, "never": zero, "go on": -3, "on go": zero})
    assert logs(model.predict("go")) == near({"on": -3, "go": -100, "never": -198})
    assert logs(model.predict("on")) == near({"on": -2, "go": -99, "never": -99})


def test_a_context_with_a_backoff_and_no_followers(imported):
    model = imported(arpa_text({"aa": (-1, -0.5), "bb": (-2, 0.25), "aa bb": (-1, -2)}, order=3))
    assert logs(model.predict("aa bb")) == near({"aa": -2.75, "bb": -3.75})


def test_the_first_of_two_equal_ngrams_counts(imported):
    model = imported(SMALL.replace("-0.5\tis cold", "-0.01\tis hot"))
    assert logs(model.predict("zorp is", k=1)) == near({"hot": -0.3})


def test_orders_above_six_are_left_out_on_request(imported):
    arpa = {"aa": -1, "bb": -2, "aa " * 5 + "bb": (-0.1, -1), "aa " * 6 + "bb": -5}
    with pytest.raises(nextword.OptionError, match=r"has order 7.* --order 6"):
        imported(arpa)
    assert logs(imported(arpa, order=6).predict("aa " * 7)) == near({"bb": -0.1, "aa": -1})
    assert logs(imported(SMALL, order=2).predict("tea is", k=1)) == near({"hot": -0.3})


def test_the_commands_use_an_imported_model(shell, tmp_path):
    summary = json.loads(shell("import", "-", "--json", input=SMALL).stdout)
    assert (summary["order"], summary["vocabulary"], summary["ngrams_read"]) == (3, 4, 13)
    assert shell("complete", "tea is h").stdout == "hot\n"
    (tmp_path / "test.txt").write_text("tea is cold\n")
    assert "kneser-ney" in shell("evaluate", "test.txt").stdout
    assert "needs counts" in shell("predict", "tea", "--method", "katz", ok=False).stderr
    assert "needs counts" in shell("export", "counts.csv", ok=False).stderr
    assert "--replace" in shell("import", "-", input=SMALL, ok=False).stderr
