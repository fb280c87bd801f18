"""Fit the default weights of `interpolated` and `blend`, and write them to db/weights.json.

    python benchmarks/fit_weights.py train/*.txt

A fiftieth of the lines is held out, a default model is built from the rest, and `tune` is run.
"""

import argparse
import json
import tempfile
from pathlib import Path

import nextword
from nextword.pipeline.read import open_corpus
from nextword.pipeline.split import split

WEIGHTS = Path(__file__).parent.parent / "db" / "weights.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", nargs="+", help="training text; never the text that is scored")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        split(open_corpus(options.text), folder, test=0.02, seed=0)
        model = nextword.build(folder / "train", folder / "model.db").path
        tuned = nextword.tune(model, [folder / "test"])
    tuned.interpolated[5] = tuned.interpolated[4]  # a default model has no sixth order to fit
    WEIGHTS.write_text(json.dumps(tuned._asdict(), indent=2) + "\n", encoding="utf-8")
    print(WEIGHTS.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
