"""Datasette's hooks. They act on the first nextword model among its databases, and on no other."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datasette.handle_exception import handle_exception as error_page
from datasette.utils import tilde_decode
from datasette.utils.asgi import BadRequest
from markupsafe import Markup

from nextword.db.format import check_model, is_model
from nextword.errors import ModelError
from nextword.explore.web import canned
from nextword.explore.web.browsing import for_browsing
from nextword.explore.web.database import ModelDatabase, served
from nextword.explore.web.guard import App
from nextword.explore.web.routes import API, routes
from nextword.explore.web.urls import Urls

if TYPE_CHECKING:
    from pluggy import HookimplMarker

    hookimpl: HookimplMarker
else:
    from datasette import hookimpl


@hookimpl
def startup(datasette: Any) -> None:
    if not served(datasette) and (found := _first_model(datasette, warn=True)):
        ModelDatabase(datasette, Path(found.path)).register(found.name, found.route)


@hookimpl
def register_routes(datasette: Any) -> list[tuple[object, object]]:
    # Datasette asks for routes before startup.
    found = served(datasette) or _first_model(datasette)
    if not found:
        return []
    return routes(found.route, is_alone=set(datasette.databases) == {found.name, "_internal"})


@hookimpl
def asgi_wrapper(datasette: Any) -> Any:
    def wrap(app: App) -> App:
        return for_browsing(datasette, app)

    return wrap


@hookimpl
def get_metadata(datasette: Any) -> dict[str, Any]:
    model = served(datasette)
    return {"databases": {model.name: model.metadata}} if model else {}


@hookimpl
def canned_queries(datasette: Any, database: str) -> dict[str, dict[str, str]]:
    model = _model(datasette, database)
    return canned.canned_queries(model.tables.has_counts) if model else {}


@hookimpl
def menu_links(datasette: Any) -> list[dict[str, str]]:
    model = served(datasette)
    menu = Urls(model).menu if model else {}
    return [{"href": url, "label": f"nextword: {label}"} for label, url in menu.items()]


@hookimpl
def render_cell(datasette: Any, database: str, table: str | None, column: str, value: Any) -> Any:
    """Show a context's tokens beside its id. Its row lacks them, so Datasette cannot."""
    model = _model(datasette, database)
    is_context = column in ("context", "parent") and isinstance(value, dict)
    if not (model and is_context) or table == "context_text":  # which shows them already
        return None

    async def link() -> Markup:
        id = value["value"]
        text = await model.read(model.context_text, id)
        url = f"{Urls(model).table('context')}/{id}"
        return Markup('<a href="{}">{}</a>&nbsp;<em>{}</em>').format(url, text or "(empty)", id)

    return link


@hookimpl(trylast=True)  # the last answer counts
def permission_allowed(datasette: Any, action: str, resource: Any) -> bool | None:
    return False if action == "view-database-download" and _model(datasette, resource) else None


@hookimpl
def extra_template_vars(datasette: Any, database: str | None) -> dict[str, bool]:
    return {"allow_download": False} if _model(datasette, database) else {}


@hookimpl
def handle_exception(datasette: Any, request: Any, exception: Any) -> Any:
    """Datasette gives a bad _sort the status 500, and trips over a bad _next or _timelimit."""
    if not _model(datasette, tilde_decode(request.url_vars.get("database", ""))):
        return None
    if getattr(exception, "status", None) == 500:
        exception.status = 400
    elif isinstance(exception, ValueError | IndexError):
        if not (request.args.get("_timelimit") or "0").isdecimal():
            problem = "_timelimit must be a whole number of milliseconds."
        elif request.args.get("_next"):
            problem = "_next must be the value that the page before gave."
        else:
            return None
        return error_page(datasette, request, BadRequest(problem))
    return None


@hookimpl
def skip_csrf(datasette: Any, scope: dict[str, Any]) -> bool:
    """The API takes POST only to keep text out of logs. It changes nothing."""
    return bool(served(datasette) and API.search(scope["path"]))


def _model(datasette: Any, name: str | None) -> ModelDatabase | None:
    database = datasette.databases.get(name)
    return database if isinstance(database, ModelDatabase) else None


def _first_model(datasette: Any, *, warn: bool = False) -> Any:
    for database in datasette.databases.values():
        if database.path and is_model(Path(database.path)):
            try:
                check_model(Path(database.path))
            except ModelError as error:
                if warn:
                    logging.getLogger("nextword").warning(error)
            else:
                return database
    return None
