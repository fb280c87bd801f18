"""Run every benchmark on one corpus, beside KenLM and Presage if their programs are on PATH.

    python benchmarks/run.py --train train/*.txt --test test/*.txt --options="--order 3" --starter

Run it again for each size and language. It needs a quiet machine, and room in TMPDIR.
"""

import argparse
import shutil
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


def time_model(model: Path, test: list[str], questions: int) -> None:
    script(f"{model.stem}: Python calls", "queries", model, *test, "--questions", questions)
    script(f"{model.stem}: commands", "shell", model, test[0])
    script(f"{model.stem}: exploring and serving", "explore", model)
    script(f"{model.stem}: exchange", "exchange", model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--train", nargs="+", required=True, help="plain text to build from")
    parser.add_argument("--test", nargs="+", required=True, help="text that is not in it")
    parser.add_argument("--lines", type=int, default=300, help="of each test file, for accuracy")
    parser.add_argument("--questions", type=int, default=30_000, help="for each call's time")
    parser.add_argument("--options", action="append", default=[], help="also build with these")
    parser.add_argument("--rounds", type=int, default=1, help="of each build")
    parser.add_argument("--starter", action="store_true", help="also time the starter model")
    parser.add_argument("--personal", help="60,000 words of another kind, to learn and type")
    options = parser.parse_args()
    train, test = options.train, options.test

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        builds = [f"--options={flags}" for flags in options.options]
        script("Building", "build", *train, "--keep", folder, "--rounds", options.rounds, *builds)
        if options.starter:
            script("The first run", "first_run", train[0], "--keep", folder / "starter.db")
        for model in sorted(folder.glob("*.db")):
            time_model(model, test, options.questions)
        if shutil.which("text2ngram") and shutil.which("presage_demo_text"):
            script("Beside Presage", "presage", train[0], test[0])

        model, small = folder / "default.db", folder / "small.db"
        if options.personal:
            script("Personal words", "personal", model, options.personal)
        evaluate = (NEXTWORD, "evaluate", *test, "--lines", options.lines)
        section("Accuracy", *evaluate, "--db", model, "--method", "all")
        run(NEXTWORD, "build", *train, "--db", small, "--max-size", "20MB")
        section("Accuracy within 20MB", *evaluate, "--db", small)


if __name__ == "__main__":
    main()
