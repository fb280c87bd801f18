"""Builds on a real Dask scheduler and worker processes, all on the loopback address."""

import json
import logging
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest
from conftest import tables
from faults import PATIENCE, Run, pause
from reference import generated_lines

import nextword
from nextword.pipeline import chunks, cluster, partition

distributed = pytest.importorskip("distributed")

# Without a dashboard Dask still serves HTTP, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WITHOUT_NEXTWORD = "import sys; sys.modules['nextword'] = None"
# A worker dies on the task that it starts after this file appears, with its output half written.
DIES_WHILE_WRITING = """
import os, sys
def die(event, arguments):
    if event == "os.rename" and os.path.exists({trigger!r}):
        os.kill(os.getpid(), 9)
sys.addaudithook(die)
"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self._processes = []

    def start(self):
        file = self._folder / "scheduler.json"
        options = ["--port", "0", "--scheduler-file", file, "--preload", WITHOUT_NEXTWORD]
        self.scheduler = self._run("scheduler", *options)
        wait_for(lambda: file.exists() and file.read_text().endswith("\n}"))
        self.address = json.loads(file.read_text())["address"]
        assert self.address.startswith("tcp://127.0.0.1:")

    def add_worker(self, preload="import sys"):
        options = ["--no-nanny", "--nthreads", "1", "--memory-limit", "0", "--preload", preload]
        return self._run("worker", self.address, "--local-directory", self._folder, *options)

    def await_workers(self, count):
        with distributed.Client(self.address, timeout=PATIENCE, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == count)

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _run(self, role, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *LOOPBACK]
        with (self._folder / f"{role}-{len(self._processes)}.log").open("w") as log:
            self._processes.append(subprocess.Popen(command, stdout=log, stderr=log))
        return self._processes[-1]


@contextmanager
def started(folder):
    with closing(Cluster(folder)) as running:
        running.start()
        yield running


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A cluster with one steady worker. A test that adds another sees it off."""
    with started(tmp_path_factory.mktemp("cluster")) as running:
        running.add_worker()
        yield running


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Build one corpus in many small tasks, and give the model's tables."""
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 3000)
    monkeypatch.setattr(partition, "PARTITION_ROWS", 400)
    inputs = [tmp_path / "first.txt", tmp_path / "second.txt"]
    for seed, path in enumerate(inputs):
        path.write_text("\n".join([*generated_lines(seed, 300), 'Dr. Müller said, "40%!"']))

    def run(on=None, **options):
        if on:
            options |= {"scheduler": on, "scratch": tmp_path / "scratch"}
        try:
            return tables(nextword.build(inputs, tmp_path / "m.db", replace=True, **options).path)
        finally:
            assert not list(tmp_path.glob("scratch/*")) and not list(tmp_path.glob(".m.db*"))

    return run


def once_at(stage, action):
    """A progress callback that acts when the build first reports `stage`."""
    waiting = [action]
    return lambda name, done, total: name == stage and waiting and waiting.pop()()


def test_two_workers_give_the_tables_of_a_local_build(shared, build, shell, tmp_path):
    second = shared.add_worker()
    try:
        shared.await_workers(2)
        for options in ({}, {"order": 1}, {"order": 3, "min_count": 1, "vocab": 30}):
            assert build(shared.address, **options) == build(**options)
        on_cluster = ["--scheduler", shared.address, "--scratch", "relative"]
        result = shell("build", "first.txt", "--db", "cluster.db", *on_cluster)
        assert len(result.stderr.splitlines()) == 3, result.stderr
        local = nextword.build(tmp_path / "first.txt", tmp_path / "local.db").path
        assert tables(tmp_path / "cluster.db") == tables(local)
    finally:
        second.kill()


@pytest.mark.parametrize("stage", ["Reading", "Encoding", "Counting"])
def test_a_worker_that_is_killed_midway_changes_nothing(shared, build, tmp_path, stage):
    shared.await_workers(1)
    trigger = tmp_path / "trigger"
    doomed = shared.add_worker(DIES_WHILE_WRITING.format(trigger=str(trigger)))
    try:
        shared.await_workers(2)
        assert build(shared.address, progress=once_at(stage, trigger.touch)) == build()
        assert doomed.poll() == -9
    finally:
        doomed.kill()


def test_a_worker_that_cannot_see_the_scratch_folder(shared, tmp_path):
    shared.await_workers(1)
    with (
        pytest.raises(nextword.OptionError, match=r"cannot write in .*--scratch"),
        cluster.connect(shared.address, tmp_path / "elsewhere"),
    ):
        pass


def test_a_worker_with_another_version(shared, build, monkeypatch):
    shared.await_workers(1)
    monkeypatch.setattr(cluster, "VERSION", "0.0")
    with pytest.raises(nextword.OptionError, match=r"Install nextword 0\.0 for the worker"):
        build(shared.address)


def test_a_cluster_that_loses_its_workers_and_then_its_scheduler(build, tmp_path, monkeypatch):
    with started(tmp_path) as running:
        running.await_workers(0)
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "SECONDS_TO_JOIN", 0.1)
            with pytest.raises(nextword.OptionError, match="has no workers"):
                build(running.address)

        class Rescue(logging.Handler):
            def emit(self, record):
                assert "No workers are left" in record.getMessage()
                running.add_worker()

        only = running.add_worker()
        running.await_workers(1)
        monkeypatch.setattr(logging.getLogger("nextword"), "handlers", [Rescue()])
        expected = build()
        assert build(running.address, progress=once_at("Encoding", only.kill)) == expected

        on_cluster = ["--scheduler", running.address, "--scratch", tmp_path / "scratch"]
        arguments = [tmp_path / "first.txt", "--db", tmp_path / "m.db", "--replace", *on_cluster]
        command = Run("build", *arguments, fault=pause, at="Encoding").reach("Encoding")
        running.scheduler.kill()
        assert f"The scheduler at {running.address} stopped" in command.resume().finish().errors
        assert tables(tmp_path / "m.db") == expected


def test_no_scheduler_answers(build, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{silent.getsockname()[1]}", "nonsense://127.0.0.1"):
            with pytest.raises(nextword.OptionError, match="No Dask scheduler answers"):
                build(address)


def test_without_dask(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(nextword.OptionError, match=r"\[cluster\]"):
        build("127.0.0.1:0")
