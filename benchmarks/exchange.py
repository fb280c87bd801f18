"""How fast a model is exported and imported again, and in how much memory.

    python benchmarks/exchange.py model.db

Each command is a whole process, start-up included. Scratch files go to TMPDIR.
"""

import argparse
import json
import tempfile
from pathlib import Path

from timing import NEXTWORD, run


def measure(name: str, counted: str, *arguments: object) -> None:
    """Run a command, and print its rate in the n-grams that its summary calls `counted`."""
    seconds, cpu, peak, output = run(NEXTWORD, *arguments, "--json")
    summary = json.loads(output)
    ngrams = summary[counted]
    print(
        f"{name:<16}{ngrams:>12,}{seconds:>9.1f}{cpu:>8.1f}{ngrams / seconds:>12,.0f}"
        f"{peak:>9.0f}{summary['bytes'] / 1e6:>9.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path, help="one that was built from text")
    options = parser.parse_args()
    print(f"{'':<16}{'n-grams':>12}{'seconds':>9}{'CPU':>8}{'a second':>12}  peak MB  file MB")
    with tempfile.TemporaryDirectory() as name:
        arpa, counts, imported = (Path(name, file) for file in ("a.arpa", "a.csv", "imported.db"))
        measure("export counts", "ngrams", "export", counts, "--db", options.model)
        counts.unlink()
        measure("export ARPA", "ngrams", "export", arpa, "--db", options.model)
        measure("import ARPA", "ngrams_read", "import", arpa, "--db", imported)


if __name__ == "__main__":
    main()
