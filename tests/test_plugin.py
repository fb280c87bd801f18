"""The plugin's pages and canned queries, in a plain Datasette that was told nothing of it."""

import asyncio
import csv
import io
import re
import sqlite3
from contextlib import closing, contextmanager
from html import unescape

import pytest
from conftest import rows
from datasette.app import Datasette
from naive import ORDER, Naive, mixed_sources
from serving import MARKUP, build, without_counts

import nextword
from nextword.explore import rankings
from nextword.explore.search import search
from nextword.explore.tables import WHOLE, open_tables
from nextword.explore.web.database import served

NAIVE = Naive(mixed_sources())
FORMULAS = ["=1+1", "+1", "-1+1", "@a", '=a,"b"', "-5"]


@contextmanager
def browsing(*files, **options):
    datasette = Datasette(list(map(str, files)), **options)
    with asyncio.Runner() as runner:
        yield lambda path, **query: runner.run(datasette.client.get(path, params=query or None))
    if model := served(datasette):
        model.close()


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    texts = NAIVE.texts | {MARKUP: [*FORMULAS, "zed <script>alert(1)</script> " + "long " * 30000]}
    return build(tmp_path_factory.mktemp("plugin"), texts, order=ORDER, keep_text=True)


@pytest.fixture(scope="module")
def get(db):
    with browsing(db) as getter:
        yield getter


def links(page):
    return {unescape(link) for link in re.findall(r'(?:href|src)="(/[^"#]*)', page)}


def check_home_links(get):
    found = links(get("/").text)
    for path in found:
        response = get(path)
        assert response.status_code == 200, path
        assert "<img" not in response.text and "<script>alert" not in response.text, path
    return found


def test_the_home_page_leads_to_every_table_and_query(get, db):
    paths = {link.partition("?")[0].removeprefix("/model/") for link in check_home_links(get)}
    assert {"predict", "followers", "top", "coverage", "search", "ngrams", "document"} <= paths
    [(words,)] = rows(db, "SELECT sum(words) FROM source")
    assert f"{words:,}" in get("/").text and "blogs, news, talk" in get("/").text
    for link in links(get("/").text):
        if "?" in link:
            assert get(link.replace("?", ".json?")).json()["rows"], link
            assert get(link.partition("?")[0]).status_code == 200


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("tea", {}),
        ("the", {"min_count": 2}),
        (NAIVE.texts, {"order": 1}),
        (NAIVE.texts, {"order": 2, "vocab": 3}),
        ({"a": "tea time", "b": "12 ...", **dict.fromkeys("cdefghijklmno", "tea tea")}, {}),
    ],
    ids=["one word", "one stop word", "order 1", "closed vocabulary", "many sources"],
)
def test_small_models_break_no_page(make_db, text, options):
    with browsing(make_db(text, **options)) as get:
        assert "/-/nextword/report" in check_home_links(get)
        for phrase in ("tea", "the", "tea time", "<s>", "\x00", "a " * 9):
            assert get("/-/nextword/phrase", q=phrase).status_code == 200


def test_a_model_without_counts_predicts_and_says_what_it_lacks(make_db):
    with browsing(without_counts(make_db(["tea is hot"] * 3))) as get:
        check_home_links(get)
        assert get("/-/nextword/predict.json", q="tea is").json()[0]["word"] == "hot"
        assert get("/imported/followers.json", context="tea is").json()["rows"][0][0] == "hot"
        assert get(get("/imported/word/3").headers["location"]).status_code == 200
        for page in ("report", "phrase"):
            assert "needs counts" in get(f"/-/nextword/{page}").text


def test_every_table_and_column_is_described(get, db):
    described = get("/-/metadata.json").json()["databases"]["model"]["tables"]
    names = "SELECT name FROM sqlite_schema WHERE type != 'index' AND name NOT LIKE '%fts%'"
    for (name,) in rows(db, names):
        columns = [column for (column,) in rows(db, "SELECT name FROM pragma_table_info(?)", name)]
        assert described[name]["description"], f"comment {name} in schema.sql"
        assert [c for c in columns if not described[name]["columns"][c]] == [], name
    assert "as it is usually written" in get("/model/word").text


def test_ids_show_as_words_and_lead_to_their_page(get, db):
    [(id,)] = rows(db, "SELECT context FROM context_text WHERE text = 'of red foxes'")
    page = get("/model/ngram", context=id).text
    for text, after in (("of red foxes", "run"), ("run", "&lt;/s&gt;")):
        link = re.search(f'href="([^"]*)">{text}</a>', page)[1]
        assert f">{after}</a>" in get(get(link).headers["location"]).text
    assert get("/model/context/99999999").status_code == 404
    assert get("/model/context/0").headers["location"] == "/model/ngram?context=0"


