"""`nextword serve`: its API, its guards, and its hold on one version of a model."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import build, server

import nextword
from nextword.explore.web import database
from nextword.explore.web.guard import MOST_BYTES
from nextword.explore.web.server import open_site

LINES = ["i want to go", "i want to go", "i want to be", "un café", "oh shit"]
PREDICT, COMPLETE = "/-/nextword/predict.json", "/-/nextword/complete.json"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return build(tmp_path_factory.mktemp("serve"), {"text": LINES}, min_count=1)


@pytest.fixture(scope="module")
def client(db):
    with server(db) as running:
        yield running


def suggested(client, q, path=PREDICT, **parameters):
    return [found["word"] for found in client.get(path, params={"q": q, **parameters}).json()]


def test_the_api_answers_as_the_model_does(client, db):
    assert suggested(client, "i want to", k=2) == ["go", "be"]
    assert suggested(client, "un caf", COMPLETE) == ["café"]
    assert suggested(client, "oh sh", COMPLETE) == []
    assert suggested(client, "oh sh", COMPLETE, allow_profanity=1) == ["shit"]
    with nextword.Model(db) as model:
        for method in model.methods.names:
            expected = [s.as_json() for s in model.complete("i want ", 3, method, explain=True)]
            asked = {"q": "i want ", "k": 3, "method": method, "explain": 1}
            assert client.get(COMPLETE, params=asked).json() == expected
            posted = client.post(COMPLETE, data=asked, headers={"Cookie": "another=app"})
            assert posted.json() == expected


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("k=3", "q"),
        ("q=" + "a" * 10_001, "q"),
        *((f"q=a&k={k}", "k") for k in ("0", "1001", "-1", "1.5", "", "x", "²", "9" * 5000)),
        ("q=a&method=best", "method"),
        ("q=a&explain=maybe", "explain"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_parameter_gets_a_400_that_names_it(client, query, name):
    response = client.get(f"{PREDICT}?{query}")
    assert response.status_code == 400 and response.json()["error"].startswith(f"{name} ")


def test_datasettes_own_mistakes_are_the_clients_too(client):
    response = client.get("/model/word.json?_sort=colour")
    assert response.status_code == 400 and "colour" in response.json()["error"]
    assert client.get("/nowhere").status_code == 404


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("/model/ngrams.json?_next=x", "_next"),
        ("/model/word?_timelimit=x", "_timelimit"),
        ("/model.json?sql=select+1&_timelimit=1.5", "_timelimit"),
    ],
)
def test_a_bad_page_or_time_limit_is_named(client, address, name):
    response = client.get(address)
    assert response.status_code == 400 and f"{name} must be" in response.text


def test_odd_bytes_are_answered(client):
    assert client.get(f"{COMPLETE}?q=%ff%00%ed%a0%80+").status_code == 200
    assert client.post(COMPLETE, content=b"q=\xff").status_code == 400
    assert client.post(COMPLETE, data={"q": "😀" * 10_000}).status_code == 200


def test_requests_have_a_size_limit(client):
    assert client.post("/model", content=b"a" * (MOST_BYTES + 1)).status_code == 413
    assert client.post(PREDICT, content=iter([b"q=a"])).status_code == 411
    with socket.create_connection((client.base_url.host, client.base_url.port)) as raw:
        raw.sendall(b"GET /?" + b"a" * MOST_BYTES + b" HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert raw.recv(12) == b"HTTP/1.1 414"


def test_only_this_machine_may_be_the_host(client):
    assert client.base_url.host == "127.0.0.1"
    for host in ("localhost", "LOCALHOST:80", "127.0.0.1:9", "[::1]", "[::1]:8001"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("site.example", "localhost.site.example:80", "127.0.0.1.example", "192.0.2.1", ""):
        for path in ("/", "/model/word.json", f"{PREDICT}?q=a"):
            response = client.get(path, headers={"Host": host})
            assert response.status_code == 400 and "Host" in response.text


def test_it_is_read_only_with_no_download(client):
    assert client.get("/model.db").status_code == 403
    assert "model.db" not in client.get("/model").text
    for sql in ("DELETE FROM word", "WITH a AS (SELECT 1) DELETE FROM word", "ATTACH 'a' AS a"):
        assert client.get("/model.json", params={"sql": sql}).status_code == 400
    assert "default-src 'self'" in client.get("/model").headers["content-security-policy"]


def test_twenty_clients_each_get_their_own_answer(client):
    expected = {"i": "want", "i want": "to", "i want to": "go", "un": "café"}
    asked = list(expected) * 50
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda q: suggested(client, q)[0], asked))
    assert answers == [expected[q] for q in asked]


def test_typed_text_is_not_logged(db):
    with server(db) as client:
        for path in (
            f"{PREDICT}?q=secret",
            f"{PREDICT}?q=secret&k=0",
            "/-/nextword/phrase?q=secret",
            "/secret",
            "/model?sql=select+secret",
            "/model/ngrams?_next=secret",
        ):
            client.get(path)
    assert client.said.splitlines()[1:] == ["Press Ctrl-C to stop."]


def test_a_rebuild_changes_nothing_for_any_thread(tmp_path):
    db = build(tmp_path, {"text": ["tea is hot"] * 2})
    # Slow enough that every one of Datasette's threads gets a turn.
    sql = """WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
        SELECT text FROM word WHERE text IN ('hot', 'cold') AND (SELECT count(*) FROM n)"""
    with server(db) as client:
        build(tmp_path, {"text": ["tea is cold today"] * 3}, replace=True)
        with ThreadPoolExecutor(8) as pool:
            answers = pool.map(lambda _: client.get("/model.json", params={"sql": sql}), range(16))
            assert [answer.json()["rows"] for answer in answers] == [[["hot"]]] * 16
        db.unlink()
        assert suggested(client, "tea is")[0] == "hot"
        assert "seen 2 times" in client.get("/-/nextword/phrase?q=tea").text
        assert {client.get(path).status_code for path in ("/", "/model", "/model/word")} == {200}


def test_a_rebuild_while_it_opens_makes_it_start_again(tmp_path, monkeypatch):
    db = build(tmp_path, {"text": ["tea is hot"] * 2})
    connect = database.connect

    def rebuild_first(path):
        monkeypatch.undo()
        build(tmp_path, {"text": ["tea is cold"] * 2}, replace=True)
        return connect(path)

    monkeypatch.setattr(database, "connect", rebuild_first)
    site = open_site(db)
    assert site.model.predict("tea is")[0].word == "cold"
    assert site.connect().execute("SELECT 1 FROM word WHERE text = 'cold'").fetchall()
    site.close()


def test_an_odd_path_in_a_read_only_folder(db, tmp_path):
    folder = tmp_path / "a b?#%41é"
    folder.mkdir()
    odd = folder / '<b>"x.y?#.db'
    odd.write_bytes(db.read_bytes())
    odd.chmod(0o444)
    folder.chmod(0o555)
    with server(odd) as client:
        assert "&lt;b&gt;" in client.get("/").text
        assert "<b>" not in client.get("/model/ngram").text + client.get("/").text
        assert suggested(client, "i want to")[0] == "go"
        assert list(folder.iterdir()) == [odd]  # root could write here, if it tried


def test_personal_words_are_suggested_only_if_asked_for_and_never_shown(db):
    with nextword.Model(db, personal=True) as model:
        model.learn("i want to zorblax")
    with server(db) as client:
        assert suggested(client, "i want to zo", COMPLETE) == []
    with server(db, "--personal") as client:
        assert suggested(client, "i want to zo", COMPLETE, explain=1) == ["zorblax"]
        assert [each["name"] for each in client.get("/-/databases.json").json()] == ["model"]
        files = {"sql": "SELECT file FROM pragma_database_list() WHERE file != ''"}
        assert client.get("/model.json", params=files).json()["rows"] == [[str(db)]]
        assert "does not store" in client.get("/-/nextword/phrase?q=zorblax").text


def test_a_busy_port_and_other_mistakes_get_a_message(shell, client, db):
    for options, message in [
        (["--db", db, "--port", client.base_url.port], "is in use. Choose another with --port"),
        (["--db", db, "--port", 70000], "--port must be"),
        (["--db", db, "--host", "a..b"], "Give --host an address"),
        (["--db", "missing.db", "--port", 0], "no model at missing.db"),
    ]:
        assert message in shell("serve", *options, ok=False).stderr
