"""Which address leads to which page."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from datasette import NotFound, Response
from datasette.utils import tilde_encode

from nextword.errors import NextwordError
from nextword.explore.rendering import asset
from nextword.explore.web import api, pages
from nextword.explore.web.database import ModelDatabase, served
from nextword.explore.web.urls import ROOT, Urls

View = Callable[[ModelDatabase, Any], Awaitable[Any]]
API = re.compile(rf"{ROOT}/(?P<question>predict|complete)\.json$")
_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8"}


def routes(database_route: str, *, is_alone: bool) -> list[tuple[object, object]]:
    views: dict[str, View] = {
        API.pattern: api.suggest,
        rf"{ROOT}$": _html(pages.typing),
        rf"{ROOT}/home$": _html(pages.home),
        rf"{ROOT}/report$": _html(pages.report),
        rf"{ROOT}/phrase$": _html(pages.phrase),
        rf"{ROOT}/static/(?P<name>style\.css|charts\.js|typing\.js|plotly\.min\.js)$": _static,
        rf"/{tilde_encode(database_route)}/(?P<table>word|context)/(?P<id>\d{{1,18}})$": _row,
    }
    if is_alone:
        views["/$"] = _html(pages.home)
    return [(pattern, _permitted(view)) for pattern, view in views.items()]


def _permitted(view: View) -> Callable[[Any, Any], Awaitable[Any]]:
    async def checked(datasette: Any, request: Any) -> Any:
        database = served(datasette)
        assert database, "it is opened at startup"
        needed = [("view-database", database.name), "view-instance"]
        await datasette.ensure_permissions(request.actor, needed)
        return await view(database, request)

    return checked


def _html(page: pages.Page) -> View:
    async def view(database: ModelDatabase, request: Any) -> Any:
        try:
            return Response.html(await database.read(page, database, request.args.get("q", "")))
        except NextwordError as error:
            return Response.html(pages.problem(database, str(error)), status=400)

    return view


async def _static(database: ModelDatabase, request: Any) -> Any:
    name = request.url_vars["name"]
    kind = _TYPES[name.rpartition(".")[2]]
    return Response(asset(name), headers={"Cache-Control": "max-age=3600"}, content_type=kind)


async def _row(database: ModelDatabase, request: Any) -> Any:
    """Datasette's page for a word or a context would scan every n-gram for links to it."""
    table, id, urls = request.url_vars["table"], int(request.url_vars["id"]), Urls(database)
    if not database.tables.has_counts:
        return Response.redirect(urls.table(table, id=id))
    if table == "context":
        text = await database.read(database.context_text, id)
    else:
        row = (await database.execute("SELECT text FROM word WHERE id = ?", [id])).first()
        text = row and row[0]
    if text is None:
        raise NotFound(f"There is no {table} {id}.")
    return Response.redirect(urls.phrase(text) if text else urls.table("ngram", context=id))
