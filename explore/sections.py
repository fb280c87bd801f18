"""What the report says: its tables and charts, and the findings under them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log
from statistics import linear_regression
from typing import Any, NamedTuple

from nextword.explore import charts, rankings, summary
from nextword.explore.charts import COLOURS, Chart
from nextword.explore.distribution import Distribution
from nextword.explore.listing import Listing, ngram_name, percent
from nextword.explore.network import Network, clusters
from nextword.explore.tables import WHOLE, Scope, Tables

TOP = 20
LISTED = 10
NETWORK_PAIRS = 70
MOST_CHARTED = len(COLOURS) - 1  # sources; the whole corpus has a colour too
_STOP_WORDS = {"With stop words": True, "Without stop words": False}


class Tabs(NamedTuple):
    title: str
    pages: Mapping[str, Sequence[Chart | Listing]]


class Section(NamedTuple):
    title: str
    finding: str
    blocks: Sequence[Chart | Listing | Network | Tabs]


def corpus_sections(tables: Tables) -> list[Section]:
    tables.need_counts("The report")
    parts = _Sections(tables)
    return [
        parts.sources(),
        parts.top(),
        parts.counts(),
        parts.coverage(),
        parts.pairs(),
        *parts.typical(),
        parts.odd(),
    ]


class _Sections:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._orders = tables.orders()
        self._words = tables.counts(WHOLE, 1)
        # One source is the whole corpus over again.
        sources = tables.sources if len(tables.sources) > 1 else []
        self._all = [WHOLE, *sources]
        largest = sorted(sources, key=lambda scope: -tables.counts(scope, 1).total)[:MOST_CHARTED]
        self._charted = [scope for scope in self._all if scope == WHOLE or scope in largest]

    def sources(self) -> Section:
        tables = self._tables
        lines = tables.line_lengths(WHOLE, "words")
        finding = (
            f"The corpus has {_many(lines.total, 'word')} in {_many(lines.size, 'line')}, "
            f"and a vocabulary of {self._words.size:,}. {summary.unknown_note(tables)}"
        )
        if len(self._charted) < len(self._all):
            finding += f" Charts and lists show the {MOST_CHARTED} largest sources."
        histograms = []
        for unit in summary.UNITS:
            series = {scope.name: tables.line_lengths(scope, unit) for scope in self._charted}
            median, longest = map(series[WHOLE.name].percentile, (50, 100))
            caption = (
                f"{unit.capitalize()} in the median line: {median:,}; in the longest: {longest:,}."
            )
            title = f"{unit.capitalize()} in a line"
            histograms.append(charts.length_histogram(title, series, unit, caption))
        sizes, lengths = (
            summary.sizes(tables, tables.scopes()),
            summary.line_summary(tables, self._all),
        )
        return Section("The corpus", finding, [sizes, *histograms, lengths])

    def top(self) -> Section:
        shown = min(TOP, self._words.size)
        share = percent(self._words.sum_to(shown), self._words.total)
        finding = f"The top {_many(shown, 'word')} cover {share}% of all that were counted."
        tabs = [
            Tabs(title, {ngram_name(n): list(self._top(n, stop_words)) for n in self._orders})
            for title, stop_words in _STOP_WORDS.items()
        ]
        return Section("Top n-grams", finding, tabs)

    def _top(self, n: int, stop_words: bool) -> Iterator[Chart | Listing]:
        for scope, colour in zip(self._charted, COLOURS, strict=False):
            listing = rankings.top(self._tables, scope, n, TOP, stop_words)
            if listing.rows:
                counts = [(text, count) for _, text, count, *_ in listing.rows]
                title = "The whole corpus" if scope == WHOLE else scope.name
                yield charts.bars(title, counts, "count", colour)
            if scope == WHOLE:
                yield listing

    def counts(self) -> Section:
        tables, by_order = self._tables, self._by_order()
        shares = [f"{summary.seen_once(each)}% of {name}" for name, each in by_order.items()]
        by_source = {scope.name: tables.counts(scope, 1) for scope in self._charted}
        commonest = f"The commonest word is seen {_many(self._words.value_at(1), 'time')}."
        blocks: list[Chart | Tabs] = [
            charts.count_histogram("How often n-grams are seen", by_order, commonest),
            charts.zipf("Zipf curve of words", by_source, _zipf_finding(self._words)),
            self._by_scope(lambda scope: summary.ngram_summary(tables, [scope], self._orders)),
        ]
        return Section(
            "Counts",
            f"Of the distinct ones, these are seen only once: {', '.join(shares)}.",
            blocks,
        )

    def coverage(self) -> Section:
        tables, words = self._tables, self._words
        content = tables.counts(WHOLE, 1, False)
        by_order = self._by_order()
        name, longest = [*by_order.items()][-1]
        half = percent(longest.covering(50) or 0, longest.size, 2)
        blocks: list[Chart | Tabs] = [
            charts.coverage(
                "Coverage by words",
                {"all words": words, "without stop words": content},
                f"Without stop words, {_coverage_finding(content)}" if content.size else "",
            ),
            charts.coverage(
                "Coverage by order", by_order, f"{half}% of the distinct {name} cover half of all."
            ),
            self._by_scope(lambda scope: summary.coverage(tables, [scope], self._orders)),
        ]
        return Section("Coverage", f"Of the words, {_coverage_finding(words)}", blocks)

    def pairs(self) -> Section:
        tables = self._tables
        strongest: Sequence[Any] = rankings.collocations(tables, [WHOLE], NETWORK_PAIRS, False).rows
        counts = {tuple(text.split()): count for _, text, count, _ in strongest}
        caption = (
            f"The top {_many(len(counts), 'pair')} without stop words. "
            "An arrow leads to the next word, and is thicker for a commoner pair."
        )
        lists = Tabs(
            "",
            {
                scope.name: [
                    rankings.collocations(tables, [scope], LISTED, s) for s in (True, False)
                ]
                for scope in self._charted
            },
        )
        if not strongest:
            return Section("Collocations", "No pair without stop words stands out.", [lists])
        _, text, count, _ = strongest[0]
        finding = f"Without stop words, “{text}” most exceeds chance: it is seen {count:,} times."
        network = Network("The strongest pairs", clusters(counts), caption)
        return Section("Collocations", finding, [network, lists])

    def typical(self) -> Iterator[Section]:
        def lists(stop_words: bool) -> list[Listing]:
            return [
                rankings.keywords(self._tables, [s], LISTED, stop_words)._replace(title=s.name)
                for s in self._charted[1:]
            ]

        firsts = [f"“{each.rows[0][1]}” of {each.title}" for each in lists(False) if each.rows]
        if firsts:
            finding = f"Most typical, without stop words: {', '.join(firsts)}."
            tabs = Tabs("", {name: lists(kept) for name, kept in reversed(_STOP_WORDS.items())})
            yield Section("Typical words", finding, [tabs])

    def odd(self) -> Section:
        tables = self._tables
        found: Sequence[Any] = rankings.placeholders(tables, [WHOLE]).rows
        replaced = sum(count for *_, count in found)
        finding = (
            f"Placeholders stand for {_many(replaced, 'token')}. Odd words are very long, "
            "have one letter three times running, or mix letters with digits."
        )
        pages = {
            s.name: [rankings.placeholders(tables, [s]), rankings.odd_words(tables, [s], 4)]
            for s in self._charted
        }
        return Section("Odd tokens", finding, [Tabs("", pages)])

    def _by_order(self) -> dict[str, Distribution]:
        counts = {ngram_name(n): self._tables.counts(WHOLE, n) for n in self._orders}
        return {name: each for name, each in counts.items() if each.size}

    def _by_scope(self, make: Callable[[Scope], Listing]) -> Tabs:
        return Tabs("", {scope.name: [make(scope)] for scope in self._charted})


def _zipf_finding(words: Distribution) -> str:
    ranks = words.spaced_ranks()
    if len(ranks) < 2:
        return ""
    slope, _ = linear_regression([log(r) for r in ranks], [log(words.value_at(r)) for r in ranks])
    return f"A straight line through this curve has a slope of {slope:.2f}; Zipf's law says -1."


def _coverage_finding(counts: Distribution) -> str:
    return f"it takes {counts.covering(50):,} to cover 50%, and {counts.covering(90):,} for 90%."


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
