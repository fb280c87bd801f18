"""How well each method predicts text that the model has not seen."""

import math
import os
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from nextword.db.predictor import Predictor
from nextword.errors import InputError, OptionError
from nextword.explore.targets import Target, comparable, targets
from nextword.pipeline.arrays import Floats
from nextword.pipeline.progress import Progress, silent
from nextword.pipeline.read import Corpus, open_corpus
from nextword.text.tokenizer import MAX_WORD
from nextword.text.tokens import fold, is_word

RESAMPLES = 1000
SHOWN = 3  # the suggestions that a typist looks at
# Each measure is one sum over another, each taken over the documents of a source.
MEASURES = ("top1", "top3", "top5", "score", "saved", "unknown", "perplexity", "microseconds")


class Estimate(NamedTuple):
    """A measure and its 95% interval."""

    value: float
    low: float
    high: float


class Evaluation(NamedTuple):
    method: str
    source: str | None
    """None for the mean of the sources, each of which weighs the same."""
    targets: int
    measures: dict[str, Estimate]

    def as_json(self) -> dict[str, object]:
        measures = self.measures.items()
        return {
            "method": self.method,
            "source": self.source,
            "targets": self.targets,
            **{name: round(estimate.value, 4) for name, estimate in measures},
            "intervals": {name: [round(e.low, 4), round(e.high, 4)] for name, e in measures},
        }


def evaluate(
    model: Predictor,
    corpus: Corpus | Sequence[str | os.PathLike[str]],
    methods: Sequence[str] | None = None,
    *,
    lines: int | None = None,
    progress: Progress = silent,
) -> list[Evaluation]:
    """Score `methods`, or the model's default one, on the first `lines` lines of each source."""
    documents = held_out(corpus, lines)
    total = sum(map(len, documents.values()))
    results = []
    # Opened afresh, so that no personal word has a say.
    with Predictor(model.path) as plain:
        names = methods or plain.methods.names[:1]
        for method in dict.fromkeys(plain.methods.get(name).name for name in names):
            samples, done = [], 0
            for source, texts in documents.items():
                sums = []
                for text in texts:
                    sums.append(_measure(plain, method, text))
                    progress(method, done + len(sums), total)
                done += len(sums)
                samples.append(_resample(np.array(sums)))
                asked = round(sum(document[0][1] for document in sums))
                results.append(Evaluation(method, source, asked, _estimates(samples[-1])))
            asked = sum(result.targets for result in results[-len(documents) :])
            results.append(Evaluation(method, None, asked, _estimates(np.mean(samples, axis=0))))
    return results


def held_out(
    corpus: Corpus | Sequence[str | os.PathLike[str]], lines: int | None
) -> dict[str, list[str]]:
    """Each source's documents that hold a target."""
    if lines is not None and lines < 1:
        raise OptionError(f"--lines must be 1 or more, not {lines}.")
    if not isinstance(corpus, Corpus):
        corpus = open_corpus([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
    documents = {}
    for source in corpus.sources:
        texts = [text for text in islice(source.documents(), lines) if any(map(str.isalnum, text))]
        if not texts:
            raise InputError(f"There are no words in {source.name}. Leave it out.")
        documents[source.name] = texts
    return documents


def _measure(model: Predictor, method: str, text: str) -> list[tuple[float, float]]:
    """For each of MEASURES, this document's part of the two sums."""
    asked = list(targets(text))
    started = time.perf_counter()
    answers = [model.predict(before, 5, method, allow_profanity=True) for before, _ in asked]
    seconds = time.perf_counter() - started
    ranks = [
        _rank(word, (suggestion.word for suggestion in answer))
        for (_, word), answer in zip(asked, answers, strict=True)
    ]
    letters = sum(len(word) + 1 for _, word in asked)
    keys = sum(_keystrokes(model, method, target) for target in asked)
    chances = []
    if model.methods.get(method).gives_probabilities:
        chances = [chance for _, chance in model.sentence_probabilities(text, method) if chance]
    return [
        *((100 * sum(rank < top for rank in ranks), len(asked)) for top in (1, 3, 5)),
        (100 * sum(max(3 - rank, 0) for rank in ranks) / 3, len(asked)),
        (100 * (letters - keys), letters),
        (100 * sum(_is_unknown(model, word) for _, word in asked), len(asked)),
        (-sum(map(math.log, chances)), len(chances)),
        (1e6 * seconds, len(asked)),
    ]


def _rank(word: str, suggested: Iterable[str]) -> float:
    wanted = comparable(word)
    return next((n for n, guess in enumerate(suggested) if comparable(guess) == wanted), math.inf)


def _keystrokes(model: Predictor, method: str, target: Target) -> int:
    """The letters typed until the word is shown, and one key to take it; or all and a space."""
    before, word = target
    for typed in range(len(word) if len(word) <= 4 * MAX_WORD else 0):
        shown = model.complete(before + word[:typed], SHOWN, method, allow_profanity=True)
        if _rank(word, (suggestion.word for suggestion in shown)) < SHOWN:
            return typed + 1
    return len(word) + 1


def _is_unknown(model: Predictor, word: str) -> bool:
    tokens = model.reader.tokenizer.run(word)
    return any(is_word(token) and not model.store.find(fold(token)) for token in tokens)


def _resample(sums: Floats) -> Floats:
    """A row of measures for the documents as they are, then one for each bootstrap sample."""
    size = len(sums)
    random = np.random.default_rng(0)
    flat = sums.reshape(size, -1)
    drawn = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    totals = np.array([flat.sum(axis=0), *(times @ flat for times in drawn)])
    parts, wholes = totals[:, ::2], totals[:, 1::2]
    ratios: Floats = parts / np.where(wholes > 0, wholes, np.nan)
    return ratios


def _estimates(samples: Floats) -> dict[str, Estimate]:
    estimates = {}
    for name, column in zip(MEASURES, samples.T, strict=True):
        if not np.isnan(column[0]):
            values = np.exp(column) if name == "perplexity" else column
            low, high = np.nanpercentile(values[1:], [2.5, 97.5])
            estimates[name] = Estimate(float(values[0]), float(low), float(high))
    return estimates
