"""Runs the command in a process of its own, and makes something go wrong at a chosen moment.

The moments are the start of each stage that the command reports, and each sync to disk.
"""

import io
import itertools
import multiprocessing
import os
import resource
import signal
import sys
from contextlib import nullcontext, suppress

from nextword import cli
from nextword.commands import terminal

PATIENCE = 120  # seconds; only a hang comes near it
START = "start"

# Forking a server that has imported everything makes each run take milliseconds.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        "pytest",
        "typer",
        "nextword.pipeline.build",
        "nextword.pipeline.arpa.exporting",
        "nextword.pipeline.arpa.importing",
        "nextword.explore.tune",
    ]
)


def kill(parent):
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt(parent):
    os.kill(os.getpid(), signal.SIGINT)


def fill_disk(parent, room=0):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def pause(parent):
    parent.recv()


class Run:
    def __init__(self, *arguments, fault=None, at=None):
        self._child, theirs = _PROCESSES.Pipe()
        reader, writer = _PROCESSES.Pipe(duplex=False)
        self.stderr = os.fdopen(os.dup(reader.fileno()), encoding="utf-8")
        job = (list(map(str, arguments)), dict(os.environ), fault, at, theirs, writer)
        self._process = _PROCESSES.Process(target=_main, args=job, daemon=True)
        self._process.start()
        for end in (theirs, reader, writer):
            end.close()
        self.moments = []

    def reach(self, moment):
        while moment not in self.moments:
            self._listen()
        return self

    def is_running(self):
        return self._process.is_alive()

    def resume(self):
        self._child.send(None)
        return self

    def finish(self):
        with suppress(EOFError):
            while True:
                self._listen()
        with self.stderr, self._child:
            self.errors = self.stderr.read()
        self._process.join(PATIENCE)
        self.status = self._process.exitcode
        assert "Traceback" not in self.errors and "Exception" not in self.errors, self.errors
        return self

    def _listen(self):
        if not self._child.poll(PATIENCE):
            self._process.kill()
            raise TimeoutError(f"The command hangs after {self.moments}.")
        self.moments.append(self._child.recv())


def _main(arguments, environment, fault, at, parent, stderr):
    os.environ.update(environment)
    os.dup2(stderr.fileno(), 2)
    sys.stdout = io.StringIO()
    sys.stderr = os.fdopen(2, "w", buffering=1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    seen, syncs, real_sync = set(), itertools.count(1), os.fsync

    def arrive(moment, *details):
        if moment not in seen:
            seen.add(moment)
            parent.send(moment)
            if moment == at:
                fault(parent)

    def sync(descriptor):
        arrive(f"sync {next(syncs)}")
        real_sync(descriptor)

    os.fsync = sync
    terminal.progress_bars = lambda: nullcontext(arrive)
    sys.argv[1:] = arguments
    arrive(START)
    cli.main()
