"""The trials together: saved, looked up, and laid out as tables."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

from benchmarks.paper.experiments import SETM_CAP
from benchmarks.paper.trial import Level, Trial
from benchmarks.report import table

MEASURES = {"counting": "making and counting candidates", "whole": "the whole run"}
VARIED = {
    "support": "minimum support (%)",
    "baskets": "baskets",
    "items": "items",
    "size": "items in a basket",
}
type Case = dict[str, Trial]  # by method


class Results:
    def __init__(self, trials: Sequence[Trial]) -> None:
        self.trials = trials

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(list(map(asdict, self.trials))))

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = json.loads(path.read_text())
        return cls([Trial(**t | {"levels": [Level(**n) for n in t["levels"]]}) for t in saved])

    def of(self, experiment: str) -> dict[str, dict[float, Case]]:
        """By series, and then by what the experiment varies."""
        found: dict[str, dict[float, Case]] = {}
        for trial in self.trials:
            if trial.experiment == experiment:
                found.setdefault(trial.series, {}).setdefault(trial.x, {})[trial.method] = trial
        return found

    def cases(self, experiment: str) -> list[Case]:
        return [case for series in self.of(experiment).values() for case in series.values()]

    def tables(self) -> Iterator[str]:
        for experiment, varied in VARIED.items():
            cases = self.cases(experiment)
            for measure, title in MEASURES.items():
                header = ["data", varied, "itemsets", *cases[0]]
                rows = [_times(case, measure) for case in cases]
                yield table(f"Seconds for {title}, by {varied}", header, rows)
        for case in self.cases("passes"):
            header = ["method", "pass", "counted by", "candidates", "frequent", "C-bar", "ms"]
            rows = [
                [
                    method,
                    str(level.k),
                    level.method,
                    *(f"{n:,}" for n in (level.candidates, level.frequent, level.held)),
                    f"{1000 * level.in_python:.0f}",
                ]
                for method, trial in case.items()
                for level in trial.levels
            ]
            yield table(f"The passes of {title_of(case)}", header, rows)


def title_of(case: Case) -> str:
    return f"{case['Hybrid'].series} at {case['Hybrid'].x:g}%"


def _times(case: Case, measure: str) -> list[str]:
    any_one, times = case["Hybrid"], (getattr(trial, measure) for trial in case.values())
    return [
        any_one.series,
        f"{any_one.x:,}",
        f"{any_one.answer[0]:,}",
        *(f"{seconds:.3f}" if seconds else f"run over {SETM_CAP:g} s" for seconds in times),
    ]
