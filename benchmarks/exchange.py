"""How fast an ARPA file is imported and exported again, and in how much memory.

    python benchmarks/exchange.py model.arpa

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
    parser.add_argument("arpa", type=Path, help="the file to import")
    parser.add_argument("--db", type=Path, help="also export this built model, as ARPA and CSV")
    options = parser.parse_args()
    print(f"{'':<16}{'n-grams':>12}{'seconds':>9}{'CPU':>8}{'a second':>12}  peak MB  file MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        imported = folder / "imported.db"
        measure("import", "ngrams_read", "import", options.arpa, "--db", imported)
        measure("export imported", "ngrams", "export", folder / "imported.arpa", "--db", imported)
        if options.db:
            measure("export built", "ngrams", "export", folder / "built.arpa", "--db", options.db)
            measure("export counts", "ngrams", "export", folder / "counts.csv", "--db", options.db)


if __name__ == "__main__":
    main()
