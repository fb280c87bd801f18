"""How a long job tells its caller where it stands."""

from collections.abc import Callable

# Called with a stage's name, the work done, and the whole of it where that is known.
Progress = Callable[[str, float, float | None], None]


def silent(stage: str, done: float, total: float | None) -> None:
    """Report nothing."""
