"""The methods by name, and which of them a model can use."""

from functools import lru_cache

from nextword.db.blend import Blend
from nextword.db.classic import DEFAULT_FACTOR, Interpolated, Katz, LongestMatch, StupidBackoff
from nextword.db.kneser_ney import Imported, KneserNey
from nextword.db.method import Method
from nextword.db.store import Store
from nextword.errors import ModelError, OptionError

METHODS = ("blend", "kneser-ney", "katz", "interpolated", "stupid-backoff", "longest-match")


class Methods:
    def __init__(self, store: Store) -> None:
        self._store = store
        # Those that this model can use. The first is its default.
        self.names: tuple[str, ...] = METHODS if store.settings.get("blend") else METHODS[1:]
        if not store.has_counts:
            self.names = ("kneser-ney",)
        self.get = lru_cache(64)(self._make)

    def probability_model(self, name: str) -> Method:
        method = self.get(name)
        if not method.gives_probabilities:
            raise OptionError(
                f"{name} gives scores, not probabilities. Use kneser-ney, katz or interpolated."
            )
        return method

    def _make(self, name: str | None = None, factor: float = DEFAULT_FACTOR) -> Method:
        store = self._store
        if name is not None and name not in METHODS:
            raise OptionError(f"There is no method {name!r}. Use one of: {', '.join(METHODS)}.")
        if not 0 < factor <= 1:
            raise OptionError(f"--factor must be above 0 and at most 1, not {factor}.")
        if name in (None, "blend"):
            name = self.names[0]
        if name not in self.names:
            raise ModelError(
                f"The method {name} needs counts, and {store.path} was imported without them. "
                "Leave out --method, or build a model from text."
            )
        match name:
            case "blend":
                return Blend(store)
            case "kneser-ney":
                return KneserNey(store) if store.has_counts else Imported(store)
            case "katz":
                return Katz(store)
            case "interpolated":
                return Interpolated(store)
            case "stupid-backoff":
                return StupidBackoff(store, factor)
        return LongestMatch(store)