def test_the_phrase_page_keeps_text_as_text(get):
    page = get("/-/nextword/phrase", q='"><img src=x>').text
    assert "<img" not in page and "&lt;img" in page
    assert "<img" not in get("/-/nextword/phrase", q="zed").text
    assert get("/-/nextword/phrase", q="a" * 1001).status_code == 400


def test_canned_prediction_is_kneser_ney(get, db):
    with nextword.Model(db) as model:
        for text in ("a lot of", "unheard of", "the", "zzz", NAIVE.texts["news"][-3]):
            found = get("/model/predict.json", text=f"<s> {text}").json()["rows"]
            expected = model.predict(text, 10, "kneser-ney")
            assert [row[2] for row in found] == [round(s.score, 6) for s in expected]
            assert found[0][0] == expected[0].word


def test_the_other_canned_queries_agree_with_the_shell(get, db):
    def canned(name, **parameters):
        return get(f"/model/{name}.json", **parameters).json()["rows"]

    with open_tables(db) as tables:
        for source, n, stop_words in (("", 1, ""), ("news", 2, "no"), ("", 3, "no")):
            top = rankings.top(tables, tables.scopes(source or None)[0], n, 100, not stop_words)
            found = canned("top", n=n, source=source, stop_words=stop_words)
            assert found == [row[1:3] for row in top.rows]
        for percent in (50, 90, 100):
            covering = [[n, tables.counts(WHOLE, n).covering(percent)] for n in tables.orders()]
            assert [row[:2] for row in canned("coverage", percent=percent)] == covering
        for pattern in ("a l* of", "a*", "red foxes r*", "of the", "a? b*", "[a]*"):
            assert canned("search", pattern=pattern) == search(tables, pattern, 100).rows
    assert ["a lot of", 45] in canned("search", pattern="A * of")
    assert canned("followers", context="red foxes")[0][:3] == ["run", 45, 100]


def test_exported_csv_holds_no_formula(get):
    def exported(path, **query):
        return list(csv.reader(io.StringIO(get(path, **query).text)))

    for path in ("/model/document.csv", "/~6Dodel/document.csv"):
        _, *found, longest = exported(path, source=4, _labels="on", _stream="on", _dl=1)
        assert [row[-1] for row in found] == [*(f"'{text}" for text in FORMULAS[:-1]), "-5"]
        assert longest[2] == f"'{MARKUP}" and len(longest[-1]) > 150_000
    sql = "SELECT -1.5e-9 AS '=a', char(9) || '=b' AS c, 'x' || char(10) || '=y' AS d"
    assert exported("/model.csv", sql=sql) == [["'=a", "c", "d"], ["-1.5e-09", "'\t=b", "x\n=y"]]


def test_other_databases_are_left_alone(db, tmp_path):
    other = tmp_path / "other.db"
    with closing(sqlite3.connect(other)) as connection:
        connection.executescript("CREATE TABLE word (text); INSERT INTO word VALUES ('=1')")
    with browsing(other) as get:
        assert get("/-/nextword").status_code == 404
        assert "nextword" not in get("/").text + get("/other/word").text
    with browsing(db, immutables=[str(other)]) as get:
        assert list(get("/.json").json()) == ["model", "other"]
        assert "/other/word" in get("/").text and "/-/nextword" in links(get("/").text)
        assert get("/other/word.csv").text == "rowid,text\r\n1,=1\r\n"
        assert get("/other.json").json()["queries"] == []
        assert [get(path).status_code for path in ("/other/word/1", "/other.db")] == [200, 200]
        assert get("/model.db").status_code == 403 and "model.db" not in get("/model").text


def test_a_cut_off_model_is_reported_and_not_served(db, tmp_path, caplog):
    (tmp_path / "cut.db").write_bytes(db.read_bytes()[:50_000])
    asyncio.run((datasette := Datasette([str(tmp_path / "cut.db")])).invoke_startup())
    assert "cut off" in caplog.text and not served(datasette)


def test_datasettes_permissions_and_base_url_apply(db):
    with browsing(db, metadata={"databases": {"model": {"allow": False}}}) as get:
        for path in ("/", "/-/nextword", "/-/nextword/predict.json?q=a"):
            assert get(path).status_code == 403
    with browsing(db, settings={"base_url": "/tools/"}) as get:
        assert {link[:7] for link in links(get("/-/nextword/home").text)} == {"/tools/"}
        assert "'=1+1" in get("/model/document.csv", source=4).text
