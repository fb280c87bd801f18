"""Where the stages run: on threads, or on a Dask cluster. Tasks meet through scratch files."""

import pickle
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from nextword.pipeline.memory import thread_count
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.scratch import scratch_folder

T = TypeVar("T")


class Workers:
    def __init__(self, executor: Executor, count: int, scratch: Path) -> None:
        self._executor = executor
        self.count = count
        self.scratch = scratch

    def share(self, array: np.ndarray[Any, Any]) -> "Shared":
        return Shared(self.scratch / f"{uuid.uuid4().hex}.npy", array)

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._executor.submit(task, *arguments)

    def map(
        self, task: Callable[..., T], arguments: Iterable[tuple[Any, ...]], ahead: int = 2
    ) -> Iterator[T]:
        """Give the results in order. Workers stay within `ahead` tasks each, to bound memory."""
        running: deque[Future[T]] = deque()
        for these in arguments:
            running.append(self.submit(task, *these))
            if len(running) > ahead * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def start_workers(options: BuildOptions, beside_output: Path) -> Iterator[Workers]:
    with ExitStack() as stack:
        scratch = beside_output
        if options.scratch is not None:
            scratch = stack.enter_context(scratch_folder(options.scratch))
        if options.scheduler is not None:
            from nextword.pipeline.cluster import connect

            yield Workers(*stack.enter_context(connect(options.scheduler, scratch)), scratch)
            return
        count = thread_count(options)
        yield Workers(stack.enter_context(threads(count)), count, scratch)


@contextmanager
def threads(count: int) -> Iterator[Executor]:
    """A pool that drops its waiting tasks when the block ends, so that Ctrl-C is quick."""
    executor = ThreadPoolExecutor(count)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Write a scratch file whole or not at all: a cluster may run a task twice."""
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}")
    try:
        with partial.open("wb") as file:
            yield file
    except OSError as error:
        # A failed write names no file, and the user must know which disk is full.
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    partial.replace(path)


def save(path: Path, value: object) -> None:
    with writing(path) as file:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)


def restore(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


class Shared:
    """An array for all tasks. Threads use it as it is; other processes map it from a file."""

    def __init__(self, path: Path, array: np.ndarray[Any, Any]) -> None:
        self._path = path
        self.array = array

    def __getstate__(self) -> Path:
        if not self._path.exists():
            with writing(self._path) as file:
                np.save(file, self.array)
        return self._path

    def __setstate__(self, path: Path) -> None:
        self._path = path
        self.array = np.asarray(np.load(path, mmap_mode="r"))
