"""`stats`, `top`, `search` and `kwic`, against a naive counter."""

import csv
import io
import json
import math
import os
import pty
import re
import subprocess
from collections import Counter
from contextlib import suppress
from itertools import accumulate

import pytest
from conftest import NEXTWORD
from hypothesis import given
from hypothesis import strategies as st
from naive import ORDER, WHOLE, Naive, mixed_sources
from reference import count_ngrams, generated_lines
from serving import MARKUP, build, without_counts

from nextword import OptionError
from nextword.explore import rankings, summary
from nextword.explore.distribution import Distribution
from nextword.explore.kwic import kwic
from nextword.explore.phrase import profile
from nextword.explore.search import search
from nextword.explore.tables import open_tables
from nextword.pipeline import assemble

NAIVE = Naive(mixed_sources())
STORED = count_ngrams([["<s>", *s, "</s>"] for s in NAIVE.sentences(WHOLE)], ORDER)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return build(tmp_path_factory.mktemp("explore"), NAIVE.texts, order=ORDER, min_count=1)


@pytest.fixture
def tables(db):
    with open_tables(db) as opened:
        yield opened


def quartiles(values):
    return [sorted(values)[math.ceil(len(values) * share) - 1] for share in (0.25, 0.5, 0.75, 1)]


def covering(counts, percent):
    sums = accumulate(sorted(counts, reverse=True))
    return next(n for n, so_far in enumerate(sums, 1) if 100 * so_far >= percent * sum(counts))


def commonest(counts):
    return sorted(map(list, counts.items()), key=lambda row: (-row[1], row[0]))


@given(st.lists(st.integers(1, 9) | st.integers(1, 10**6), min_size=1), st.integers(1, 100))
def test_a_distribution_answers_as_its_values_would(values, percent):
    distribution = Distribution(Counter(values).items())
    assert [distribution.percentile(p) for p in (25, 50, 75, 100)] == quartiles(values)
    assert distribution.covering(percent) == covering(values, percent)
    ranked = sorted(values, reverse=True)
    for rank in distribution.spaced_ranks():
        assert distribution.value_at(rank) == ranked[rank - 1]
        assert distribution.sum_to(rank) == sum(ranked[:rank])
    assert rank == len(values)


def test_stats(shell, db):
    found = json.loads(shell("stats", "--db", db, "--json").stdout)
    rows = {table: [list(row.values()) for row in found[table]] for table in found}
    assert rows["sources"] == [[name, *NAIVE.sizes(name)] for name in NAIVE.names]
    assert len(rows["lines"]) == 8 and len(rows["ngrams"]) == 16 and len(rows["coverage"]) == 20
    for name, unit, *figures in rows["lines"]:
        lengths = NAIVE.lengths(name, unit)
        assert figures == [*quartiles(lengths), round(sum(lengths) / len(lengths), 1)]
    for name, n, *figures in rows["ngrams"]:
        counts = list(NAIVE.ngrams(name, n).values())
        once = round(100 * counts.count(1) / len(counts), 1)
        assert figures == [sum(counts), len(counts), once, *quartiles(counts)]
    for name, n, stop_words, *figures in rows["coverage"]:
        ngrams = NAIVE.ngrams(name, n).items()
        counts = [c for g, c in ngrams if stop_words == "with" or not NAIVE.has_stop_word(g)]
        assert figures == [covering(counts, 50), covering(counts, 90)]


def test_the_longer_tables_of_stats(shell, db):
    def table(name, *options):
        text = shell("stats", name, "--db", db, "--source", "news", "--csv", *options).stdout
        return [row[1:] for row in csv.reader(io.StringIO(text))][1:]

    pairs = NAIVE.ngrams("news", 2)
    expected = sorted(Counter(pairs.values()).items())
    assert table("frequencies", "-n", 2) == [["2", str(c), str(n)] for c, n in expected]
    assert table("curve", "-n", 2)[-1] == ["2", str(len(pairs)), "1", "100.000"]
    lengths = Counter(NAIVE.lengths("news", "words"))
    assert {int(n): int(c) for unit, n, c in table("lengths") if unit == "words"} == lengths
    tokens = NAIVE.tokens("news")
    assert dict(table("placeholders")) == {t: str(tokens[t]) for t in ("<num>", "<handle>")}


