"""The plugin's own pages. Each runs on the thread that may use the model's tables."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from nextword.explore import rankings, summary
from nextword.explore.phrase import profile
from nextword.explore.rendering import render
from nextword.explore.sections import corpus_sections
from nextword.explore.tables import MOST_CHARACTERS, WHOLE, Tables, check_length
from nextword.explore.web.canned import canned_queries
from nextword.explore.web.database import ModelDatabase
from nextword.explore.web.urls import Urls
from nextword.pipeline.options import show_size
from nextword.text.cursor import WINDOW

NEIGHBOURS = 20
MOST_NAMED_SOURCES = 12

Page = Callable[[ModelDatabase, str], str]  # the second argument is the parameter q


def home(database: ModelDatabase, _: str) -> str:
    tables, urls, counts = database.tables, Urls(database), database.row_counts
    facts: dict[str, object] = {}
    if tables.has_counts:
        sizes = summary.sizes(tables, [WHOLE])
        whole = dict(zip(sizes.columns, sizes.rows[0], strict=True))
        facts = {"Words read": whole["words"], "Lines": whole["lines"]}
    first, last = database.model.store.all_words
    facts |= {
        "Vocabulary": last - first + 1,
        "Stored n-grams": counts["ngram"],
        "Order": tables.order,
        "Language": tables.settings["language"],
        "File": show_size(database.file_size),
    }
    examples = _examples(tables) if tables.has_counts else {}
    queries = [
        (query["title"], urls.table(name, **examples.get(name, {})), query["description"], None)
        for name, query in canned_queries(tables.has_counts).items()
    ]
    described = [
        (name, urls.table(name), _first_sentence(table["description"]), counts.get(name))
        for name, table in database.metadata["tables"].items()
        if name == "ngrams" or counts.get(name)
    ]
    return _page(
        database,
        "home.html",
        urls.home,
        description=_description(tables),
        facts=facts,
        queries=queries,
        tables=described,
    )


def typing(database: ModelDatabase, _: str) -> str:
    return _page(
        database,
        "typing.html",
        Urls(database).typing,
        methods=database.model.methods.names,
        language=database.model.store.language,
        has_counts=database.tables.has_counts,
        window=WINDOW,
    )


def report(database: ModelDatabase, _: str) -> str:
    return _report(database)


def phrase(database: ModelDatabase, text: str) -> str:
    database.tables.need_counts("Looking up a phrase")
    check_length(text, "q")
    text = text.strip()
    return _page(
        database,
        "phrase.html",
        Urls(database).phrase(""),
        text=text,
        longest=MOST_CHARACTERS,
        profile=profile(database.tables, text, NEIGHBOURS) if text else None,
    )


def problem(database: ModelDatabase, message: str) -> str:
    return _page(database, "problem.html", "", message=message)


@lru_cache(1)
def _report(database: ModelDatabase) -> str:
    sections = corpus_sections(database.tables)
    return _page(database, "report.html", Urls(database).report, sections=sections)


def _page(database: ModelDatabase, template: str, here: str, **values: object) -> str:
    name = database.tables.path.name
    return render(template, model=name, urls=Urls(database), here=here, **values)


def _first_sentence(text: str) -> str:
    return text.partition(". ")[0].removesuffix(".") + "."


def _description(tables: Tables) -> str:
    if not tables.has_counts:
        return (
            "A next-word model imported from an ARPA file. It has probabilities but no counts, "
            "which the charts and statistics need."
        )
    names = [scope.name for scope in tables.sources]
    sources = ", ".join(names) if len(names) <= MOST_NAMED_SOURCES else f"{len(names):,} sources"
    return f"A model that predicts the next word, made by counting the n-grams in {sources}."


def _examples(tables: Tables) -> dict[str, dict[str, Any]]:
    """Parameters for the canned queries that find something in this model."""
    n = min(tables.order, 3)
    commonest = rankings.top(tables, WHOLE, n, 1).rows
    *context, last = str(commonest[0][1]).split() if commonest else [""]
    return {
        "predict": {"text": " ".join(context)},
        "followers": {"context": " ".join(context)},
        "top": {"n": n},
        "coverage": {"percent": 90},
        "search": {
            "pattern": f"{context[0]} * {last}" if len(context) > 1 else " ".join([*context, "*"])
        },
    }
