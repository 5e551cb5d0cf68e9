"""Each of the paper's claims beside what was measured, as the table of docs/paper.md."""

from collections.abc import Callable, Iterable
from statistics import geometric_mean

from benchmarks.paper.experiments import SETM_CAP
from benchmarks.paper.results import Case, Results, title_of

NEAR = 1.1  # times within this ratio count as level
LATE = 4  # the first late pass
type Finding = tuple[list[bool], str]  # whether each part of a claim holds, and the figures


def _span(ratios: Iterable[float]) -> str:
    ratios = list(ratios)
    return " to ".join(dict.fromkeys(f"{end(ratios):.1f}" for end in (min, max))) + "×"


def _ratios(cases: Iterable[Case], above: str, below: str, measure: str) -> list[float]:
    times = ((getattr(case[above], measure), getattr(case[below], measure)) for case in cases)
    return [slow / fast for slow, fast in times if slow and fast]


def _both(cases: list[Case], above: str, below: str) -> str:
    counting, whole = (_span(_ratios(cases, above, below, m)) for m in ("counting", "whole"))
    return f"{counting} (whole run {whole})"


def _ends(results: Results) -> tuple[list[Case], list[Case]]:
    """The cases of the highest support, and those of the lowest."""
    every = results.of("support").values()
    return [series[max(series)] for series in every], [series[min(series)] for series in every]


def _by_support(results: Results, above: str, below: str) -> str:
    spans = (f"{_both(end, above, below)} at {end[0][below].x:g}%" for end in _ends(results))
    return f"{above} takes {', and '.join(spans)}"


def ais_is_slower(results: Results) -> Finding:
    """Apriori beats AIS, by a factor of three on small problems and over ten on large ones"""
    small, large = (_ratios(end, "AIS", "Apriori", "counting") for end in _ends(results))
    parts = [min(small) >= 3, min(large) > NEAR, max(large) > 10]
    alone = _span(_ratios(_ends(results)[1], "AIS", "Apriori", "in_python"))
    return parts, f"{_by_support(results, 'AIS', 'Apriori')}; there, {alone} without join and prune"


def ais_wastes(results: Results) -> Finding:
    """AIS counts far too many candidates; after pass 3, nearly all of Apriori's are frequent"""
    parts, texts = [], []
    for case in results.cases("passes"):
        ais, apriori = (case[method].levels[LATE - 1 :] for method in ("AIS", "Apriori"))
        frequent = sum(level.frequent for level in apriori)
        wasteful, pruned = (frequent / sum(n.candidates for n in each) for each in (ais, apriori))
        parts += [wasteful < 0.1, pruned > 0.7]
        texts.append(f"{pruned:.0%} of Apriori's and {wasteful:.1%} of AIS's on {title_of(case)}")
    return parts, f"Frequent, of the candidates after pass 3: {'; '.join(texts)}"


def setm_is_slowest(results: Results) -> Finding:
    """SETM is the slowest"""
    cases = results.cases("support")
    finished = [case for case in cases if case["SETM"].whole]
    last = sum(case["SETM"] is max(case.values(), key=lambda t: t.counting) for case in finished)
    return [last > 0, last == len(finished)], (
        f"Slowest in {last} of the {len(finished)} cases that it finished, at "
        f"{_both(finished, 'SETM', 'Apriori')} of Apriori. "
        f"It was over {SETM_CAP:g} s, or skipped, in the other {len(cases) - len(finished)}"
    )


def tid_wins_late(results: Results) -> Finding:
    """AprioriTid wins the late passes"""
    parts, texts = [], []
    for case in results.cases("passes"):
        tree, tid = (
            sum(level.in_python for level in case[method].levels[LATE - 1 :])
            for method in ("Apriori", "AprioriTid")
        )
        parts.append(tree > NEAR * tid)
        texts.append(f"{tree / tid:.1f}× on {title_of(case)}")
    return parts, f"From pass {LATE} on, Apriori's counter takes {' and '.join(texts)}"


def tid_loses_overall(results: Results) -> Finding:
    """AprioriTid is level with Apriori on small problems, and half as fast on large ones"""
    small, large = (_ratios(end, "AprioriTid", "Apriori", "counting") for end in _ends(results))
    parts = [1 / 1.25 < geometric_mean(small) < 1.25, geometric_mean(large) > 1.5]
    return parts, _by_support(results, "AprioriTid", "Apriori")


def hybrid_is_best(results: Results) -> Finding:
    """The hybrid is the best overall"""
    cases, large = results.cases("support"), _ends(results)[1]
    rivals = ("Apriori", "AprioriTid")
    means = [geometric_mean(_ratios(cases, "Hybrid", rival, "counting")) for rival in rivals]
    texts = [
        f"{mean:.2f}× of {rival} ({_span(_ratios(large, 'Hybrid', rival, 'counting'))})"
        for mean, rival in zip(means, rivals, strict=True)
    ]
    return [mean < 1 for mean in means], (
        f"As a geometric mean (and at {large[0]['Hybrid'].x:g}%), it takes {' and '.join(texts)}"
    )


def _growth(results: Results, experiment: str, first: int = 0) -> tuple[float, list[float], str]:
    """From one point to the last: the growth of what is varied, and that of the hybrid's time."""
    every = results.of(experiment).values()
    ends = [(sorted(series)[min(first, len(series) - 2)], max(series), series) for series in every]
    pairs = [{"to": s[high]["Hybrid"], "from": s[low]["Hybrid"]} for low, high, s in ends]
    low, high, _ = ends[0]
    text = f"From {low:,} to {high:,}, the hybrid takes {_both(pairs, 'to', 'from')}"
    return high / low, _ratios(pairs, "to", "from", "whole"), text


def linear_in_baskets(results: Results) -> Finding:
    """Time is linear in the number of baskets"""
    more, longer, text = _growth(results, "baskets", first=1)  # past the fixed costs
    return [ratio < 1.25 * more for ratio in longer], text


def falls_with_items(results: Results) -> Finding:
    """Time falls a little as the number of items grows"""
    _, longer, text = _growth(results, "items")
    return [ratio < 1 for ratio in longer], text


def gradual_in_size(results: Results) -> Finding:
    """For a fixed number of lines, time rises only gradually with the size of a basket"""
    more, longer, text = _growth(results, "size")
    return [ratio < more / 2 for ratio in longer], text


CLAIMS: list[Callable[[Results], Finding]] = [
    ais_is_slower,
    ais_wastes,
    setm_is_slowest,
    tid_wins_late,
    tid_loses_overall,
    hybrid_is_best,
    linear_in_baskets,
    falls_with_items,
    gradual_in_size,
]
HEADER = "| the paper's claim | holds | measured |\n|---|---|---|\n"


def claims(results: Results) -> str:
    """A claim is its function's docstring."""
    rows = []
    for claim in CLAIMS:
        parts, measured = claim(results)
        verdict = "yes" if all(parts) else "in part" if any(parts) else "no"
        rows.append(f"| {claim.__doc__} | {verdict} | {measured} |\n")
    return HEADER + "".join(rows)
