"""What personal words gain and cost.

    python benchmarks/personal.py model.db speeches.txt

It learns the first 50,000 words of a text of another kind than the model's, and types the next
10,000, with and without them. Your own personal file is not touched.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import nextword
from nextword.explore.evaluate import SHOWN, held_out
from nextword.explore.targets import Target, comparable, targets

SENTENCES = 100


def take(lines: Iterator[str], words: int) -> list[str]:
    """Whole lines, until they hold this many words."""
    taken = []
    for line in lines:
        taken.append(line)
        words -= len(list(targets(line)))
        if words <= 0:
            return taken
    raise SystemExit("The text is too short. Give a longer one, or lower --learn and --type.")


class Typist:
    def __init__(self, model: nextword.Model, method: str) -> None:
        self._model, self._method = model, method
        self.keys = 0
        self.seconds: dict[str, list[float]] = {"predict": [], "complete": []}

    def type(self, target: Target) -> None:
        before, word = target
        for typed in range(len(word)):
            call = "complete" if typed else "predict"
            # After a bracket or a quote, a word begins without a space.
            ask = getattr(self._model, call if before[-1:] in " " else "complete")
            started = time.perf_counter()
            shown = ask(before + word[:typed], SHOWN, self._method, allow_profanity=True)
            self.seconds[call].append(time.perf_counter() - started)
            if comparable(word) in (comparable(suggestion.word) for suggestion in shown):
                self.keys += typed + 1
                return
        self.keys += len(word) + 1


def compare(path: Path, method: str, asked: list[Target]) -> None:
    with nextword.Model(path) as plain, nextword.Model(path, personal=True) as personal:
        typists = [Typist(plain, method), Typist(personal, method)]
        # In turns, so that a machine whose speed drifts affects both alike.
        for start in range(0, len(asked), 200):
            for typist in typists if start % 400 else typists[::-1]:
                for target in asked[start : start + 200]:
                    typist.type(target)
    letters = sum(len(word) + 1 for _, word in asked)
    without, with_ = (100 * (1 - typist.keys / letters) for typist in typists)
    print(f"{method}: keystrokes saved {without:.2f} -> {with_:.2f} ({with_ - without:+.2f})")
    for call in ("predict", "complete"):
        without, with_ = (1e6 * statistics.fmean(typist.seconds[call]) for typist in typists)
        print(f"{method}: {call} {without:.0f} -> {with_:.0f} µs ({with_ / without:.2f}x)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("text", nargs="+", help="text that the model has not seen")
    parser.add_argument("--learn", type=int, default=50_000, help="how many words to learn")
    parser.add_argument("--type", type=int, default=10_000, help="how many words to type")
    parser.add_argument("--method", action="append", help="instead of the default; may be repeated")
    options = parser.parse_args()

    lines = (line for source in held_out(options.text, None).values() for line in source)
    learned, typed = take(lines, options.learn), take(lines, options.type)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NEXTWORD_HOME"] = folder
        with nextword.Model(options.model, personal=True) as model:
            started = time.perf_counter()
            words = model.learn("\n".join(learned)).words
            print(f"Learned {words:,} words in {time.perf_counter() - started:.2f} s")
            asked = [target for line in typed for target in targets(line)]
            for method in options.method or model.methods.names[:1]:
                compare(options.model, method, asked)
            seconds = []
            for sentence in " ".join(typed).split(". ")[:SENTENCES]:
                started = time.perf_counter()
                model.learn(sentence)
                seconds.append(time.perf_counter() - started)
    print(
        f"Learning a sentence: mean {1e3 * statistics.fmean(seconds):.1f} ms, "
        f"slowest {1e3 * max(seconds):.1f} ms"
    )


if __name__ == "__main__":
    main()
