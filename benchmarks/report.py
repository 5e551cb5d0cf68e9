"""The results as Markdown."""

import os
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from statistics import geometric_mean

from benchmarks.contenders import PEERS
from benchmarks.job import PEER_MEMORY, REPEAT_WITHIN, Outcome
from benchmarks.race import CAP_RATIO, FAR, LEAST_CAP, NEAR, Case

LIBRARIES = list(dict.fromkeys(peer.library for peer in PEERS.values()))
METHODS = ("auto", "sql")

_METHOD = f"""\
- A job starts with a table of order lines and ends with the rules of one consequent, committed in
  the same database. The miner stores them as ids and counts behind a view; `copy` is the further
  time to make a table of that view. A ratio is the fastest peer's time over the miner's.
- Each contender has a fresh process, and each repeat a fresh copy of the database and an open
  connection. Imports and a tiny warm-up job are not timed. The miner warms up with `vertical` and
  `sql`, which loads Numba's cached code.
- A time is the median of the repeats, which end once they have taken {REPEAT_WITHIN} s in all.
  Memory is the peak of the whole process after the first repeat, without any server's.
- A peer gets its items filtered and coded in SQL, through Arrow, with Python's garbage collector
  off. Its time is that of its faster algorithm. Only pyfim can be asked for one consequent; the
  others find every rule, and the rest are dropped. On PostgreSQL the rows go both ways by COPY.
- A peer is stopped at {CAP_RATIO} times the fastest peer (at least {LEAST_CAP:g} s) or
  {PEER_MEMORY / 1e9:.0f} GB. It is skipped later on the same family of data once it was stopped,
  or took over {NEAR} times as long as its library's other algorithm. It is skipped at the second
  threshold if it took over {FAR} times the fastest peer at the first. At ten million baskets,
  each library runs only the algorithm that was its faster at one million.
- All that finish must agree on the number of rules and the sum of their counts.
- † marks a threshold that nothing was tuned on."""


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A section with a table, less its empty columns. Nothing, if it has no figures."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    if len(columns) < 2:
        return ""
    lines = ["| " + " | ".join(row) + " |" for row in zip(*columns, strict=True)]
    lines.insert(1, "|---|" + "--:|" * (len(columns) - 1))
    return "\n".join([f"## {title}", "", *lines])


def ratio(case: Case, method: str) -> float | None:
    ours, peer = case.outcomes.get(method), case.fastest()
    return peer.seconds / ours.seconds if ours and ours.times and peer.times else None


def _figure(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:,.{places}f}"


def _seconds(outcome: Outcome) -> str:
    return _figure(outcome.seconds) if outcome.times else outcome.stopped


def _megabytes(outcome: Outcome) -> str:
    return _figure(outcome.peak_bytes / 1e6, 0) if outcome.times else ""


def _outcomes(case: Case) -> list[Outcome]:
    return [*map(case.fastest, LIBRARIES), *(case.outcomes.get(m, Outcome()) for m in METHODS)]


def _times(engine: str, cases: Sequence[Case]) -> str:
    header = ["workload", "rules", *LIBRARIES, *METHODS, "copy", *(f"{m} ratio" for m in METHODS)]
    rows = [
        [
            case.title,
            next((_figure(o.answer[0], 0) for o in case.outcomes.values() if o.times), ""),
            *map(_seconds, _outcomes(case)),
            _figure(case.outcomes.get("auto", Outcome()).copy_seconds),
            *(_figure(ratio(case, method)) for method in METHODS),
        ]
        for case in cases
    ]
    groups = {"geometric mean": cases, "geometric mean of †": [c for c in cases if c.held_out]}
    for label, group in groups.items():
        ratios = [[r for case in group if (r := ratio(case, method))] for method in METHODS]
        if any(ratios):
            means = [_figure(geometric_mean(each)) if each else "" for each in ratios]
            rows.append([f"**{label}**", *[""] * (len(header) - 1 - len(means)), *means])
    return table(f"Seconds on {engine}", header, rows)


def races(cases: Sequence[Case]) -> list[str]:
    sections = []
    for engine in dict.fromkeys(case.engine for case in cases):
        here = [case for case in cases if case.engine == engine]
        memory = [[case.title, *map(_megabytes, _outcomes(case))] for case in here]
        header = ["workload", *LIBRARIES, *METHODS]
        sections += [_times(engine, here), table(f"Peak MB on {engine}", header, memory)]
    extras = {"all-consequents": "All consequents", "within-2GB": "With --memory-limit 2GB"}
    for name, title in extras.items():
        rows = [
            [case.title, _figure(o.rules, 0) if o.times else "", _seconds(o), _megabytes(o)]
            for case in cases
            if (o := case.outcomes.get(name))
        ]
        sections.append(table(title, ["workload", "rules", "seconds", "peak MB"], rows))
    return sections


def calls(title: str, columns: dict[str, dict[str, float]]) -> str:
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    rows = [[f"`{n}`", *(_figure(column.get(n), 3) for column in columns.values())] for n in labels]
    return table(title, ["call", *columns], rows)


def method() -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in ("duckdb", "numba", *LIBRARIES))
    machine = f"{os.cpu_count()} cores ({platform.system()}, {platform.machine()})"
    return f"## Method\n\n{machine}, Python {platform.python_version()}, {versions}.\n\n{_METHOD}"
