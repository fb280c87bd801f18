"""A build's own folder under `--scratch`, which other builds and machines may share."""

import platform
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nextword.db.replacing import held_folder, is_about, lock_of
from nextword.errors import OptionError


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Lend a new folder in `parent`, and clear those that killed builds left there."""
    # Some shared file systems show a lock only to its own machine, so each clears just its own.
    prefix = f"nextword-{zlib.crc32(platform.node().encode()):08x}-"
    folder = parent.absolute() / f"{prefix}{uuid.uuid4().hex}"
    with ExitStack() as stack:
        try:
            parent.mkdir(parents=True, exist_ok=True)
            for lock in parent.glob(lock_of(Path(prefix + "?" * 32)).name):
                # This fails for a build that still runs, and for another user's.
                with suppress(OSError), held_folder(lock.with_suffix("")):
                    pass
            stack.enter_context(held_folder(folder))
        except OSError as error:
            raise _unusable(parent, error) from error
        try:
            yield folder
        except OSError as error:
            if is_about(error, folder):
                raise _unusable(parent, error) from error
            raise


def _unusable(parent: Path, error: OSError) -> OptionError:
    return OptionError(
        f"Cannot use --scratch {parent}: {error.strerror}. "
        "Give a folder that can be written and has room. Nothing was changed."
    )
