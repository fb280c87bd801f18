"""Fitting the weights of `interpolated` and `blend` to held-out text."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword.db.blend import TERMS, Blend
from nextword.db.draft import drafting, write_settings
from nextword.db.format import check_model
from nextword.db.method import Question
from nextword.db.predictor import Predictor
from nextword.errors import InputError, ModelError
from nextword.explore.evaluate import held_out
from nextword.explore.fitting import fit_log_linear, fit_shares
from nextword.explore.targets import comparable, targets
from nextword.pipeline.arrays import Floats
from nextword.pipeline.progress import Progress, silent
from nextword.pipeline.read import Corpus

# A dozen weights are settled long before this many words.
MOST_WORDS = 200_000
LEAST_WORDS = 100
# One word in this many is also asked for after its first letters, as a typist would.
COMPLETED = 3


class Tuned(NamedTuple):
    interpolated: list[float]
    """The share of each order, from 1."""
    blend: dict[str, float] | None


def tune(
    db: str | os.PathLike[str],
    corpus: Corpus | Sequence[str | os.PathLike[str]],
    *,
    lines: int | None = None,
    progress: Progress = silent,
) -> Tuned:
    """Fit the weights on text that the model has not seen, and store them in it."""
    path = Path(db)
    check_model(path)
    texts = _spread(list(held_out(corpus, lines).values()))
    # The model is opened under the lock, so the weights go into the version that they fit.
    with drafting(path, replace=True) as draft:
        with Predictor(path) as model:
            if not model.store.has_counts:
                raise ModelError(f"Tuning needs counts, and {path} was imported without them.")
            tuned = Tuned(_tune_shares(model, texts, progress), _tune_blend(model, texts, progress))
        with draft.copy(path) as connection:
            write_settings(connection, {f"{m}_weights": w for m, w in tuned._asdict().items() if w})
    return tuned


def _spread(sources: list[list[str]]) -> list[str]:
    """Up to MOST_WORDS words, alike from each source and from all through it."""
    texts = []
    for documents in sources:
        left = MOST_WORDS // len(sources) + 1
        step = max(sum(len(document.split()) for document in documents) // left, 1)
        for document in documents[::step]:
            if words := document.split(None, left)[:left]:
                texts.append(" ".join(words))
                left -= len(words)
    if sum(len(text.split()) for text in texts) < LEAST_WORDS:
        raise InputError(f"Tuning needs at least {LEAST_WORDS} words. Give it more held-out text.")
    return texts


def _tune_shares(model: Predictor, texts: list[str], progress: Progress) -> list[float]:
    store = model.store
    observed = []
    for done, text in enumerate(texts):
        progress("interpolated", done, len(texts))
        for context, token in model.reader.in_context(text):
            word = store.find(token)
            if not word or not word.id:
                continue
            counts = {row.length: row.occurrences or 0 for row in store.seen(context, [word.id])}
            levels = np.zeros((2, store.order), np.float32)
            for known in store.matched(context):
                total = known.total or 1
                own, kept = counts.get(known.length, 0), total - (known.pruned or 0)
                levels[:, known.length] = own / total, kept / total
            observed.append(levels)
    own, kept = np.stack(observed, axis=2)
    return fit_shares(own, kept, store.weights("interpolated"))


def _tune_blend(model: Predictor, texts: list[str], progress: Progress) -> dict[str, float] | None:
    blend = model.methods.get("blend")
    if not isinstance(blend, Blend):
        return None
    choices: list[tuple[Floats, int]] = []
    for done, text in enumerate(texts):
        progress("blend", done, len(texts))
        for question, wanted in _questions(model, text):
            candidates = blend.candidates(question)
            offered = [candidate.word.text for candidate in candidates]
            if wanted in offered:
                terms = np.array([candidate.terms for candidate in candidates], np.float32)
                choices.append((terms, offered.index(wanted)))
    start = model.store.weights("blend")
    fitted = fit_log_linear(choices, np.array([start[name] for name in TERMS]))
    return {name: round(float(weight), 3) for name, weight in zip(TERMS, fitted, strict=True)}


def _questions(model: Predictor, text: str) -> Iterator[tuple[Question, str]]:
    for number, (before, word) in enumerate(targets(text)):
        cursors = [model.reader.after(before)]
        typed = number // COMPLETED % 2 + 1
        if number % COMPLETED == 0 and len(word) > typed:
            cursors += filter(None, [model.reader.within(before + word[:typed])])
        for cursor in cursors:
            yield Question(cursor, *model.store.prefix_range(cursor.prefix)), comparable(word)
