"""What the server refuses before Datasette sees it, and the headers on every answer."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from datasette import Response

Message = dict[str, Any]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Any, Send], Awaitable[None]]

MOST_BYTES = 128 * 1024  # in a request's address, and in its body
_HEADERS = [
    # Datasette's own pages have inline scripts, and Plotly writes inline styles.
    (
        b"content-security-policy",
        b"default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


def guarded(app: App, local_names: frozenset[str] | None) -> App:
    """With `local_names`, only they and loopback addresses may be the Host. That stops a web site
    from reading the model by pointing a name of its own at this machine."""

    async def guard(scope: Message, receive: Any, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *_HEADERS]}
            await send(message)

        problem = size_problem(scope)
        if local_names is not None and not _is_local(_host(scope), local_names):
            problem = 400, "The Host header must name this machine. Use localhost or 127.0.0.1."
        if problem:
            await Response.text(problem[1], problem[0]).asgi_send(send_with_headers)
        else:
            await app(scope, receive, send_with_headers)

    return guard


def size_problem(scope: Message) -> tuple[int, str] | None:
    """The status and message for a request that is too large, or does not say how large."""
    headers = dict(scope["headers"])
    if len(scope["path"]) + len(scope["query_string"]) > MOST_BYTES:
        return 414, f"The address must be at most {MOST_BYTES:,} bytes long."
    if b"transfer-encoding" in headers:
        return 411, "Send the body whole, with a Content-Length header."
    if int(headers.get(b"content-length", 0)) > MOST_BYTES:
        return 413, f"The body must be at most {MOST_BYTES:,} bytes long."
    return None


def _host(scope: Message) -> str:
    host: str = dict(scope["headers"]).get(b"host", b"").decode("latin-1").lower()
    name, _, port = host.rpartition(":")
    return (name if name and port.isdigit() else host).strip("[]")


def _is_local(host: str, local_names: frozenset[str]) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host in local_names
