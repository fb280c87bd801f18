"""The report's section on how well each method predicts held-out text."""

from collections.abc import Sequence

from nextword.explore import charts
from nextword.explore.evaluate import MEASURES, Evaluation
from nextword.explore.listing import Listing, Rounded
from nextword.explore.sections import Section, Tabs
from nextword.explore.tables import WHOLE

_CHARTED = {
    "top3": ("Top-3 accuracy", "words among the first three suggestions"),
    "saved": ("Keystrokes saved", "of the keys needed without suggestions"),
}
_NOTE = (
    "Percentages of words found among the top 1, 3 and 5, of the best 3/2/1 score, of keystrokes "
    "saved and of unknown words; then perplexity, where it is defined, and a prediction's time."
)


def comparison(results: Sequence[Evaluation]) -> Section:
    overall = {result.method: result for result in results if result.source is None}
    best = max(overall.values(), key=lambda result: result.measures["top3"].value)
    finding = (
        f"On {best.targets:,} held-out words, {best.method} does best: the right word is among "
        f"its first three {best.measures['top3'].value:.1f}% of the time."
    )
    dots = [
        charts.intervals(
            title,
            {method: result.measures[measure] for method, result in overall.items()},
            unit,
            "Lines are 95% intervals. Each source weighs the same.",
        )
        for measure, (title, unit) in _CHARTED.items()
    ]
    sources = dict.fromkeys([None, *(result.source for result in results)])
    lists = Tabs(
        "",
        {s or WHOLE.name: [_listing([r for r in results if r.source == s])] for s in sources},
    )
    return Section("Methods compared", finding, [*dots, lists])


def _listing(results: Sequence[Evaluation]) -> Listing:
    measures = [name for name in MEASURES if any(name in result.measures for result in results)]
    rows = [
        [
            r.method,
            *(Rounded(r.measures[m].value, 1) if m in r.measures else None for m in measures),
        ]
        for r in results
    ]
    return Listing("Accuracy and speed", ["method", *measures], rows, _NOTE)
