"""The report, opened from its file in Chromium."""

import json
import re
from collections import Counter
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import ORDER, WHOLE, Naive, mixed_sources
from playwright.sync_api import expect
from plotly.graph_objects import Figure
from serving import MARKUP, build, chromium, watched_page, without_counts

import nextword
from nextword.commands.report import report
from nextword.explore.evaluate import evaluate
from nextword.explore.network import clusters

NAIVE = Naive(mixed_sources() | {MARKUP: ["zed zed top"] * 3})


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return build(tmp_path_factory.mktemp("report"), NAIVE.texts, order=ORDER)


@pytest.fixture(scope="module")
def held_out(db):
    (db.parent / "held.txt").write_text("a lot of red foxes run\na bit of the red")
    return db.parent / "held.txt"


@pytest.fixture(scope="module")
def file(db, held_out):
    report([str(held_out)], db.with_name("report.html"), db)
    return db.with_name("report.html")


@pytest.fixture(scope="module")
def page(file):
    with chromium() as browser, watched_page(browser, file.as_uri(), offline=True) as opened:
        opened.goto(file.as_uri())
        yield opened


def traces(page, title):
    chart = page.get_by_role("img", name=f"Chart: {title}", exact=True).first
    return {trace.get("name"): trace for trace in chart.evaluate("chart => chart.data")}


def test_every_chart_is_drawn_offline(page):
    shown = page.locator(".chart:visible")
    assert shown.count() == 18
    for chart in shown.all():
        expect(chart.locator(".trace").first).to_be_attached()


def test_plotly_knows_every_property(file):
    figures = re.findall("data-figure='({.*?})'", file.read_text(encoding="utf-8"))
    assert len(figures) > 18
    for figure in figures:
        Figure(json.loads(figure))


def test_charts_show_the_counts(page):
    words = NAIVE.ngrams(WHOLE, 1)
    ranked = sorted(words.values(), reverse=True)
    bars = traces(page, "news")[None]
    assert dict(zip(bars["y"], bars["x"], strict=True)).items() <= NAIVE.ngrams("news", 1).items()
    zipf = traces(page, "Zipf curve of words")[WHOLE]
    assert zipf["y"] == [ranked[rank - 1] for rank in zipf["x"]]
    curve = traces(page, "Coverage by words")["all words"]
    assert curve["y"] == [round(100 * sum(ranked[:r]) / sum(ranked), 1) for r in curve["x"]]
    seen = Counter(NAIVE.ngrams(WHOLE, 2).values())
    histogram = traces(page, "How often n-grams are seen")["2-grams"]
    assert histogram["y"][:3] == [seen[1], seen[2], seen[3] + seen[4]]
    assert histogram["x"][:3] == ["1", "2", "3–4"] and sum(histogram["y"]) == seen.total()
    steps, lengths = traces(page, "Words in a line")["blogs"], NAIVE.lengths("blogs", "words")
    in_first_step = sum(length < steps["x"][1] for length in lengths)
    assert steps["y"][0] == round(100 * in_first_step / len(lengths), 2)


def test_captions_state_the_findings(page, db, held_out):
    words, text = NAIVE.ngrams(WHOLE, 1), page.locator("main").inner_text()
    top = sum(count for _, count in words.most_common(20))
    assert f"has {words.total():,} words in {len(NAIVE.lines[WHOLE])} lines" in text
    assert f"top 20 words cover {100 * top / words.total():.1f}%" in text
    assert "“foxes run” most exceeds chance: it is seen 45 times" in text
    expect(page.get_by_role("img", name="red foxes: 45 times")).to_be_visible()
    with nextword.Model(db) as model:
        results = evaluate(model, [held_out], model.methods.names)
    assert f"first three {max(r.measures['top3'].value for r in results):.1f}% of" in text
    assert traces(page, "Keystrokes saved")[None]["y"] == list(model.methods.names)


def test_a_sources_name_stays_text(page):
    legend = page.get_by_role("img", name="Chart: Zipf").locator(".legendtext")
    assert legend.last.text_content() == MARKUP
    assert page.locator("img").count() == 0


def test_a_tab_draws_its_charts(page):
    tabs = page.locator(".tabs").first
    tabs.get_by_role("button", name="3-grams").press("Enter")
    expect(tabs.get_by_role("heading", name="Top 3-grams")).to_be_visible()
    expect(tabs.get_by_role("heading", name="Top words", exact=True)).to_be_hidden()
    expect(tabs.locator(".chart:visible").first).to_contain_text("red foxes run")
    tabs.get_by_role("button", name="words").click()


@given(st.dictionaries(st.tuples(*[st.sampled_from("abcdef")] * 2), st.integers(2, 9)))
def test_the_network_has_each_pair_once_pointing_right(counts):
    drawn = clusters(counts)
    arrows = [arrow for cluster in drawn for arrow in cluster.arrows]
    assert sorted((arrow.start.word, arrow.end.word) for arrow in arrows) == sorted(counts)
    assert all(arrow.start.x + arrow.start.width < arrow.end.x for arrow in arrows)
    assert all(len({node[1:3] for node in each.nodes}) == len(each.nodes) for each in drawn)


def test_it_writes_over_an_earlier_report_and_nothing_else(shell, make_db, tmp_path):
    db, notes = make_db("tea time"), tmp_path / "notes.txt"
    notes.write_text("tea")
    for _ in range(2):
        shell("report", "--db", db, "-o", "new/a b.html")
    assert "Methods compared" not in (tmp_path / "new" / "a b.html").read_text(encoding="utf-8")
    for arguments, message in [
        (["-o", db, "--replace"], "is a model"),
        (["-o", "new"], "is not a file"),
        (["-o", notes], "Add --replace"),
        (["-o", notes, "--replace", notes], "one of the inputs"),
    ]:
        assert message in shell("report", "--db", db, *arguments, ok=False).stderr
    assert notes.read_text() == "tea"


def test_a_model_without_counts_can_still_be_measured(make_db, held_out, tmp_path):
    report([str(held_out)], tmp_path / "r.html", without_counts(make_db("a lot of red")))
    assert "kneser-ney does best" in unescape((tmp_path / "r.html").read_text(encoding="utf-8"))
