"""The benchmarks still run, and cover every command. No time is judged here."""

import os
import re
import subprocess
import sys
from pathlib import Path

from reference import generated_lines

from nextword.cli import COMMANDS

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


def output(script, *arguments):
    # Without PATH no peer is found: KenLM cannot estimate its discounts from so little text.
    command = [sys.executable, BENCHMARKS / script, *arguments]
    env = os.environ | {"PATH": ""}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_one_command_times_the_whole_product(tmp_path):
    train, test = tmp_path / "train.txt", tmp_path / "test.txt"
    train.write_text("\n".join(generated_lines(0, lines=4000, words=1500)))
    test.write_text("\n".join(generated_lines(1, lines=200)))
    printed = output("run.py", "--train", train, "--test", test, "--lines=5", "--questions=60")
    timed = set(re.findall(r"^([a-z]+)\b.*\d$", printed, re.MULTILINE))
    # The network sets the pace of the one, and the other is timed by its routes.
    assert set(COMMANDS) - timed == {"download", "serve"}
    assert "predict.json" in printed and "/-/nextword/report" in printed


def test_personal_words_are_measured(make_db, tmp_path):
    own = tmp_path / "own.txt"
    own.write_text("we ask Priya about zorps\n" * 40)
    printed = output("personal.py", make_db(generated_lines(0)), own, "--learn=100", "--type=50")
    without, with_ = re.search(r"saved (\S+) -> (\S+)", printed).groups()
    assert float(with_) > float(without) + 20
