"""`serve`."""

import threading
import webbrowser
from contextlib import closing, suppress
from typing import Annotated

import typer

from nextword.commands.options import Db, model_path
from nextword.commands.terminal import note


def serve(
    db: Db = None,
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")] = 8001,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
    personal: Annotated[
        bool, typer.Option("--personal", help="Suggest your own words too.")
    ] = False,
) -> None:
    """Browse the model in Datasette, and try it on a typing page."""
    from nextword.explore.web import server

    with (
        server.listen(host, port) as listener,
        closing(server.open_site(model_path(db), personal=personal)) as site,
    ):
        address = server.address_of(listener)
        if not server.is_private(listener):
            own = ", and gets suggestions from your own words" * personal
            note(f"Anyone who can reach this machine can read the model{own}.")
        note(f"Serving {site.path} at {address}\nPress Ctrl-C to stop.")
        if open_browser:
            # A text browser would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run(site, listener, host)
