"""How long the first run takes to build the starter and answer, beside a build of as many words.

python benchmarks/first_run.py train.txt
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from timing import NEXTWORD, run, write_sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path, help="plain text of 3 million words or more")
    parser.add_argument("--keep", type=Path, help="save the starter model here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        env = {"NEXTWORD_HOME": home, "NEXTWORD_DB": ""}
        first = run(NEXTWORD, "predict", "i want to", env=env)
        sql = "SELECT sum(words) AS words FROM source"
        [starter] = json.loads(run(NEXTWORD, "sql", sql, "--json", env=env).output)
        if options.keep:
            shutil.move(next(Path(home).glob("starter*.db")), options.keep)
        sample = Path(home, "sample.txt")
        words = write_sample(options.text, sample, starter["words"])
        built = run(NEXTWORD, "build", sample, env=env)
    print(
        f"{first.seconds:.1f} s for {starter['words']:,} words, "
        f"{first.seconds / built.seconds:.2f}x a build of {words:,}"
    )


if __name__ == "__main__":
    main()
