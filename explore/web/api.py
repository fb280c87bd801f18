"""predict.json and complete.json."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from datasette import Response

from nextword.db.predictor import MAX_K
from nextword.errors import NextwordError, OptionError
from nextword.explore.web.database import ModelDatabase
from nextword.explore.web.guard import size_problem

MOST_CHARACTERS = 10_000
_FLAGS = {"1": True, "true": True, "0": False, "false": False}
_UNCACHED = {"Cache-Control": "no-store"}


async def suggest(database: ModelDatabase, request: Any) -> Any:
    if problem := size_problem(request.scope):
        return _error(*problem)
    try:
        given = dict(parse_qsl(request.query_string, keep_blank_values=True))
        if request.method == "POST":
            given |= await request.post_vars()
        # A prediction takes less time than handing it to a thread would.
        suggestions = getattr(database.model, request.url_vars["question"])(
            **_arguments(given, database)
        )
    except UnicodeDecodeError:
        return _error(400, "The body must be a form in UTF-8, such as q=i+want+to.")
    except NextwordError as error:
        return _error(400 if isinstance(error, OptionError) else 500, str(error))
    return Response.json([suggestion.as_json() for suggestion in suggestions], headers=_UNCACHED)


def _arguments(given: Mapping[str, str], database: ModelDatabase) -> dict[str, object]:
    if "q" not in given:
        raise OptionError("q is missing. Give the text so far, such as ?q=i+want+to.")
    if len(given["q"]) > MOST_CHARACTERS:
        raise OptionError(f"q must be at most {MOST_CHARACTERS:,} characters. Send only its end.")
    arguments: dict[str, object] = {"text": given["q"]}
    if (k := given.get("k")) is not None:
        if not (k.isdecimal() and len(k) < 10):
            raise OptionError(f"k must be a whole number from 1 to {MAX_K:,}, not {k[:20]!r}.")
        arguments["k"] = int(k)
    if method := given.get("method"):
        names = database.model.methods.names
        if method not in (*names, "blend"):  # a model without blend answers with its default
            raise OptionError(f"method must be one of {', '.join(names)}, not {method[:20]!r}.")
        arguments["method"] = method
    for name in ("explain", "allow_profanity"):
        if (flag := given.get(name, "0")) not in _FLAGS:
            raise OptionError(f"{name} must be 1 or 0, not {flag[:20]!r}.")
        arguments[name] = _FLAGS[flag]
    return arguments


def _error(status: int, message: str) -> Any:
    """In the shape of Datasette's own errors."""
    return Response.json({"ok": False, "error": message, "status": status}, status, _UNCACHED)
