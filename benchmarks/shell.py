"""How long whole commands take, and in how much memory, beside an empty Typer command.

    python benchmarks/shell.py model.db held-out.txt

The commands that read text get the file's first 10,000 words. Neither the model nor your personal
file is changed.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from timing import NEXTWORD, Run, run, write_sample

ROUNDS = 9
WORDS = 10_000
EMPTY = "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp()\n"

Commands = Mapping[str, Sequence[object]]


def asking(model: Path) -> Commands:
    commands = {
        "predict": ("predict", "i want to"),
        "predict kneser-ney": ("predict", "i want to", "--method", "kneser-ney"),
        "complete": ("complete", "i want to g"),
        "complete a typo": ("complete", "i want to recie"),
        "generate": ("generate", "i want to"),
    }
    return {name: (NEXTWORD, *own, "--db", model) for name, own in commands.items()}


def with_text(model: Path, text: Path, home: Path) -> Commands:
    """In an order in which each finds what it needs."""
    copy, kept = shutil.copy(model, home / "copy.db"), home / "kept.db"
    commands = {
        "split": ("split", text, "-o", home / "parts", "--seed", 1),
        "evaluate": ("evaluate", text, "--db", model),
        "tune": ("tune", text, "--db", copy),
        "build --keep-text": ("build", text, "--keep-text", "--db", kept),
        "kwic": ("kwic", "a*", "--db", kept),
        "learn": ("learn", text),
        "learn --text": ("learn", "--text", "i want to visit Zanzibar"),
        "predict, with own words": ("predict", "i want to", "--db", model),
        "block": ("block", "visit"),
        "allow": ("allow", "visit"),
        "forget": ("forget", "Zanzibar"),
        "personal": ("personal",),
    }
    return {name: (NEXTWORD, *own) for name, own in commands.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("text", type=Path, help="plain text that the model has not seen")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        empty, sample = home / "empty.py", home / "sample.txt"
        empty.write_text(EMPTY, encoding="utf-8")
        write_sample(options.text, sample, WORDS)
        repeated = {"empty Typer command": (sys.executable, empty), **asking(options.model)}
        runs: dict[str, list[Run]] = {}
        for commands in [*[repeated] * ROUNDS, with_text(options.model, sample, home)]:
            for name, command in commands.items():
                runs.setdefault(name, []).append(run(*command, env={"NEXTWORD_HOME": folder}))
    seconds = {name: statistics.median(r.seconds for r in own) for name, own in runs.items()}
    print(f"{'':<24}{'ms':>8}{'x empty':>9}{'peak MB':>9}")
    for name, own in runs.items():
        ratio, peak = seconds[name] / seconds["empty Typer command"], own[-1].peak_megabytes
        print(f"{name:<24}{seconds[name] * 1000:>8.0f}{ratio:>9.2f}{peak:>9.0f}")


if __name__ == "__main__":
    main()
