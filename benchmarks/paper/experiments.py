"""Which methods run on what, and for how long."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import miner
from benchmarks.paper.data import Data
from benchmarks.paper.trial import METHODS, Trial

SCALED = ("Hybrid", "auto")  # the paper scaled the first, and the second checks its answers
BY_PASS = ("AIS", "Apriori", "AprioriTid", "Hybrid")
SETM_CAP = 8.0  # seconds
CAP = 300.0  # for the others


@dataclass(frozen=True)
class Plan:
    baskets: int = 100_000
    shapes: Sequence[tuple[int, int]] = ((5, 2), (10, 2), (10, 4), (20, 2), (20, 4), (20, 6))
    supports: Sequence[float] = (2, 1.5, 1, 0.75, 0.5, 0.33, 0.25)  # per cent, falling
    by_pass: Sequence[tuple[int, int, float]] = ((10, 4, 0.75), (20, 6, 0.25))
    scaled_shapes: Sequence[tuple[int, int]] = ((5, 2), (10, 4), (20, 6))
    scaled_support: float = 0.75
    basket_counts: Sequence[int] = (100_000, 1_000_000, 2_500_000, 5_000_000, 10_000_000)
    item_counts: Sequence[int] = (1000, 2500, 5000, 7500, 10_000)
    basket_sizes: Sequence[int] = (5, 10, 20, 30, 40, 50)
    min_counts: Sequence[int] = (500, 750, 1000)  # for those, with ten lines for each of `baskets`
    repeats: int = 3
    repeat_within: float = 0.7  # seconds: a trial is not repeated once it has taken so long in all


FULL = Plan()
QUICK = Plan(
    baskets=2000,
    shapes=((10, 4),),
    supports=(2, 0.75),
    by_pass=((10, 4, 0.75),),
    scaled_shapes=((5, 2),),
    basket_counts=(2000, 20_000),
    item_counts=(1000, 2000),
    basket_sizes=(5, 20),
    min_counts=(30,),
    repeats=1,
)


class Bench:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def trials(self) -> Iterator[Trial]:
        for options in METHODS.values():  # loads the compiled counters
            miner.mine(2 * [list(range(6))], no_rules=True, **options)
        # A file is read in another way than a list.
        self._timed(Trial("warm-up", "", 0, "Apriori"), self._data(5, 2), min_support="2%")
        for experiment in (self._support, self._passes, self._baskets, self._items, self._size):
            yield from experiment()

    def _data(self, basket_size: int, pattern_size: int) -> Data:
        return Data(basket_size, pattern_size, self.plan.baskets)

    def _timed(self, trial: Trial, data: Data, patience: int = 1, **options: Any) -> Trial:
        file, start = data.file(self.folder), time.perf_counter()
        for _ in range(self.plan.repeats):
            trial.run(file, SETM_CAP if trial.method == "SETM" else CAP, **options)
            if time.perf_counter() - start > patience * self.plan.repeat_within:
                break
        said = f"{trial.whole:.2f} s" if trial.whole else "stopped"
        print(*trial.case, f"{trial.method}: {said}", sep=", ", file=sys.stderr)
        return trial

    def _support(self) -> Iterator[Trial]:
        for shape in self.plan.shapes:
            data, stopped = self._data(*shape), set()
            for support in self.plan.supports:
                for method in METHODS:
                    trial = Trial("support", data.shape, support, method)
                    if method not in stopped:  # a lower support could only take longer
                        self._timed(trial, data, min_support=f"{support}%")
                    if not trial.whole:
                        stopped.add(method)
                    yield trial

    def _passes(self) -> Iterator[Trial]:
        for basket_size, pattern_size, support in self.plan.by_pass:
            data = self._data(basket_size, pattern_size)
            for method in BY_PASS:
                trial = Trial("passes", data.shape, support, method)
                yield self._timed(trial, data, patience=5, min_support=f"{support}%")

    def _scaled(
        self, experiment: str, series: str, x: int, data: Data, **options: Any
    ) -> Iterator[Trial]:
        for method in SCALED:
            yield self._timed(Trial(experiment, series, x, method), data, **options)

    def _baskets(self) -> Iterator[Trial]:
        support = f"{self.plan.scaled_support}%"
        for shape in self.plan.scaled_shapes:
            data = Data(*shape, max(self.plan.basket_counts))
            for n in self.plan.basket_counts:
                first = f"basket <= {n}"
                yield from self._scaled(
                    "baskets", data.shape, n, data, min_support=support, where=first
                )

    def _items(self) -> Iterator[Trial]:
        support = f"{self.plan.scaled_support}%"
        for shape in self.plan.scaled_shapes:
            for n in self.plan.item_counts:
                data = replace(self._data(*shape), items=n)
                yield from self._scaled("items", data.shape, n, data, min_support=support)

    def _size(self) -> Iterator[Trial]:
        for count in self.plan.min_counts:
            for size in self.plan.basket_sizes:
                data = Data(size, 4, 10 * self.plan.baskets // size)
                yield from self._scaled("size", f"count {count}", size, data, min_count=count)


def disagreements(trials: Iterable[Trial]) -> list[str]:
    """The cases in which the methods that finished did not find the same itemsets and counts."""
    answers = defaultdict(dict)
    for trial in trials:
        if trial.whole:
            answers[trial.case][trial.method] = tuple(trial.answer)
    return [
        f"{case}: the answers differ: {found}"
        for case, found in answers.items()
        if len(set(found.values())) > 1
    ]