def test_collocations_keywords_and_odd_words(tables):
    blogs = tables.scopes("blogs")
    content = rankings.collocations(tables, blogs, 2, stop_words=False).rows
    assert [row[1:3] for row in content] == [["foxes run", 45], ["red foxes", 45]]
    assert "a lot" in [row[1] for row in rankings.collocations(tables, blogs, 4).rows]
    typical = rankings.keywords(tables, blogs, 4, stop_words=False).rows
    assert [row[1:3] for row in typical] == [[w, 45] for w in ("foxes", "lot", "red", "run")]
    odd = rankings.odd_words(tables, tables.scopes("talk"), 50).rows
    assert ["talk", "digits", "b2b", 1] in odd and ["talk", "repeated", "sooo", 1] in odd


@pytest.mark.parametrize("stop_words", [True, False])
def test_top(tables, stop_words):
    for scope in tables.scopes():
        for n in tables.orders():
            counts = NAIVE.ngrams(scope.name, n)
            kept = {g: c for g, c in counts.items() if stop_words or not NAIVE.has_stop_word(g)}
            rows = rankings.top(tables, scope, n, 5, stop_words).rows
            assert [row[2] for row in rows] == [count for _, count in commonest(kept)[:5]]
            for rank, text, count, share, cumulative in rows:
                so_far = sum(row[2] for row in rows[:rank])
                assert (count, share) == (kept[text], round(100 * count / counts.total(), 4))
                assert cumulative == round(100 * so_far / counts.total(), 4)


def test_top_past_the_stored_lists_is_right_or_says_so(make_db, monkeypatch):
    monkeypatch.setattr(assemble, "TOP", 3)
    with open_tables(make_db(NAIVE.texts)) as tables:
        for scope in tables.scopes():
            words = rankings.top(tables, scope, 1, 5000)
            assert [row[1:3] for row in words.rows] == commonest(NAIVE.ngrams(scope.name, 1))
            pairs = rankings.top(tables, scope, 2, 4)
            assert len(pairs.rows) == 3 and "only the top 3 2-grams" in pairs.note
        assert "only the top 3" in rankings.collocations(tables, tables.scopes(), 4).note
    with open_tables(make_db("a b\na b\nc d", min_count=2)) as tables:
        assert "seen once" in rankings.top(tables, tables.scopes()[0], 2, 4).note


def test_a_closed_vocabulary_is_owned_up_to(make_db):
    with open_tables(make_db("a a a b", vocab=1)) as tables:
        assert "25.0% of the text" in summary.ngram_summary(tables, tables.scopes(), [1]).note


@pytest.mark.parametrize(
    ("pattern", "fits"),
    [
        ("a * of", r"a \w+ of"),
        ("* of", r"\w+ of"),
        ("* * *", r"\w+ \w+ \w+"),
        ("* *", r"\w+ \w+"),
        ("*, *", r"\w+ , \w+"),
        ("* of the", r"\w+ of the"),
        ("*e * of *", r"\w*e \w+ of \w+"),
        ("Of THE *", r"of the \w+"),
        ("a*", r"a\w*"),
        ("*a*b c*", r"\w*a\w*b c\w*"),
        ("café, *", r"café , \w+"),
        ("<s> <num> *", r"<s> <num> \w+"),
        ("* . </s>", r"\w+ \. </s>"),
        ("red foxes", "red foxes"),
    ],
)
def test_search(tables, pattern, fits):
    texts = {" ".join(gram): count for gram, count in STORED.items()}
    expected = commonest({text: c for text, c in texts.items() if re.fullmatch(fits, text)})
    for k in (1, 30):
        assert search(tables, pattern, k).rows == expected[:k] != []


def test_search_finds_each_kind_of_quote_and_says_what_a_model_left_out(make_db):
    with open_tables(make_db('so "red" so so red', vocab=1)) as tables:
        assert search(tables, "” *", 5).rows == [["” so", 1]]
        assert search(tables, "* “", 5).rows == [["so “", 1]]
        assert "<unk>" in search(tables, "* red", 5).note
    with open_tables(make_db(generated_lines(0, 9000, 900), order=2, max_size="500KB")) as tables:
        assert "--max-size" in search(tables, "* red", 5).note
        with pytest.raises(OptionError, match=r'Try "\* of"'):
            search(tables, "a * of", 5)


def test_search_finds_the_commonest_on_either_side_of_what_is_indexed(make_db):
    counts = {"a x": 1200, "b x": 1000, "c x": 999, "d x": 32, "e x": 31, "f x": 1}
    db = make_db([line for line, count in counts.items() for _ in range(count)])
    with open_tables(db) as tables:
        for k in range(1, 8):
            assert search(tables, "* x", k).rows == [*map(list, counts.items())][:k]
        assert search(tables, "* zzz x", 3).rows == []


