"""How long each Python call takes, in microseconds and in bare SQLite look-ups.

    python benchmarks/queries.py model.db held-out/*.txt

Every question is asked once, in shuffled order. A bare look-up finds one of the text's words in a
warm, memory-mapped table of the vocabulary; it is timed between the questions, so that a machine
whose speed drifts affects both alike.
"""

import argparse
import gc
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import nextword
from nextword.explore.evaluate import held_out
from nextword.explore.targets import targets

BATCH = 1000


class BareLookup:
    def __init__(self, model: Path, words: Sequence[str], folder: Path) -> None:
        path = folder / "bare.db"
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("ATTACH ? AS model", (str(model),))
            connection.execute("CREATE TABLE word (text TEXT PRIMARY KEY, id INT) WITHOUT ROWID")
            connection.execute("INSERT INTO main.word SELECT text, id FROM model.word ORDER BY 1")
            connection.commit()
        self._connection = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
        self._connection.execute("PRAGMA mmap_size = 2000000000")
        self._words = words

    def seconds(self) -> float:
        start = random.randrange(max(len(self._words) - BATCH, 1))
        words, execute = self._words[start : start + BATCH], self._connection.execute
        for _ in range(2):  # the first round warms it
            started = time.perf_counter()
            for word in words:
                execute("SELECT id FROM word WHERE text = ?", (word,)).fetchall()
        return (time.perf_counter() - started) / len(words)


def report(name: str, ask: Callable[[str], object], questions: list[str], bare: BareLookup) -> None:
    gc.collect()  # or this call would pay for freeing the last model's caches
    seconds, units = [], []
    for start in range(0, len(questions), BATCH):
        units.append(bare.seconds())
        for question in questions[start : start + BATCH]:
            started = time.perf_counter()
            ask(question)
            seconds.append(time.perf_counter() - started)
    mean, unit = statistics.fmean(seconds), statistics.fmean(units)
    slow = statistics.quantiles(seconds, n=100)[-1]
    print(
        f"{name:<28}{mean * 1e6:>9.1f}{mean / unit:>10.1f}{slow / unit:>10.0f}{unit * 1e6:>12.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("text", nargs="+", help="files that the model has not seen")
    parser.add_argument("--method", action="append", help="only this one; may be repeated")
    parser.add_argument("--questions", type=int, default=30_000, help="of each kind")
    options = parser.parse_args()

    lines = [line for source in held_out(options.text, None).values() for line in source]
    asked = [target for line in lines for target in targets(line)]
    shuffle = random.Random(0)

    def some(questions: set[str]) -> list[str]:
        return shuffle.sample(sorted(questions), min(options.questions, len(questions)))

    contexts = some({before for before, _ in asked})
    prefixes = some({before + word[:typed] for before, word in asked for typed in range(len(word))})
    few = max(options.questions // 30, 2)
    print(f"{'':<28}{'mean µs':>9}{'look-ups':>10}{'99th pct':>10}{'look-up µs':>12}")
    with tempfile.TemporaryDirectory() as folder:
        bare = BareLookup(options.model, [word.lower() for _, word in asked], Path(folder))
        with nextword.Model(options.model) as model:
            methods = options.method or model.methods.names
        for method in methods:
            for call, questions in (("predict", contexts), ("complete", prefixes)):
                with nextword.Model(options.model) as model:
                    ask = partial(getattr(model, call), k=3, method=method)
                    report(f"{call} {method}", ask, questions, bare)
        if options.method:
            return
        others: dict[str, tuple[Callable[[nextword.Model, str], object], list[str]]] = {
            "predict phrases": (partial(nextword.Model.predict, phrases=True), contexts),
            "predict explain": (partial(nextword.Model.predict, explain=True), contexts),
            "end_probability": (nextword.Model.end_probability, contexts),
            "sentence_probabilities": (lambda m, line: [*m.sentence_probabilities(line)], lines),
            "next_letters": (nextword.Model.next_letters, prefixes),
            "generate 20 words": (
                partial(nextword.Model.generate, seed=0),
                contexts[: few // 5 + 2],
            ),
        }
        for name, (function, questions) in others.items():
            with nextword.Model(options.model) as model:
                report(name, partial(function, model), questions[:few], bare)


if __name__ == "__main__":
    main()
