"""A Dask cluster as the workers of a build."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path

from nextword.errors import NextwordError, OptionError

SECONDS_TO_ANSWER = 15


@contextmanager
def connect(address: str, scratch: Path) -> Iterator[tuple[Executor, int]]:
    """Lend the cluster as an executor, and say how many tasks it runs at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise OptionError("--scheduler needs Dask. Install nextword with [cluster].") from error

    try:
        client = Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=SECONDS_TO_ANSWER)
        except TimeoutError as error:
            raise OptionError(
                f"The cluster has no workers. Run `dask worker {address}`."
            ) from error
        if blind := [worker for worker, sees in client.run(scratch.is_dir).items() if not sees]:
            raise OptionError(
                f"The worker {blind[0]} cannot see {scratch.parent}. "
                "Give --scratch a folder that every worker has at the same path."
            )
        try:
            # Tasks write files, so equal arguments do not make two of them one.
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except KilledWorker as error:
            raise NextwordError(
                f"Workers keep dying on a task. Give them more memory, or see their logs. {error}"
            ) from error