@pytest.mark.parametrize("pattern", ["?", "[a-z]*", "a?*", "%", "' OR 1", ".*", "a*" * 300])
def test_only_the_star_is_special(tables, pattern):
    assert search(tables, pattern, 5).rows == []


@pytest.mark.parametrize("text", ["of", "Of the", "café,", "red foxes run", "a lot of red"])
def test_a_phrase_has_its_neighbours_and_rates(tables, text):
    found = profile(tables, text, 1000)
    gram = tuple(text.lower().replace(",", " ,").split())
    assert found.occurrences == STORED[gram]
    after = {g[-1]: count for g, count in STORED.items() if g[:-1] == gram}
    before = {g[0]: count for g, count in STORED.items() if g[1:] == gram and len(g) < ORDER}
    assert {token: count for token, count, _ in found.after.rows} == after
    assert {token: count for token, count, _ in found.before.rows} == before
    counts = {name: NAIVE.ngrams(name, len(gram))[" ".join(gram)] for name in NAIVE.texts}
    assert found.rates.rows == [
        [name, count, round(1e6 * count / NAIVE.ngrams(name, 1).total(), 1)]
        for name, count in counts.items()
        if any(counts.values())
    ]


def test_kwic(make_db):
    texts = {"a": "I don't walk.\n\nDon said: don’t WALK, Don", "b": 'walking "AND" sidewalk café'}
    with open_tables(make_db(texts, keep_text=True)) as tables:

        def find(phrase, source=None, k=9):
            return kwic(tables, phrase, tables.scopes(source)[0], k, 4).rows

        assert find("walk") == [["a", 1, "n't ", "walk", "."], ["a", 3, "n't ", "WALK", ", Do"]]
        assert [row[3] for row in find("don")] == ["Don", "Don"]
        assert [row[3] for row in find("DON’T walk")] == ["don't walk", "don't WALK"]
        assert [row[3] for row in find("walk*")] == ["walk", "WALK", "walking"]
        assert [row[3] for row in find("walk*", "b") + find("walk*", k=1)] == ["walking", "walk"]
        assert [len(find(text)) for text in ('"AND"', "CAFÉ", "cafe", 'x" OR "walk')] == [
            1,
            1,
            0,
            0,
        ]
        with pytest.raises(OptionError, match="letter or a digit"):
            find("* ?")


def on_a_terminal(*arguments):
    reader, writer = pty.openpty()
    with subprocess.Popen([NEXTWORD, *map(str, arguments)], stdout=writer, stderr=writer):
        os.close(writer)
        shown = b""
        with (
            os.fdopen(reader, "rb", buffering=0) as terminal,
            suppress(OSError),
        ):  # Linux's end of file
            while more := terminal.read(4096):
                shown += more
    return shown.decode()


def test_a_users_text_stays_text_in_every_format(shell, make_db):
    db = make_db({MARKUP: "a fox\x1b[31m \u202eruns"}, keep_text=True)
    table = shell("stats", "sources", "--db", db, "--csv").stdout
    assert list(csv.reader(io.StringIO(table)))[2][0] == "'" + MARKUP.replace("\x1b", "\ufffd")
    assert json.loads(shell("kwic", "fox", "--db", db, "--json").stdout)[0]["source"] == MARKUP
    for arguments in (["kwic", "fox"], ["top", "--source", MARKUP], ["top", "--source", "x"]):
        shown = on_a_terminal(*arguments, "--db", db)
        assert "=<img" in shown and "\x1b[31m" not in shown and "\u202e" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["top", "--source", "nwes"], "one of: blogs, news, talk"),
        (["top", "-n", "5"], "--order must be from 1 to 4"),
        (["top", "-k", "0"], "-k must be from 1"),
        (["stats", "--json", "--csv"], "not both"),
        (["search", "a b c d e"], "from 1 to 4 tokens"),
        (["search", "a" * 1001], "at most 1,000 characters"),
        (["kwic", "fox"], "--keep-text"),
    ],
)
def test_mistakes_name_their_fix(shell, db, arguments, message):
    assert message in shell(*arguments, "--db", db, ok=False).stderr


def test_what_needs_counts_says_so(shell, make_db):
    imported = without_counts(make_db("a b c"))
    for arguments in (["stats"], ["top"], ["search", "a *"], ["report"]):
        assert "needs counts" in shell(*arguments, "--db", imported, ok=False).stderr
