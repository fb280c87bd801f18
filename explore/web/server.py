"""Datasette, set up to show one model to its owner."""

import errno
import os
import socket
from contextlib import redirect_stderr, redirect_stdout
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from datasette.app import Datasette
from datasette.plugins import pm

from nextword.errors import OptionError
from nextword.explore.web import pages
from nextword.explore.web.database import ModelDatabase
from nextword.explore.web.guard import MOST_BYTES, guarded

# The same whatever the file is called, so that addresses can be kept and shared.
NAME = "model"
SETTINGS = {
    "allow_download": False,
    "suggest_facets": False,
    "default_cache_ttl": 0,  # the next server on this port may show another model
    "sql_time_limit_ms": 5000,
}


def open_site(path: Path, *, personal: bool = False) -> ModelDatabase:
    datasette = Datasette(settings=SETTINGS)
    datasette.remove_database("_memory")  # what Datasette shows when it has no file
    database = ModelDatabase(datasette, path, personal=personal)
    database.register(NAME, NAME)
    if database.tables.has_counts:
        pages.report(database, "")  # now, so that its first reader does not wait
    return database


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise OptionError(f"--port must be from 0 to 65535, not {port}.")
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(addresses, key=lambda found: found[0] != socket.AF_INET)
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            cause = "is in use" if code == errno.EADDRINUSE else "is not open to you"
            raise OptionError(
                f"Port {port} {cause}. Choose another with --port, or any free one with --port 0."
            ) from error
        raise OptionError(
            f"Cannot listen on {host!r}. Give --host an address of this machine, such as 127.0.0.1."
        ) from error
    # asyncio sets this only on sockets of its own. Without it, each answer waits for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run(database: ModelDatabase, listener: socket.socket, host: str) -> None:
    """Serve until interrupted. `host` is the name by which the user asked for `listener`."""
    local_names = frozenset(("localhost", host.lower())) if is_private(listener) else None
    config = uvicorn.Config(
        guarded(database.ds.app(), local_names),
        interface="asgi3",
        lifespan="off",
        ws="none",
        http="h11",  # which, unlike httptools, bounds a request's head
        h11_max_incomplete_event_size=2 * MOST_BYTES,
        access_log=False,
        log_config=None,
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    # Datasette prints each failed query with its parameters, and each error, even a 404, with the
    # variables of every frame. That is typed text, and the browser is told the error anyway.
    pm.get_plugin("datasette.handle_exception").rich = None
    with (
        Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        uvicorn.Server(config).run([listener])
