"""The report's two figures, as SVG, so that they show without a script and print sharply."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

type Rule = dict[str, Any]
LONGEST_LABEL = 22
_INK, _FAINT = "#1f2933", "#9aa5b1"
_STYLE = {
    "svg.fonttype": "none",  # the reader's own fonts, which have every script
    "text.parse_math": False,
    "font.size": 10,
    "text.color": _INK,
    "axes.edgecolor": _FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_PERCENT = FuncFormatter(lambda share, _: f"{100 * share:.3g}%")
_PLAIN = FuncFormatter(lambda value, _: f"{value:g}")


@contextmanager
def _drawing(svg: io.StringIO) -> Iterator[tuple[Figure, Axes]]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(5.2, 4.6), layout="constrained")
        yield figure, figure.add_subplot()
        nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", metadata=nothing)


def _inline(svg: io.StringIO) -> str:
    return "<svg" + svg.getvalue().partition("<svg")[2]


def _ticks(axis: Any, formatter: FuncFormatter, low: float, high: float) -> None:
    if high > 10 * low:
        axis.set_major_locator(LogLocator(subs=(1,) if high > 300 * low else (1, 2, 5)))
        axis.set_minor_formatter(NullFormatter())
    axis.set_major_formatter(formatter)


def _colours(figure: Figure, axes: Axes, rules: Sequence[Rule], **place: Any) -> dict[str, Any]:
    """Adds a key of the lifts, and returns what colours the points by it."""
    lifts = [rule["lift"] for rule in rules]
    low, high = min(lifts), max(lifts)
    norm = (LogNorm if high > 10 * low else Normalize)(min(low, 0.9 * high), high)
    key = figure.colorbar(ScalarMappable(norm, "viridis_r"), ax=axes, label="lift", **place)
    _ticks(key.ax.xaxis if place.get("location") else key.ax.yaxis, _PLAIN, low, high)
    if key.solids:
        key.solids.set_rasterized(True)
    return {"c": lifts, "norm": norm, "cmap": "viridis_r", "urls": [r["link"] for r in rules]}


def scatter(rules: Sequence[Rule]) -> str:
    """Support against confidence, with the highest lifts on top."""
    rules, svg = sorted(rules, key=lambda rule: rule["lift"]), io.StringIO()
    support, confidence = ([rule[name] for rule in rules] for name in ("support", "confidence"))
    with _drawing(svg) as (figure, axes):
        colours = _colours(figure, axes, rules, aspect=35)
        axes.scatter(support, confidence, s=32 if len(rules) < 300 else 14, lw=0, **colours)
        axes.set(xlabel="support", ylabel="confidence")
        axes.set_xscale("log" if max(support) > 10 * min(support) else "linear")
        _ticks(axes.xaxis, _PERCENT, min(support), max(support))
        axes.yaxis.set_major_formatter(_PERCENT)
    return _inline(svg)


def graph(rules: Sequence[Rule]) -> str:
    """A dot for each rule, between the items of its two sides. In columns, no labels overlap."""
    svg = io.StringIO()
    heights = _spread(len(rules))
    with _drawing(svg) as (figure, axes):
        for side, x, align in (("antecedent", -1, "right"), ("consequent", 1, "left")):
            ends: dict[tuple[str, str], list[float]] = {}
            for rule, height in zip(rules, heights, strict=True):
                for item in zip(rule[f"{side}_values"], rule[side], strict=True):
                    ends.setdefault(item, []).append(height)
            in_order = sorted(ends, key=lambda item: -sum(ends[item]) / len(ends[item]))
            for item, y in zip(in_order, _spread(len(ends)), strict=True):
                axes.text(x * 1.06, y, _short(item[1]), ha=align, va="center", size=8.5)
                for height in ends[item]:
                    start, end = ((x, y), (0, height))[::-x]
                    line = {"arrowstyle": "->" if x > 0 else "-", "color": _FAINT, "lw": 0.8}
                    axes.annotate("", end, start, arrowprops=line, zorder=1)
        most = max(rule["support"] for rule in rules)
        sizes = [40 + 140 * rule["support"] / most for rule in rules]
        colours = _colours(figure, axes, rules, location="bottom", aspect=35, pad=0.01)
        axes.scatter([0] * len(rules), heights, s=sizes, zorder=2, **colours)
        axes.set(xlim=(-1, 1), ylim=(0, 1))
        axes.set_axis_off()
    return _inline(svg)


def _spread(count: int) -> list[float]:
    return [1 - (n + 0.5) / count for n in range(count)]


def _short(label: str) -> str:
    label = "".join(sign if sign.isprintable() else " " for sign in label)
    half = LONGEST_LABEL // 2  # products of one range differ at either end
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
