"""Charts, as Plotly's figure dictionaries. Its figure classes would be slower than the queries."""

import html
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nextword.explore.distribution import Distribution
from nextword.explore.listing import percent

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555")
_INK, _GRID = "#1c2430", "#e6e9ee"
_HEIGHT, _BAR_HEIGHT = 330, 26
_LENGTH_BINS = 30

Series = Mapping[str, Distribution]


class Chart(NamedTuple):
    title: str
    figure: dict[str, Any]
    caption: str = ""


def bars(
    title: str, values: Sequence[tuple[Any, Any]], unit: str, colour: str = COLOURS[0]
) -> Chart:
    """One bar for each label, from the top down."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "y": [_plain(label) for label, _ in values],
        "x": [value for _, value in values],
        "marker": {"color": colour},
        "hovertemplate": "%{y}: %{x:,}<extra></extra>",
    }
    labels = {"type": "category", "autorange": "reversed", "dtick": 1, "ticklabelstandoff": 6}
    scale = _axis(unit) | {"nticks": 4, "tickangle": 0}
    height = 56 + _BAR_HEIGHT * len(values)
    return Chart(title, _figure([trace], scale, _axis("") | labels, height))


def zipf(title: str, series: Series, caption: str) -> Chart:
    traces = [
        _line(name, counts.spaced_ranks(), list(map(counts.value_at, counts.spaced_ranks())))
        for name, counts in series.items()
    ]
    return Chart(title, _figure(traces, _log_axis("rank"), _log_axis("count")), caption)


def coverage(title: str, series: Series, caption: str) -> Chart:
    traces = []
    for name, counts in series.items():
        ranks = counts.spaced_ranks()
        traces.append(_line(name, ranks, [percent(counts.sum_to(r), counts.total) for r in ranks]))
    covered = _percent_axis("occurrences covered") | {"range": [0, 102]}
    return Chart(title, _figure(traces, _log_axis("how many of the commonest"), covered), caption)


def count_histogram(title: str, series: Series, caption: str) -> Chart:
    """Bins double in width: 1, 2, 3 to 4, 5 to 8 and so on, with the rest in the last."""
    labels = ["1", "2", *(f"{2**bin + 1}–{2 ** (bin + 1)}" for bin in range(1, 7)), "129+"]
    traces = []
    for name, counts in series.items():
        bins: Counter[str] = Counter()
        for count, ngrams in counts.items.items():
            bins[labels[min((count - 1).bit_length(), len(labels) - 1)]] += ngrams
        heights = [bins[label] for label in labels]
        traces.append({"type": "bar", "name": _plain(name), "x": labels, "y": heights})
    times = _axis("times seen") | {"type": "category"}
    return Chart(title, _figure(traces, times, _log_axis("distinct n-grams")), caption)


def length_histogram(title: str, series: Series, unit: str, caption: str) -> Chart:
    """The longest twentieth of lines is left out, or it would squeeze the rest into one bin."""
    end = max(lengths.percentile(95) or 0 for lengths in series.values())
    width = end // _LENGTH_BINS + 1
    starts = list(range(0, end + width + 1, width))
    traces = []
    for name, lengths in series.items():
        bins: Counter[int] = Counter()
        for length, lines in lengths.items.items():
            bins[length - length % width] += lines
        shares = [percent(bins[start], lengths.size, 2) for start in starts]
        traces.append(_line(name, starts, shares) | {"line": {"shape": "hv"}})
    steps = f"{unit} in a line" + f", in steps of {width}" * (width > 1)
    return Chart(title, _figure(traces, _axis(steps), _percent_axis("lines")), caption)


def intervals(
    title: str, estimates: Mapping[str, tuple[float, float, float]], unit: str, caption: str
) -> Chart:
    """A dot for each value, on a line from its low end to its high one."""
    trace = {
        "type": "scatter",
        "mode": "markers",
        "y": list(map(_plain, estimates)),
        "x": [value for value, _, _ in estimates.values()],
        "error_x": {
            "array": [high - value for value, _, high in estimates.values()],
            "arrayminus": [value - low for value, low, _ in estimates.values()],
        },
        "marker": {"size": 10},
        "hovertemplate": "%{y}: %{x:.2f}%<extra></extra>",
    }
    values = _axis(unit) | {"ticksuffix": "%"}
    labels = _axis("") | {"type": "category", "autorange": "reversed"}
    return Chart(title, _figure([trace], values, labels, 60 + 34 * len(estimates)), caption)


def _line(name: str, x: Sequence[float], y: Sequence[float]) -> dict[str, Any]:
    mode = "lines" if len(x) > 1 else "markers"
    return {"type": "scatter", "mode": mode, "name": _plain(name), "x": x, "y": y}


def _axis(title: str) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 8},
        "automargin": True,
        "fixedrange": True,  # or a finger that scrolls the page would zoom the chart
        "gridcolor": _GRID,
        "zerolinecolor": _GRID,
    }


def _log_axis(title: str) -> dict[str, Any]:
    return _axis(title) | {"type": "log", "dtick": 1, "tickformat": "~s", "hoverformat": ","}


def _percent_axis(title: str) -> dict[str, Any]:
    return _axis(title) | {"ticksuffix": "%", "rangemode": "tozero"}


def _figure(
    traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], height: int = _HEIGHT
) -> dict[str, Any]:
    layout = {
        "height": height,
        "xaxis": x,
        "yaxis": y,
        "colorway": COLOURS,
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": _INK},
        "margin": {"l": 8, "r": 12, "t": 4, "b": 8},
        "showlegend": len(traces) > 1,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": layout}


def _plain(text: str) -> str:
    """Plotly reads tags and entities in labels."""
    return html.escape(text, quote=False)
