"""ARPA files for tests, and the backoff rule straight from its definition."""

import itertools
import random
from math import log

# A stored cost is rounded to a thousandth of a natural logarithm, and a score adds up three.
ROUNDING = 0.0015 / log(10) + 2e-5

SMALL = """\\data\\
ngram 1=7
ngram 2=4
ngram 3=2

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.6\ttea\t-0.3
-0.7\tis\t-0.2
-0.9\thot
-1.2\tcold

\\2-grams:
-0.2\t<s> tea\t-0.1
-0.1\ttea is\t-0.4
-0.3\tis hot
-0.5\tis cold

\\3-grams:
-0.05\t<s> tea is
-2.5\ttea is hot

\\end\\
"""


def arpa_text(model, order=None):
    """`model` gives each n-gram's text its log10 probability, or that and a backoff."""
    sections = {n: [] for n in range(1, (order or max(len(g.split(" ")) for g in model)) + 1)}
    for ngram, values in model.items():
        probability, *backoff = values if isinstance(values, tuple) else (values,)
        line = "\t".join([str(probability), ngram, *map(str, backoff)])
        sections[len(ngram.split(" "))].append(f"{line}\n")
    header = "".join(f"ngram {n}={len(lines)}\n" for n, lines in sections.items())
    body = "".join(f"\n\\{n}-grams:\n{''.join(lines)}" for n, lines in sections.items())
    return f"\\data\\\n{header}{body}\n\\end\\\n"


def read_arpa(text):
    fields = [line.split("\t") for line in text.split("\n") if "\t" in line]
    return {f[1]: (float(f[0]), float(f[2]) if f[2:] else 0) for f in fields}


def backed_off(model, context, word):
    if found := model.get(" ".join([*context, word])):
        return found[0]
    return model.get(" ".join(context), (0, 0))[1] + backed_off(model, context[1:], word)


def random_model(seed, order, size=8, ngrams=150):
    """Nothing adds up or is interpolated, and most n-grams lack their prefix or suffix."""
    rng = random.Random(seed)
    words = ["".join(letters) for letters in itertools.product("abcdefg", repeat=3)]
    words = rng.sample(words, size)
    common = words[:4]
    listed = [[token] for token in ("<s>", "</s>", "<unk>", *words)]
    for _ in range(ngrams if order > 1 else 0):
        middle = rng.choices([*common, "<unk>"], k=rng.choice([0, rng.randint(0, order - 2)]))
        listed.append([rng.choice(["<s>", *common]), *middle, rng.choice([*words, "</s>"])])
    rng.shuffle(listed)

    def backoff(ngram):
        return rng.choice([0, round(rng.uniform(-2, 0.5), 4)]) if len(ngram) < order else 0

    return {" ".join(g): (round(rng.uniform(-6, -2.6), 4), backoff(g)) for g in listed}, words


def texts_for(model, seed, count=25):
    """Texts that end in the model's n-grams, or stop one word short of that."""
    rng = random.Random(seed)
    for ngram in rng.sample(sorted(model), min(count, len(model))):
        tokens = ngram.replace("<unk>", "zzz").replace("</s>", "").split()
        tokens = tokens[1:] if tokens[:1] == ["<s>"] else ["zzz", *tokens]
        yield " ".join(tokens)
        yield " ".join(tokens[:-1])
