"""Downloads, from a server of the tests' own on the loopback address."""

import io
import shlex
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import NEXTWORD

from nextword.errors import InputError, OptionError
from nextword.pipeline.download import archive_name, download
from nextword.pipeline.read import ReadOptions, open_corpus


def swiftkey():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for tag in ["de_DE", "en_US", "fi_FI", "ru_RU"]:
            archive.writestr(f"final/{tag}/{tag}.blogs.txt", f"words in {tag}\n" * 2000)
    return buffer.getvalue()


ARCHIVE = swiftkey()


class Handler(BaseHTTPRequestHandler):
    """The first part of the path says how to behave."""

    def do_GET(self):
        manner = self.path.split("/")[1]
        self.server.requests += 1
        body = b"<p>Please sign in</p>" if manner == "page" else ARCHIVE
        self.send_response({"missing": 404, "moved": 302}.get(manner, 200))
        self.send_header("Location", "/whole/corpus.zip")
        if manner != "unsized":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-500] if manner in ("cut", "unsized", "stalled") else body)
        if manner == "stalled":
            self.server.stalled.set()
            self.rfile.read()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        server.stalled = threading.Event()
        server.url = lambda manner: f"http://127.0.0.1:{server.server_port}/{manner}/corpus.zip"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_it_keeps_the_file_and_prints_a_command_that_reads_english(shell, server, home):
    for _ in range(2):
        result = shell("download", "--url", server.url("whole"))
        *command, path, option, pattern = shlex.split(result.stdout)
        assert (command, option) == (["nextword", "build"], "--match")
    assert server.requests == 1
    assert (home / "corpus.zip").read_bytes() == ARCHIVE
    corpus = open_corpus([path], ReadOptions(match=pattern))
    assert [source.name for source in corpus.sources] == ["en_US.blogs"]


def test_it_follows_a_redirect_and_reports_progress(server, tmp_path):
    reports = []
    download(server.url("moved"), tmp_path / "a.zip", progress=lambda *at: reports.append(at))
    assert (tmp_path / "a.zip").read_bytes() == ARCHIVE
    assert reports[-1] == ("Downloading", len(ARCHIVE), len(ARCHIVE))


@pytest.mark.parametrize(
    ("manner", "cause"),
    [
        ("cut", "Could not download"),
        ("unsized", "whole zip"),
        ("page", "whole zip"),
        ("missing", "404"),
    ],
)
def test_a_failed_download_changes_nothing(server, tmp_path, manner, cause):
    path = tmp_path / "a.zip"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match=cause):
        download(server.url(manner), path, replace=True)
    assert path.read_bytes() == b"old"
    assert not list(tmp_path.glob("*.partial"))


def test_a_cut_off_file_is_not_taken_for_the_corpus(server, tmp_path):
    path = tmp_path / "a.zip"
    path.write_bytes(ARCHIVE[:-500])
    with pytest.raises(OptionError, match="--replace"):
        download(server.url("whole"), path)
    assert download(server.url("whole"), path, replace=True)
    assert path.read_bytes() == ARCHIVE


def test_a_second_download_is_refused_and_a_third_clears_up_after_a_kill(server, tmp_path):
    path = tmp_path / "corpus.zip"
    command = [NEXTWORD, "download", "--url", server.url("stalled"), "-o", tmp_path]
    with subprocess.Popen(command) as first:
        try:
            assert server.stalled.wait(60)
            with pytest.raises(OptionError, match="Another download"):
                download(server.url("whole"), path)
        finally:
            first.kill()
    assert not path.exists()
    download(server.url("whole"), path)
    assert path.read_bytes() == ARCHIVE
    assert not list(tmp_path.glob("*.partial"))


def test_the_name_comes_from_the_address():
    assert archive_name("http://127.0.0.1/a/My%20Corpus.zip?key=1") == "My Corpus.zip"
    assert archive_name("http://127.0.0.1/") == "corpus.zip"
    with pytest.raises(OptionError, match="--url"):
        archive_name("corpus.zip")
