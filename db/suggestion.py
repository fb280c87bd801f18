"""One answer."""

from typing import NamedTuple

from nextword.db.explain import Explanation


class Suggestion(NamedTuple):
    word: str
    """Spelled as it would be written at the cursor."""
    score: float
    """Higher is better. Scores of different methods cannot be compared."""
    probability: float | None = None
    """Given where the method is a probability model, and the score is its own."""
    replaces: int = 0
    """How many characters at the end of the text the word takes the place of."""
    explanation: Explanation | None = None
    corrected: bool = False
    """Whether the word takes the typed prefix for a typo."""

    def as_json(self) -> dict[str, object]:
        result: dict[str, object] = {"word": self.word, "score": self.score}
        if self.probability is not None:
            result["probability"] = self.probability
        result["replaces"] = self.replaces
        if self.corrected:
            result["corrected"] = True
        if self.explanation is not None:
            result["explanation"] = self.explanation.as_json()
        return result
