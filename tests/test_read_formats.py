"""Tables, Markdown and HTML give their prose and nothing else."""

import csv
import io
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword.errors import InputError
from nextword.pipeline.read import ReadOptions, open_corpus

PROSE = ["Well, it's late", 'She said "no" twice', "red fox"]
ROWS = '1,2024-01-05,"Well, it\'s late"\n2,2024-01-06,"She said ""no"" twice"\n3,,red fox\n'
CELLS = '"Well, it\'s late"\n"She said ""no"" twice"\nred fox\n'


def documents(path, **options):
    return list(open_corpus([path], ReadOptions(**options)).sources[0].documents())


@pytest.fixture
def read(tmp_path):
    def save(name, text, saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return documents(tmp_path / name, **options)

    return save


@pytest.mark.parametrize("column", [None, "text", " Text"])
@pytest.mark.parametrize(
    "table",
    [
        f"id,day,text\n{ROWS}",
        f",day,text\n{ROWS}",
        f"sep=,\nid,day,text\n{ROWS}",
        f"My notes\n\nid,day,text\n{ROWS}\n,,\n",
        f"My notes,,\n,,\nid,day,text\n{ROWS}",
        f"# Saved on Monday, at home\nid,day,text\n{ROWS}",
        f"Keys,,Values\nid,day,text\n{ROWS}",
        f"id, day, text\n{ROWS}4,,NA\n5\n\ufeffid,day,text\n",
        'id;text\n1;Well, it\'s late\n2;"She said ""no"" twice"\n3;red fox',
        'id\ttext\n1\tWell, it\'s late\n2\tShe said "no" twice\n3\tred fox',
        'id|text\n1|"Well,\nit\'s late"\n2|She said "no" twice\n3|red fox',
        f"text\n{CELLS}",
        f"sep=,\ntext\n{CELLS}",
        f"My notes\n\ntext\n{CELLS}",
        f"# Saved on Monday\ntext\n{CELLS}",
        f"text\n{CELLS}".replace("\n", ",\n"),
        'text\nWell, it\'s late\nShe said "no" twice\nred fox',
    ],
)
def test_tables_as_people_save_them(read, table, column):
    assert read("a.csv", table, column=column) == PROSE


def test_a_table_without_a_header_keeps_its_first_row(read):
    assert read("a.csv", ROWS) == read("a.csv", ROWS, column="3") == PROSE
    assert read("a.tsv", "1\tyes, please\n2\tno, thanks") == ["yes, please", "no, thanks"]


def test_a_spreadsheets_unicode_text(read):
    assert read("a.txt", "id\ttext\r\n1\tthe café\r\n", "utf-16", column="text") == ["the café"]


def test_tsv_without_quoting(read):
    cells = [*["red fox"] * 600, '"No," she said', '"never closed', "the end"]
    assert read("a.tsv", "id\ttext\n" + "".join(f"1\t{cell}\n" for cell in cells)) == cells


def test_labels_dates_and_links_are_not_the_text(read):
    row = "ham,Mon Apr 06 10:19 PM,http://a.example/b,see you soon"
    assert read("a.csv", f"label,day,link,body\n{row}") == ["see you soon"]


@pytest.mark.parametrize(
    ("name", "text", "column", "message"),
    [
        ("a.csv", "title,body\nred fox,runs home", None, "more than one.*: 'title', 'body'"),
        ("a.csv", "x,y\n1,2", None, "no column of text.*'x', 'y'"),
        ("a.csv", "id,body\n1,red fox", "text", "no column named 'text'.*'id', 'body'"),
        ("a.csv", "text,text\nred fox,runs home", "text", "'text 1', 'text 2'"),
        ("a.csv", "id,text\n", None, "has no rows"),
        ("a.csv", "id,text\n1,red fox\n2,well, no\n3,so, yes", "text", "line 3: 3 cells.*quotes"),
        ("a.csv", 'id,text\n1,red fox\n2,"cut off\n3,here', None, "line 3: a quoted cell"),
        ("a.jsonl", '{"text": "red fox"}\n\n{"text": "cut', None, "line 3: not valid JSON"),
        ("a.jsonl", '{"a": "red fox", "b": "runs home"}', None, "--column: 'a', 'b'"),
    ],
)
def test_an_ambiguous_or_broken_table_is_explained(read, name, text, column, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, text, column=column)


@given(
    cells=st.lists(st.text("ab é,;|\t\"'\n#", max_size=12), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t"),
    header=st.sampled_from([["text"], ["id", "text"], ["text", "id", "n"]]),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, cells, separator, header):
    cells = [*cells, "red fox"]
    table = io.StringIO()
    rows = [[cell if name == "text" else 7 for name in header] for cell in cells]
    csv.writer(table, delimiter=separator).writerows([header, *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(table.getvalue().encode())
    expected = [cell.strip().replace("\n", " ") for cell in cells if cell.strip()]
    assert documents(path, column="text") == expected


def test_json_in_its_usual_shapes(read):
    records = [{"id": 1, "text": text} for text in ["one\r\ntwo", None, "a\u2028b \ud83d"]]
    expected = ["one two", "a\u2028b \ufffd"]
    assert read("a.jsonl", "\n\n".join(map(json.dumps, [*records, {"id": 4}]))) == expected
    assert read("a.json", json.dumps(records)) == expected
    assert read("a.json", json.dumps({"posts": records}, indent=2), column="posts.text") == expected
    assert read("a.jsonl", '"red fox"\n"runs home"') == ["red fox", "runs home"]


def test_parquet(tmp_path):
    path = tmp_path / "a.parquet"
    texts = ["red\nfox", None, "the café"]
    pyarrow.parquet.write_table(pyarrow.table({"id": [1, 2, 3], "text": texts}), path)
    assert documents(path) == ["red fox", "the café"]
    nested = {"title": ["a b"] * 3, "post": [{"body": text} for text in texts]}
    pyarrow.parquet.write_table(pyarrow.table(nested), path)
    assert documents(path, column="post.body") == ["red fox", "the café"]
    with pytest.raises(InputError, match=r"'title', 'post.body'"):
        documents(path)


MARKDOWN = """\
---
title: Left out
---
# A *day* out

We walked [by the river](http://a.example) and
came **home**.[^1] ![a photo](b.png)

```python
left_out()
```

- [x] buy tea &amp; milk
- run `make all` first

| one | two |
|---|---|

<!-- left out -->
[^1]: Rather late.
"""


def test_markdown(read):
    assert read("a.md", MARKDOWN.replace("\n", "\r\n"), "utf-8-sig") == [
        "A day out",
        "We walked by the river and came home.",
        *["buy tea & milk", "run", "first", "one", "two", "Rather late."],
    ]
    assert read("a.md", "one *two*\nthree", unit="line") == ["one two", "three"]
    assert read("a.md", "+++\ntitle = 'x'\n+++\none") == ["one"]
    assert read("a.md", "---\none two\n\n---\nthree") == ["one two", "three"]


def test_html(read):
    page = """<!DOCTYPE html><title>Left out</title><style>p { color: red }</style>
        <nav><a href="/">Left out</a></nav><h1>The café</h1>
        <p>An un<b>usual</b>
        day&nbsp;out<br>for us<script>left("<p>out")</script><p hidden>Left out
        <ul><li>one<li>two</ul>three<pre>left out</pre>four<br> <br>five<!-- left out -->"""
    rest = ["one", "two", "three", "four", "five"]
    assert read("a.html", page, "cp1252") == ["The café", "An unusual day out for us", *rest]
    assert read("a.html", page, unit="line") == ["The café", "An unusual day out", "for us", *rest]
    assert read("a.html", "<font>" * 3000 + "deep") == ["deep"]
