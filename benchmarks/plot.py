"""One picture of the results: how the miner compares with the fastest peer on each case."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from benchmarks.race import Case
from benchmarks.report import METHODS, ratio


def draw(cases: Sequence[Case], path: Path) -> None:
    shown = [case for case in cases if any(ratio(case, method) for method in METHODS)]
    if not shown:
        path.unlink(missing_ok=True)
        return
    figure = Figure(figsize=(8, 1.5 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    for method, marker in zip(METHODS, "oD", strict=True):
        ratios = [ratio(case, method) or float("nan") for case in shown]
        axes.plot(ratios, range(len(shown)), marker, label=method)
    labels = [case.title + f", {case.engine}" * (case.engine != "duckdb") for case in shown]
    axes.set_yticks(range(len(shown)), labels)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("The fastest peer's time over SQL Miner's (above 1×, SQL Miner is faster)")
    axes.set_title("From order lines to rules" + " († held out)" * any(c.held_out for c in shown))
    axes.grid(color="0.9")
    figure.legend(loc="outside right upper", title="method")
    figure.savefig(path, dpi=130)
