"""What the benchmarks share: measuring a whole process, and sampling a text."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

NEXTWORD = Path(sys.executable).with_name("nextword")
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss, in bytes


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: bytes


def run(*command: object, env: dict[str, str] | None = None) -> Run:
    started = time.perf_counter()
    arguments, environment = list(map(str, command)), os.environ | (env or {})
    with tempfile.TemporaryFile() as notes:
        with subprocess.Popen(
            arguments, stdout=subprocess.PIPE, stderr=notes, env=environment
        ) as process:
            output = process.stdout.read() if process.stdout else b""
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            notes.seek(0)
            sys.exit(f"This failed: {' '.join(arguments)}\n{notes.read().decode(errors='replace')}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _PEAK_UNIT / 1e6, output)


def write_sample(text: Path, sample: Path, words: int) -> int:
    """Copy lines until they hold that many words, and say how many they do hold."""
    taken = 0
    with text.open("rb") as lines, sample.open("wb") as file:
        while taken < words and (line := lines.readline()):
            file.write(line)
            taken += len(line.split())
    return taken
