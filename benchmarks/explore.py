"""Time the exploring commands, every page that the home page links to, and the JSON API.

python benchmarks/explore.py MODEL
"""

import http.client
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from html import unescape
from pathlib import Path
from urllib.parse import urlencode

from timing import NEXTWORD

import nextword
from nextword.commands.terminal import print_table

RUNS = 3
CLIENTS = 20
SENTENCE = "thanks for the help and i hope that we can see you at the end of the week"
TEXTS = [SENTENCE[:end] for end in range(len(SENTENCE))] * 5
COMMANDS = [
    ["stats"],
    ["stats", "collocations"],
    ["stats", "odd"],
    ["top"],
    ["top", "-n", "2", "--no-stop-words"],
    ["search", "a * of"],
    ["search", "* of the"],
    ["search", "un*able"],
    ["sql", "SELECT * FROM ngrams WHERE context = 'i want to'"],
    ["report"],
]
MORE_PAGES = ["/-/nextword/phrase?q=the", "/-/nextword/phrase?q=of+the", "/model/word/100"]

Row = tuple[str, float, float]


def timed(name: str, *calls: Callable[[], object]) -> Row:
    """The median and the longest of these calls, in milliseconds."""
    times = []
    for call in calls:
        started = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - started))
    return name, round(statistics.median(times), 2), round(max(times), 2)


def commands(model: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for arguments in COMMANDS:
            command = [NEXTWORD, *arguments, "--db", model]
            run = partial(subprocess.run, command, capture_output=True, check=True, cwd=folder)
            yield timed(" ".join(arguments), *[run] * RUNS)


@contextmanager
def serving(model: str) -> Iterator[str]:
    command = [NEXTWORD, "serve", "--db", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            if not (address := re.search("http://(.*)/", said)):
                sys.exit(said)
            yield address[1]
        finally:
            server.terminate()


def get(client: http.client.HTTPConnection, path: str) -> str:
    client.request("GET", path)
    response = client.getresponse()
    body = response.read().decode()
    if response.status >= 400:
        sys.exit(f"{path} answered {response.status}.")
    return body


def pages(address: str) -> Iterator[Row]:
    with closing(http.client.HTTPConnection(address)) as client:
        links = map(unescape, re.findall('<a [^>]*href="(/[^"]*)"', get(client, "/")))
        for path in dict.fromkeys([*links, *MORE_PAGES]):
            yield timed(path, *[partial(get, client, path)] * RUNS)


def api(address: str, route: str = "complete.json") -> Row:
    with closing(http.client.HTTPConnection(address)) as client:
        paths = [f"/-/nextword/{route}?{urlencode({'q': text})}" for text in TEXTS]
        return timed(f"{route}, one client", *(partial(get, client, path) for path in paths))


def crowd(address: str) -> Row:
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        _, medians, longest = zip(*pool.map(api, [address] * CLIENTS), strict=True)
    rate = CLIENTS * len(TEXTS) / (time.perf_counter() - started)
    name = f"complete.json, {CLIENTS} clients, {rate:,.0f} a second"
    return name, round(statistics.median(medians), 2), max(longest)


def main(model: str) -> None:
    rows = list(commands(model))
    with nextword.Model(model) as opened:
        rows.append(timed("complete, in Python", *(partial(opened.complete, t) for t in TEXTS)))
    with serving(model) as address:
        rows += [
            api(address, "predict.json"),
            api(address),
            crowd(address),
            *pages(address),
        ]
    print_table(["what", "median ms", "longest ms"], rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(str(Path(sys.argv[1]).resolve()))
