"""Run every benchmark on one corpus, beside KenLM if `lmplz` and `build_binary` are on PATH.

    python benchmarks/run.py --train train/*.txt --test test/*.txt

Run it again for each size and language. It needs a quiet machine, and room in TMPDIR.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import NEXTWORD, run

HERE = Path(__file__).parent


def section(title: str, *command: object) -> None:
    print(f"\n## {title}\n", flush=True)
    subprocess.run(list(map(str, command)), check=True)


def script(title: str, name: str, *arguments: object) -> None:
    section(title, sys.executable, HERE / f"{name}.py", *arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--train", nargs="+", required=True, help="plain text to build from")
    parser.add_argument("--test", nargs="+", required=True, help="text that is not in it")
    parser.add_argument("--lines", type=int, default=300, help="of each test file, for accuracy")
    parser.add_argument("--questions", type=int, default=30_000, help="for each call's time")
    parser.add_argument("--options", action="append", default=[], help="also build with these")
    parser.add_argument("--personal", help="60,000 words of another kind, to learn and type")
    options = parser.parse_args()
    train, test = options.train, options.test

    with tempfile.TemporaryDirectory() as folder:
        model, small, arpa = (Path(folder, name) for name in ("model.db", "small.db", "model.arpa"))
        builds = [f"--options={flags}" for flags in options.options]
        script("Building", "build", *train, "--keep", model, *builds)
        script("Python calls", "queries", model, *test, "--questions", options.questions)
        script("Whole commands", "shell", model, train[0])
        script("Exploring and serving", "explore", model)
        run(NEXTWORD, "export", arpa, "--db", model)
        script("Exchange", "exchange", arpa, "--db", model)
        if options.personal:
            script("Personal words", "personal", model, options.personal)

        evaluate = (NEXTWORD, "evaluate", *test, "--lines", options.lines)
        section("Accuracy", *evaluate, "--db", model, "--method", "all")
        run(NEXTWORD, "build", *train, "--db", small, "--max-size", "20MB")
        section("Accuracy within 20MB", *evaluate, "--db", small)


if __name__ == "__main__":
    main()
