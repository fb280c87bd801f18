"""Offering several words at once, where the model is sure of them."""

from collections.abc import Callable, Iterator

from nextword.db.suggestion import Suggestion

# A word is added to a phrase if it is at least this likely after it.
SURE = 0.3
LONGEST = 5

NextWord = Callable[[str], list[Suggestion]]


def with_phrases(
    head: str, suggestions: list[Suggestion], k: int, next_word: NextWord
) -> list[Suggestion]:
    """The best `k` of the suggestions and the phrases that they start. They follow `head`.

    A phrase scores as its first word does, times the probability of each further word.
    """
    offered = [longer for first in suggestions for longer in _grow(head, first, next_word)]
    return sorted(offered, key=lambda suggestion: -suggestion.score)[:k]


def _grow(head: str, phrase: Suggestion, next_word: NextWord) -> Iterator[Suggestion]:
    yield phrase
    for _ in range(LONGEST - 1):
        following = next_word(head + phrase.word)
        if not following or following[0].score < SURE:
            return
        # With personal words mixed in, a score can pass 1.
        word, chance = following[0].word, min(following[0].score, 1.0)
        score, why = phrase.score * chance, phrase.explanation
        is_exact = phrase.probability is not None and following[0].probability is not None
        phrase = phrase._replace(
            word=f"{phrase.word} {word}",
            score=score,
            probability=score if is_exact else None,
            explanation=why
            and why._replace(terms=why.terms | {f'"{word}" after "{phrase.word}"': chance}),
        )
        yield phrase
