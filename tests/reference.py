"""Slow, plain versions of the counting and of every method, straight from their definitions."""

import random
from collections import Counter, defaultdict
from functools import cache

RESERVE = 1e-6


def generated_lines(seed, lines=400, words=60):
    """Zipf-like text of plain words, in which a word often depends on the one before."""
    rng = random.Random(seed)
    letters = "abcde"
    vocabulary = list({"".join(rng.choices(letters, k=rng.randint(2, 5))): 0 for _ in range(words)})
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    habits = {word: rng.choice(vocabulary) for word in vocabulary}
    result = []
    for _ in range(lines):
        line = rng.choices(vocabulary, weights)
        for _ in range(rng.randint(0, 9)):
            line += [habits[line[-1]]] if rng.random() < 0.3 else rng.choices(vocabulary, weights)
        result.append(" ".join(line))
    return result


def count_ngrams(sentences, order):
    counts = Counter()
    for sentence in sentences:
        for end in range(2, len(sentence) + 1):
            counts.update(tuple(sentence[start:end]) for start in range(max(end - order, 0), end))
    return counts


def sentences_of(lines):
    return [["<s>", *line.split(), "</s>"] for line in lines if line.strip()]


class Reference:
    def __init__(self, lines, order, min_count):
        self.order = order
        self.counts = count_ngrams(sentences_of(lines), order)
        self.stored = {g: c for g, c in self.counts.items() if c >= min_count or len(g) == 1}
        self.tokens = sorted({g[0] for g in self.counts if len(g) == 1} | {"<unk>"})
        self.words = [token for token in self.tokens if token[0] != "<"]
        extensions = Counter(g[1:] for g in self.counts)
        self.adjusted = {
            g: c if len(g) == order or g[0] == "<s>" else extensions[g]
            for g, c in self.counts.items()
        }
        self.after = defaultdict(list)
        for g in self.counts:
            self.after[g[:-1]].append(g)
        for name in ("total", "_discounts", "_kneser_ney_totals", "_ratios", "_alpha", "_kept"):
            setattr(self, name, cache(getattr(self, name)))

    def context(self, text):
        tokens = ("<s>", *text.split())
        return tokens[max(len(tokens) - self.order + 1, 0) :]

    def total(self, context):
        return sum(self.counts[g] for g in self.after[context])

    def kneser_ney(self, context, word):
        shorter = self.kneser_ney(context[1:], word) if context else 1 / len(self.tokens)
        if not self.after[context]:
            return shorter
        total, freed = self._kneser_ney_totals(context)
        g = (*context, word)
        own = self.adjusted[g] - self._discount(g) if g in self.stored else 0
        return (own + freed * shorter) / total

    def katz(self, context, word):
        g = (*context, word)
        if not context:
            return (1 - RESERVE) * self.counts[g] / self.total(()) + RESERVE * (word == "<unk>")
        if g in self.stored:
            ratio = self._ratios(len(g)).get(self.counts[g], 1)
            return (1 - RESERVE) * ratio * self.counts[g] / self.total(context)
        return self._alpha(context) * self.katz(context[1:], word)

    def interpolated(self, context, word, shares):
        if not context:
            return self.counts[word,] / self.total(())
        shorter = self.interpolated(context[1:], word, shares)
        if not self.after[context]:
            return shorter
        share, total = shares[len(context)], self.total(context)
        own = self.stored.get((*context, word), 0)
        return share * own / total + (1 - share * self._kept(context) / total) * shorter

    def stupid_backoff(self, context, word, factor=0.4):
        if (*context, word) in self.stored:
            return self.counts[*context, word] / self.total(context)
        return factor * self.stupid_backoff(context[1:], word, factor)

    def longest_match(self, context, word):
        if (*context, word) in self.stored:
            return len(context) + self.counts[*context, word] / self.total(context)
        return self.longest_match(context[1:], word)

    def _kept(self, context):
        return sum(self.stored.get(g, 0) for g in self.after[context])

    def _discount(self, g):
        return self._discounts(len(g))[min(self.adjusted[g], 3) - 1]

    def _discounts(self, n):
        t = Counter(count for g, count in self.adjusted.items() if len(g) == n)
        if all(t[k] for k in (1, 2, 3, 4)):
            y = t[1] / (t[1] + 2 * t[2])
            found = (1 - 2 * y * t[2] / t[1], 2 - 3 * y * t[3] / t[2], 3 - 4 * y * t[4] / t[3])
            if min(found) > 0:
                return found
        return (0.5, 1, 1.5)

    def _kneser_ney_totals(self, context):
        grams = self.after[context]
        freed = sum(self._discount(g) if g in self.stored else self.adjusted[g] for g in grams)
        return sum(self.adjusted[g] for g in grams), freed

    def _ratios(self, n):
        t = Counter(count for g, count in self.counts.items() if len(g) == n)
        if not t[1] or 6 * t[6] >= t[1]:
            return {}
        common = 6 * t[6] / t[1]
        turing = {r: (r + 1) * t[r + 1] / t[r] for r in range(1, 6) if t[r]}
        ratios = {r: (estimate / r - common) / (1 - common) for r, estimate in turing.items()}
        return {r: ratio for r, ratio in ratios.items() if 0 < ratio < 1}

    def _alpha(self, context):
        seen = [g[-1] for g in self.after[context] if g in self.stored]
        left = 1 - sum(self.katz(context, word) for word in seen)
        return left / (1 - sum(self.katz(context[1:], word) for word in seen))
