"""--sample, --sample-lines, --vocab, --coverage and --max-size."""

import pytest
from conftest import rows, tables, words
from reference import count_ngrams, generated_lines, sentences_of

import nextword
from nextword.pipeline import partition

LINES = [
    f"line{'abcdefghij'[n // 100]}{'abcdefghij'[n // 10 % 10]}{'abcdefghij'[n % 10]}"
    for n in range(1000)
]
RANKED = "a b a c a b a d b c"  # a 4, b 3, c 2, d 1


def vocabulary(db):
    return {text for (text,) in rows(db, "SELECT text FROM word WHERE kind = 'word'")}


def total_probability(model, method, context):
    return sum(
        model.methods.get(method).scores(context, range(1, model.store.all_words[1] + 1)).values()
    )


def test_sample_lines_takes_that_many_from_each_source(make_db):
    db = make_db({"big": LINES, "small": ["one", "two"]}, sample_lines=50)
    assert rows(db, "SELECT name, lines FROM source") == [("big", 50), ("small", 2)]
    assert {word[4] for word in vocabulary(db) - {"one", "two"}} > set("aej")


def test_a_sample_follows_its_seed(make_db):
    first, again, other = (make_db(LINES, sample=0.2, seed=seed) for seed in (1, 1, 2))
    assert tables(first) == tables(again)
    assert vocabulary(first) != vocabulary(other)
    assert 150 < len(vocabulary(first)) < 250


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"vocab": 2}, "ab"),
        ({"vocab": 9}, "abcd"),
        ({"coverage": 0.7}, "ab"),
        ({"coverage": 0.71}, "abc"),
        ({"coverage": 1}, "abcd"),
    ],
)
def test_rare_words_become_unknown(make_db, options, kept):
    assert vocabulary(make_db(RANKED, **options)) == set(kept)


def test_an_unknown_word_is_context_like_the_rare_ones(make_model):
    model = make_model("the the the\nthe the\nfoo said\nbar said\nbaz said", vocab=2)
    assert words(model.predict("qux", 5, "kneser-ney")) == ["said", "the"]
    assert total_probability(model, "kneser-ney", ("<s>", "qux")) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("partition_rows", [2000, partition.PARTITION_ROWS])
def test_max_size_fits_and_keeps_what_predicts(make_db, monkeypatch, partition_rows):
    monkeypatch.setattr(partition, "PARTITION_ROWS", partition_rows)
    lines = generated_lines(0, lines=20_000, words=400)
    whole, small = make_db(lines), make_db(lines, max_size="600KB")
    assert 540_000 < small.stat().st_size <= 600_000 < whole.stat().st_size / 10

    counts = count_ngrams(sentences_of(lines), 5)
    kept = {
        (*c.split(), w): n for c, w, n in rows(small, "SELECT context, word, count FROM ngrams")
    }
    assert all(counts[gram] == count for gram, count in kept.items())
    assert all(gram[1:] in kept for gram in kept if len(gram) > 1)
    with nextword.Model(small) as model, nextword.Model(whole) as full:
        starts = [line.split()[0] for line in lines[:100]]
        same = [
            words(model.predict(s, 1, "kneser-ney")) == words(full.predict(s, 1, "kneser-ney"))
            for s in starts
        ]
        assert sum(same) > 80
        for method in ("kneser-ney", "katz", "interpolated"):
            for line in lines[:5]:
                context = ("<s>", *line.split())[-4:]
                assert total_probability(model, method, context) == pytest.approx(1, abs=3e-3)


def test_a_model_that_fits_loses_nothing(make_db):
    lines = generated_lines(1)
    assert tables(make_db(lines, max_size="1GB")) == tables(make_db(lines))


def test_a_size_that_nothing_fits_is_refused(make_db):
    with pytest.raises(nextword.OptionError, match="--max-size must be"):
        make_db("tea", max_size="10KB")


@pytest.mark.parametrize("sample", [{"sample": 0.5}, {"sample_lines": 7}])
def test_sampled_text_keeps_its_line_numbers(make_db, sample):
    lines = [f"w{number}" for number in range(1, 41)]
    db = make_db(lines, keep_text=True, **sample)
    kept = rows(db, "SELECT line, text FROM document")
    assert 0 < len(kept) < len(lines) and all(text == f"w{line}" for line, text in kept)
    counted = rows(db, "SELECT text FROM word WHERE kind = 'word'")
    assert {text for _, text in kept} == {text for (text,) in counted}
