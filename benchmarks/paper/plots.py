"""The figures of docs/paper.md."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, NullLocator

from benchmarks.paper.experiments import SETM_CAP
from benchmarks.paper.results import MEASURES, VARIED, Results, title_of
from benchmarks.paper.trial import Level

NOTHING = float("nan")
STYLES = {  # colours that differ without red and green, and a marker for each
    "SETM": {"color": "#CC79A7", "marker": "v"},
    "AIS": {"color": "#D55E00", "marker": "^"},
    "Apriori": {"color": "#0072B2", "marker": "o"},
    "AprioriTid": {"color": "#E69F00", "marker": "s"},
    "Hybrid": {"color": "#009E73", "marker": "D"},
    "auto": {"color": "0.35", "marker": ".", "linestyle": ":"},
}
SERIES = ({"color": "#56B4E9"}, {"color": "#0072B2"}, {"color": "#1B1B4B"})


def draw(results: Results, folder: Path) -> None:
    figures = {measure: _support(results, measure) for measure in MEASURES}
    for name, figure in (figures | {"passes": _passes(results), "scale": _scale(results)}).items():
        figure.savefig(folder / f"paper-{name}.png", dpi=100)


def _panels(title: str, rows: int, columns: int, **shared: bool) -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(11, 0.8 + 3.1 * rows), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    panels = figure.subplots(rows, columns, squeeze=False, **shared).flatten()
    for axes in panels:
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _logarithmic(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def _support(results: Results, measure: str) -> Figure:
    every = results.of("support")
    columns = min(len(every), 3)
    title = f"Seconds for {MEASURES[measure]}"
    figure, panels = _panels(title, len(every) // columns, columns, sharex=True, sharey=True)
    for axes, (shape, series) in zip(panels, every.items(), strict=True):
        for method, style in STYLES.items():
            times = [getattr(case[method], measure) or NOTHING for case in series.values()]
            axes.plot(list(series), times, label=method, markersize=4, **style)
        axes.set(title=shape, xscale="log", xlim=(max(series) * 1.08, min(series) / 1.08))
        axes.set_xticks(list(series), [f"{support:g}" for support in series])
        axes.xaxis.set_minor_locator(NullLocator())
        _logarithmic(axes)
    figure.supxlabel(
        f"{VARIED['support']}; SETM's line ends where a run took over {SETM_CAP:g} s", fontsize=10
    )
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def _by_pass(axes: Axes, levels: list[Level], column: str, scale: int = 1, **style: object) -> None:
    values = [scale * getattr(level, column) or NOTHING for level in levels[1:]]
    axes.plot([level.k for level in levels[1:]], values, markersize=4, **style)


def _passes(results: Results) -> Figure:
    cases = results.cases("passes")
    figure, panels = _panels("Pass by pass", len(cases), 3)
    for n, case in enumerate(cases):
        sizes, held, times = row = panels[3 * n : 3 * n + 3]
        ais, apriori = case["AIS"].levels, case["Apriori"].levels
        _by_pass(sizes, ais, "candidates", label="candidates: AIS, SETM", **STYLES["AIS"])
        _by_pass(sizes, apriori, "candidates", label="candidates: Apriori", **STYLES["Apriori"])
        _by_pass(sizes, apriori, "frequent", label="frequent", color="black", linestyle="--")
        _by_pass(held, ais, "held", label="SETM", **STYLES["SETM"])
        _by_pass(held, apriori, "held", label="AprioriTid", **STYLES["AprioriTid"])
        for method in ("Apriori", "AprioriTid", "Hybrid"):
            _by_pass(times, case[method].levels, "in_python", 1000, label=method, **STYLES[method])
        names = "itemsets", "candidates in baskets", "milliseconds in the counter"
        for axes, name in zip(row, names, strict=True):
            axes.set(title=title_of(case), ylabel=name, xlabel="pass", yscale="log")
            axes.set_xticks(range(2, len(ais) + 1))
            axes.yaxis.set_major_formatter(EngFormatter(sep=""))
            axes.legend(frameon=False, fontsize=8, loc="best" if axes is times else "lower left")
        _logarithmic(times)
    return figure


def _scale(results: Results) -> Figure:
    figure, panels = _panels("Scale-up of the hybrid", 2, 3)
    experiments = [(m, experiment) for m in MEASURES for experiment in ("baskets", "items", "size")]
    for axes, (measure, experiment) in zip(panels, experiments, strict=True):
        for (name, series), style in zip(results.of(experiment).items(), SERIES, strict=False):
            times = [getattr(case["Hybrid"], measure) for case in series.values()]
            axes.plot(list(series), times, "o-", label=name, markersize=4, **style)
        axes.set(xlabel=VARIED[experiment], xlim=0, ylim=(0, 1.1 * axes.get_ylim()[1]))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.legend(frameon=False, fontsize=8)
        if experiment == "baskets":
            axes.set_ylabel(f"seconds for\n{MEASURES[measure]}")
    return figure
