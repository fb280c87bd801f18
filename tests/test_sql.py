"""`nextword sql`, and the recipes and schema in its manual."""

import json
import os
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import rows
from reference import Reference, generated_lines
from serving import build

from nextword.explore.sql import run_sql

MANUAL = (Path(__file__).parent.parent / "docs" / "sql.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"### (.*)\n(?s:.*?)```sql\n((?s:.*?))```", MANUAL))


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    sources = defaultdict(list)
    for name, line in re.findall(r"(?m)^(chat|news): (.*)", MANUAL):
        sources[name].append(line)
    return build(tmp_path_factory.mktemp("sql"), sources, min_count=1, keep_text=True)


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_gives_the_result_shown(db, title):
    shown = re.findall("(?m)^-- (.*)", RECIPES[title])
    with run_sql(db, RECIPES[title], {}) as cursor:
        assert ["|".join(map(str, row)) for row in cursor] == shown


def test_the_backoff_recipe_is_stupid_backoff_in_the_plain_shell(make_db):
    if not shutil.which("sqlite3") and not os.environ.get("CI"):
        pytest.skip("sqlite3 is not on PATH")
    lines = generated_lines(4)
    db, reference = make_db(lines, min_count=2), Reference(lines, 5, 2)
    for line in lines[:8]:
        context = reference.context(line)
        sql = RECIPES["Predict with backoff"].replace("we want to", " ".join(context))
        command = ["sqlite3", "-readonly", "-init", os.devnull, db]
        output = subprocess.check_output(command, input=sql, text=True)
        found = {word: float(score) for word, score in (r.split("|") for r in output.split())}
        scores = {word: reference.stupid_backoff(context, word) for word in reference.words}
        assert found == pytest.approx({word: scores[word] for word in found}, abs=6e-4)
        assert list(found.values()) == pytest.approx(sorted(scores.values())[:-4:-1], abs=6e-4)


def test_the_manual_lists_every_table_with_its_columns(db):
    listed = dict(re.findall(r"(?m)^\| `(\w+)` \| `(.*?)` \|", MANUAL))
    actual = """SELECT t.name, group_concat(c.name, ', ')
        FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.name NOT LIKE 'document_fts%' GROUP BY t.name"""
    assert listed == dict(rows(db, actual))


def test_formats_and_parameters(shell, db):
    sql = "SELECT :a AS a, -1 AS a, x'00ff' AS '=b', NULL AS c, char(27, 155, 8238) AS d"

    def output(*options):
        return shell("sql", "-", "--db", db, "-p", "a==1+'", *options, input=sql).stdout

    assert output() == "a\ta\t=b\tc\td\n=1+'\t-1\t00ff\t\t\ufffd\ufffd\ufffd\n"
    assert output("--csv") == "a,a,'=b,c,d\n'=1+',-1,00ff,,\ufffd\ufffd\ufffd\n"
    blob = {"$base64": True, "encoded": "AP8="}
    assert output("--json").rstrip().isprintable()
    assert json.loads(output("--json")) == [
        {"a": "=1+'", "a_2": -1, "=b": blob, "c": None, "d": "\x1b\x9b\u202e"}
    ]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("DELETE FROM word", "only reads"),
        ("WITH a AS (SELECT 1) UPDATE word SET count = 0 RETURNING id", "only reads"),
        ("PRAGMA user_version = 9", "only reads"),
        ("CREATE TEMP TABLE a (b)", "only reads"),
        ("VACUUM INTO 'copy.db'", "only reads"),
        ("ATTACH 'other.db' AS other", "only reads"),
        ("PRAGMA query_only = OFF; DELETE FROM word", "one statement"),
        ("SELECT * FROM words", "no such table: words"),
        ("SELECT :word", "-p NAME=VALUE"),
        ("SELECT json(iif(id < 5, 1, 'x')) FROM word", "malformed JSON"),
        ("", "gives no rows"),
    ],
)
def test_sql_cannot_write_and_mistakes_are_explained(shell, db, tmp_path, sql, message):
    before = db.read_bytes()
    assert message in shell("sql", sql, "--db", db, ok=False).stderr
    assert db.read_bytes() == before and list(tmp_path.iterdir()) == []
