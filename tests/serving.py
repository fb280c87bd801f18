"""A real server and a real browser, for the tests of `serve` and `report`."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from conftest import NEXTWORD
from playwright.sync_api import sync_playwright

import nextword

# A source's name is the one piece of a user's text that no tokenizer has been through.
MARKUP = "=<img src=x onerror=alert(1)><b>&amp;\x1b[31m"
_QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""


def build(folder, sources, **options):
    for name, lines in sources.items():
        (folder / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    files = [folder / f"{name}.txt" for name in sources]
    return nextword.build(files, folder / "model.db", **options).path


def without_counts(db):
    nextword.export(db.with_suffix(".arpa"), db)
    return nextword.import_arpa(db.with_suffix(".arpa"), db.with_name("imported.db")).path


@contextmanager
def server(db, *options):
    """A client of `nextword serve`. Afterwards its `said` holds all that the server printed."""
    command = [NEXTWORD, "serve", "--db", db, "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, encoding="utf-8") as process:
        try:
            said = process.stdout.readline()
            assert said.startswith("Serving"), said
            address = re.search(r"http://\S+", said)[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
            process.send_signal(signal.SIGINT)
            client.said = said + process.stdout.read()
            assert process.wait(60) == 0
        finally:
            process.kill()


@contextmanager
def chromium():
    program = shutil.which("chromium")
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH")
    assert program, "CI must install Chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET.split())


@contextmanager
def watched_page(browser, origin, **options):
    """A page that must raise no error, open no dialog, and load nothing but from `origin`."""
    with browser.new_context(**options) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(origin) or faults.append(r.url))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        yield page
        assert faults == []
