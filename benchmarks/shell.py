"""How long whole commands take, beside an empty Typer command, and how long the first run takes.

python benchmarks/shell.py model.db train.txt

The first run is set beside a build of as many words from the text file.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from timing import NEXTWORD, Run, run

ROUNDS = 15
EMPTY = "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp()\n"


def commands(model: Path, home: Path) -> None:
    asked = {
        "predict": ("predict", "i want to"),
        "predict kneser-ney": ("predict", "i want to", "--method", "kneser-ney"),
        "complete": ("complete", "i want to g"),
        "generate": ("generate", "i want to"),
    }
    empty = home / "empty.py"
    empty.write_text(EMPTY, encoding="utf-8")
    lines = {"empty Typer command": (sys.executable, empty)}
    lines |= {name: (NEXTWORD, *own, "--db", model) for name, own in asked.items()}
    runs: dict[str, list[Run]] = {name: [] for name in lines}
    for _ in range(ROUNDS):
        for name, line in lines.items():
            runs[name].append(run(*line, env={"NEXTWORD_HOME": str(home)}))
    seconds = {name: statistics.median(r.seconds for r in own) for name, own in runs.items()}
    print(f"{'':<24}{'ms':>8}{'x empty':>9}{'peak MB':>9}")
    for name, own in runs.items():
        ratio, peak = seconds[name] / seconds["empty Typer command"], own[-1].peak_megabytes
        print(f"{name:<24}{seconds[name] * 1000:>8.0f}{ratio:>9.2f}{peak:>9.0f}")


def first_run(text: Path, home: Path) -> None:
    env = {"NEXTWORD_HOME": str(home)}
    first = run(NEXTWORD, "predict", "i want to", env=env)
    [starter] = json.loads(
        run(NEXTWORD, "sql", "SELECT sum(words) AS words FROM source", "--json", env=env).output
    )
    sample, left = home / "sample.txt", starter["words"]
    with text.open("rb") as lines, sample.open("wb") as file:
        while left > 0 and (line := lines.readline()):
            file.write(line)
            left -= len(line.split())
    built = run(NEXTWORD, "build", sample, env=env)
    print(
        f"first run: {first.seconds:.1f} s for {starter['words']:,} words, "
        f"{first.seconds / built.seconds:.2f}x a build of {starter['words'] - left:,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("text", type=Path, nargs="?", help="plain text of 3 million words or more")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        commands(options.model, Path(home))
        if options.text:
            first_run(options.text, Path(home))


if __name__ == "__main__":
    main()
