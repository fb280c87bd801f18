"""How fast a model is built, and in how much memory, beside KenLM if that is on PATH.

    python benchmarks/build.py train/*.txt
    python benchmarks/build.py train/*.txt --options="--memory 1GB" --options="--order 3"

nextword starts from raw text. KenLM is given the text already tokenized, which is not timed.
Scratch files go to TMPDIR.
"""

import argparse
import re
import shlex
import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path

from timing import NEXTWORD, Run, run

KENLM = "KenLM lmplz + build_binary"


def write_sentences(inputs: list[str], path: Path) -> None:
    from nextword.pipeline.read import open_corpus
    from nextword.text.tokenizer import Tokenizer
    from nextword.text.tokens import END

    tokenizer = Tokenizer()
    tokens = lru_cache(1 << 20)(lambda run: " ".join(tokenizer.run(run)).lower())
    with path.open("w", encoding="utf-8") as file:
        for source in open_corpus(inputs).sources:
            for line in source.documents():
                sentences = " ".join(map(tokens, line.split())).split(END)
                file.writelines(f"{sentence}\n" for sentence in sentences if sentence.strip())


def build_kenlm(sentences: Path, model: Path) -> Run:
    arpa = model.with_suffix(".arpa")
    options = ("-o", 5, "-S", "8G", "--prune", 0, 1, "-T", model.parent)
    counted = run("lmplz", *options, "--text", sentences, "--arpa", arpa)
    packed = run("build_binary", arpa, model)
    arpa.unlink()
    return Run(
        counted.seconds + packed.seconds,
        counted.cpu_seconds + packed.cpu_seconds,
        max(counted.peak_megabytes, packed.peak_megabytes),
        b"",
    )


def file_name(flags: str) -> str:
    return ("-".join(re.findall(r"\w+", flags)) or "default") + ".db"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", nargs="+")
    parser.add_argument("--options", action="append", default=[], help="also build with these")
    parser.add_argument("--rounds", type=int, default=1, help="take the median of this many")
    parser.add_argument("--no-peer", action="store_true", help="leave KenLM out")
    parser.add_argument("--keep", type=Path, help="a folder for the models, but not --no-blend's")
    options = parser.parse_args()

    has_peer = not options.no_peer and all(map(shutil.which, ("lmplz", "build_binary")))
    builds = [*[KENLM] * has_peer, "--no-blend", "", *options.options]
    runs: dict[str, list[Run]] = {name: [] for name in builds}
    sizes = {}
    with tempfile.TemporaryDirectory() as name:
        sentences, model = Path(name, "sentences.txt"), Path(name, "model")
        if has_peer:
            # In a process of its own: a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_sentences, options.text, sentences).result()
        for build in builds * options.rounds:
            if build == KENLM:
                runs[build].append(build_kenlm(sentences, model))
            else:
                flags = shlex.split(build)
                runs[build].append(run(NEXTWORD, "build", *options.text, "--db", model, *flags))
            print(f"{build or 'default'}: {runs[build][-1].seconds:.1f} s", file=sys.stderr)
            sizes[build] = model.stat().st_size / 1e6
            if options.keep and build not in (KENLM, "--no-blend"):
                options.keep.mkdir(exist_ok=True)
                shutil.move(model, options.keep / file_name(build))
            model.unlink(missing_ok=True)

    seconds = {name: statistics.median(r.seconds for r in own) for name, own in runs.items()}
    print(f"{'':<32}{'seconds':>9}{'CPU':>8}{'peak MB':>9}{'file MB':>9}{'x KenLM':>9}")
    for name, own in runs.items():
        ratio = f"{seconds[KENLM] / seconds[name]:>9.2f}" if has_peer else ""
        print(
            f"{name or 'default':<32}{seconds[name]:>9.1f}"
            f"{statistics.median(r.cpu_seconds for r in own):>8.1f}"
            f"{max(r.peak_megabytes for r in own):>9.0f}{sizes[name]:>9.1f}{ratio}"
        )


if __name__ == "__main__":
    main()
