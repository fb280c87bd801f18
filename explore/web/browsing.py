"""Changes to Datasette's own pages for a model: cheap tables, and CSV that stays text."""

import csv
import io
import re
from typing import Any

from datasette.utils import tilde_decode
from sqlite_utils.utils import maximize_csv_field_size_limit

from nextword.explore.web.database import served
from nextword.explore.web.guard import App, Message, Send
from nextword.text.spreadsheet import as_text_cell

# The paths of a database, its tables and their rows, as Datasette routes them.
_PATH = re.compile(r"/(?P<database>[^/.]+)(?:/(?P<table>[^/.]+))?.*?(?P<csv>\.csv)?")
_NUMBER = re.compile(r"-\d+(\.\d+)?(e[-+]\d+)?")


def for_browsing(datasette: Any, app: App) -> App:
    async def wrapped(scope: Message, receive: Any, send: Send) -> None:
        database = served(datasette)
        path = scope.get("path", "")
        base = datasette.setting("base_url")
        match = _PATH.fullmatch("/" + path.removeprefix(base).removeprefix("/"))
        if database and match and tilde_decode(match["database"]) == database.route:
            # Both read every row.
            extras = [b"_nocount=1"] * (match["table"] == "ngrams")
            extras += [b"_nosuggest=1"] * bool(
                match["table"] and datasette.setting("suggest_facets")
            )
            given = scope["query_string"]
            query = b"&".join(filter(None, [given, *(e for e in extras if e not in given)]))
            scope = {**scope, "query_string": query}
            if match["csv"]:
                send = _without_formulas(send)
        await app(scope, receive, send)

    return wrapped


def _without_formulas(send: Send) -> Send:
    """Datasette has no hook for CSV, but it sends whole rows, so each part can be read alone."""
    maximize_csv_field_size_limit()
    is_csv = False

    async def send_text(message: Message) -> None:
        nonlocal is_csv
        if message["type"] == "http.response.start":
            is_csv = message["status"] == 200
        elif is_csv:
            rows = csv.reader(io.StringIO(message.get("body", b"").decode(), newline=""))
            written = io.StringIO()
            csv.writer(written).writerows(
                [cell if _NUMBER.fullmatch(cell) else as_text_cell(cell) for cell in row]
                for row in rows
            )
            message = {**message, "body": written.getvalue().encode()}
        await send(message)

    return send_text
