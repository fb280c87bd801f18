"""Building and predicting beside Presage, which also keeps its n-grams in SQLite.

    python benchmarks/presage.py train.txt held-out.txt

Both learn the same sample, as Presage would take a quarter of an hour on 19 million words. Then
each suggests three words after every word of a text, as one process on a pipe.
"""

import argparse
import os
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from subprocess import PIPE, Popen
from xml.sax.saxutils import escape

from timing import NEXTWORD, run, write_sample

QUESTIONS = 2000
# Presage's default trigram and recency predictors, on our sample and without learning.
PROFILE = """<Presage>
  <PredictorRegistry>
    <PREDICTORS>DefaultSmoothedNgramPredictor DefaultRecencyPredictor</PREDICTORS>
  </PredictorRegistry>
  <ContextTracker><ONLINE_LEARNING>no</ONLINE_LEARNING></ContextTracker>
  <Predictors>
    <DefaultSmoothedNgramPredictor><DBFILENAME>{}</DBFILENAME></DefaultSmoothedNgramPredictor>
  </Predictors>
</Presage>"""


def seconds_each(command: tuple[object, ...], lines: list[str], last: bytes, home: Path) -> float:
    """The mean time from writing a line to reading the one that starts with `last`."""
    seconds, env = [], os.environ | {"HOME": str(home)}
    with Popen(list(map(str, command)), stdin=PIPE, stdout=PIPE, env=env) as process:
        try:
            for line in lines:
                started = time.perf_counter()
                process.stdin.write(f"{line}\n".encode())
                process.stdin.flush()
                next(answer for answer in process.stdout if answer.startswith(last))
                seconds.append(time.perf_counter() - started)
        finally:
            process.kill()  # Presage's demo does not stop at the end of its input
    return statistics.fmean(seconds[1:])  # the first includes start-up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--words", type=int, default=1_000_000, help="how many to learn")
    options = parser.parse_args()
    words = [f"{word} " for word in options.test.read_text("utf-8").split()[:QUESTIONS]]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sample, profile = folder / "sample.txt", folder / "presage.xml"
        theirs, ours = folder / "presage.db", folder / "model.db"
        learned = write_sample(options.train, sample, options.words)
        profile.write_text(PROFILE.format(escape(str(theirs))), "utf-8")
        count = ("text2ngram", "--lowercase", "--append", "--format", "sqlite", "--output", theirs)
        builds = (
            sum(run(*count, "--ngrams", n, sample).seconds for n in (1, 2, 3)),
            run(NEXTWORD, "build", sample, "--db", ours).seconds,
        )
        # Presage keeps the text so far, and nextword is sent it.
        texts = list(accumulate(words, lambda text, word: (text + word)[-200:]))
        predict = (NEXTWORD, "predict", "-", "-k", 3, "--no-personal", "--db", ours)
        demo = ("presage_demo_text", "-c", profile, "-s", 3)
        queries = (
            1000 * seconds_each(demo, words, b"-- Context", folder),
            1000 * seconds_each(predict, texts, b"", folder),
        )
    print(f"{'':<32}{'Presage':>9}{'nextword':>9}{'x as fast':>10}")
    rows = {f"s to learn {learned:,} words": builds, "ms a prediction": queries}
    for label, (presage, nextword) in rows.items():
        print(f"{label:<32}{presage:>9.2f}{nextword:>9.2f}{presage / nextword:>10.0f}")


if __name__ == "__main__":
    main()
