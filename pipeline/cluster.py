"""A Dask cluster as the workers of a build."""

import asyncio
import logging
import os
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from nextword.errors import NextwordError, OptionError

T = TypeVar("T")

VERSION = metadata.version("nextword")
SECONDS_TO_ANSWER = 15.0
SECONDS_TO_JOIN = 15.0
SECONDS_BETWEEN_CHECKS = 1.0


@contextmanager
def connect(address: str, scratch: Path) -> Iterator[tuple[Executor, int]]:
    """Lend the cluster as an executor, and say how many tasks it runs at once."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError as error:
        raise OptionError("--scheduler needs Dask. Install nextword with [cluster].") from error

    try:
        client = Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from error
    with _without_tracebacks(), client:
        _check_workers(client, address, scratch)
        try:
            with _Cluster(client, address) as cluster:
                yield cluster, sum(client.nthreads().values())
        except KilledWorker as error:
            raise NextwordError(
                f"Workers keep dying on a task. Give them more memory, or see their logs. {error}"
            ) from error
        except Exception as error:
            # Dask reports a lost scheduler in a different way from each of its calls.
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise NextwordError(
                    f"The scheduler at {address} stopped or dropped the work. "
                    "See its log, and build again. Nothing was changed."
                ) from error
            raise


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask logs one for each connection that a stopped build cuts. Our error gives the cause."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    with ExitStack() as stack:
        for handler in logging.getLogger("distributed").handlers:
            handler.addFilter(is_plain)
            stack.callback(handler.removeFilter, is_plain)
        yield


def _check_workers(client: Any, address: str, scratch: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=SECONDS_TO_JOIN)
    except TimeoutError as error:
        raise OptionError(f"The cluster has no workers. Run `dask worker {address}`.") from error
    for worker, found in client.run(metadata.version, "nextword", on_error="return").items():
        # A worker that has just died is the scheduler's concern.
        if found != VERSION and not isinstance(found, OSError):
            raise OptionError(
                f"Install nextword {VERSION} for the worker {worker}, and restart it."
            )
    for worker, can_write in client.run(os.access, scratch, os.W_OK, on_error="ignore").items():
        if not can_write:
            raise OptionError(
                f"The worker {worker} cannot write in {scratch}. Give --scratch a folder that "
                "every worker has at the same path, and run the workers as the same user."
            )


class _Call:
    """Unpickling this makes the call."""

    def __init__(self, task: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._call = task, arguments

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return self._call


class _Cluster(Executor):
    """Dask's own executor hangs, and logs a traceback, if it is cut off while fetching a result."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._futures: WeakSet[Future[Any]] = WeakSet()
        self._lock = threading.Lock()
        self._done = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, task: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        # A scheduler unpickles what it is sent. As bytes, a task needs neither nextword nor the
        # scratch folder there.
        call = pickle.dumps(_Call(partial(task, **named), arguments), pickle.HIGHEST_PROTOCOL)
        # Tasks write files, so equal arguments do not make two of them one.
        remote = self._client.submit(pickle.loads, call, pure=False)

        async def fetch() -> Any:
            return await remote

        future = asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)
        with self._lock:
            self._futures.add(future)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._done.set()
        self._cancel_all()

    def _watch(self) -> None:
        had_workers = True
        while not self._done.wait(SECONDS_BETWEEN_CHECKS):
            try:
                has_workers = bool(self._client.nthreads())
            except Exception:  # the scheduler has gone
                self._cancel_all()
                continue
            if had_workers and not has_workers:
                logging.getLogger("nextword").warning(
                    f"No workers are left. Waiting for one: `dask worker {self._address}`."
                )
            had_workers = has_workers

    def _cancel_all(self) -> None:
        with self._lock:
            futures = list(self._futures)
        for future in futures:
            future.cancel()
