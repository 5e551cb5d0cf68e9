"""Finds thresholds that give a useful number of rules, by trying them on a sample of baskets."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import ceil
from secrets import token_hex
from typing import Any

from miner.engines import Table
from miner.errors import LimitError
from miner.mining import job
from miner.settings import Settings
from miner.settings.values import number
from miner.sources import identify
from miner.store.workspace import Workspace
from miner.templates import render

_CONFIDENCES = ("0.5", "0.7", "0.9", "0.3", "0.2", "0.1")  # in the order of preference
_FEWEST_RULES, _MOST_RULES = 30, 1000  # what someone can make use of
_FAR_TOO_MANY = 50_000
_TRIAL_BASKETS, _TRIAL_PAIRS = 100_000, 2_000_000
_PAIRS_IN_ONE_GO = 20_000_000

type Options = dict[str, Any]


@dataclass(frozen=True)
class Level:
    """What a support level would cost."""

    support: str
    min_count: int
    frequent_items: int
    pairs_to_count: int  # the work of pass 2

    @property
    def candidate_pairs(self) -> int:
        return self.frequent_items * (self.frequent_items - 1) // 2


class Trials:
    def __init__(
        self, work: Workspace, sizes: Mapping[str | None, int], ladder: list[Level]
    ) -> None:
        """`work` has the tables of a profile, and `sizes` the baskets of each segment."""
        self.work, self.sizes = work, sizes
        baskets = sum(sizes.values())
        self.step = ceil(baskets / _TRIAL_BASKETS)
        floor = min(max(baskets // 100, 2), 10)  # fewer baskets than this show only chance
        levels = [level for level in ladder if level.min_count >= floor] or ladder
        self.levels = [level for level in levels if level.frequent_items > 3] or levels[-1:]
        self.base = {"min_count": floor} if work.contents.segmented else {}

    def by_mining(self, items: int, empty: int) -> tuple[int | None, Options]:
        """Mines the sample at falling levels, until there are enough rules or far too many."""
        work, by = self.work, "segment" if self.work.contents.segmented else None
        engine = work.engine
        engine.create(Table("sample"), work.sql("profile/sample", step=self.step, empty=empty))

        def rules_at(level: Level, options: Options) -> tuple[int, ...]:
            pairs = level.pairs_to_count if by else level.candidate_pairs
            room = items + min(pairs, level.pairs_to_count, _TRIAL_PAIRS)  # for two passes
            given = {"basket": "basket", "item": "item", "by": by, "method": "sql", **options}
            given |= {"max_candidates": room + _FAR_TOO_MANY, "max_rules": _FAR_TOO_MANY}
            settings = Settings.of(given | {"min_confidence": min(_CONFIDENCES)})
            name, floors = f"trial_{token_hex(4)}", map(number, _CONFIDENCES)
            job.start(engine, "sample", identify("sample", settings), name, settings, work.emit)
            return engine.rows(
                render("profile/rules", db=engine.dialect, name=name, floors=floors)
            )[0]

        tried: list[tuple[int, Options]] = []
        for length in ({}, {"max_len": 3}, {"max_len": 2}):
            try:
                for trial in self._falling(self.levels, length, rules_at):
                    tried.append(trial)  # so that those before a limit are kept
                break
            except LimitError:
                if any(_distance(rules) == 1 for rules, _ in tried):
                    break
        return self._best(tried)

    def by_pairs(self) -> tuple[int | None, Options]:
        """Counts the rules of two items at every level, in one statement that stores nothing."""
        levels = [x for x in self.levels if x.pairs_to_count <= _PAIRS_IN_ONE_GO * self.step]
        if not levels:
            return self._best([])
        (counts,) = self.work.rows(
            "profile/pairs",
            step=self.step,
            supports=[number(level.support) for level in levels],
            floors=list(map(number, _CONFIDENCES)),
            min_count=self.base.get("min_count", 1),
            rarest=self.base.get("min_count", levels[-1].min_count),
            sizes=[("" if name is None else f"={name}", n) for name, n in self.sizes.items()],
        )

        def rules_at(level: Level, _: Options) -> tuple[int, ...]:
            return counts[levels.index(level) * len(_CONFIDENCES) :][: len(_CONFIDENCES)]

        return self._best(list(self._falling(levels, {"max_len": 2}, rules_at)))

    def _falling(
        self,
        levels: list[Level],
        length: Options,
        rules_at: Callable[[Level, Options], tuple[int, ...]],
    ) -> Iterator[tuple[int, Options]]:
        """The rules at each confidence, level by level until the preferred one has enough."""
        for level in levels:
            options = {"min_support": level.support, **self.base, **length}
            counts = rules_at(level, options)
            for confidence, rules in zip(_CONFIDENCES, counts, strict=True):
                yield rules, options | {"min_confidence": confidence}
            if counts[0] >= _FEWEST_RULES:
                return

    def _best(self, tried: list[tuple[int, Options]]) -> tuple[int | None, Options]:
        return min(
            tried,
            key=lambda trial: (_distance(trial[0]), _CONFIDENCES.index(trial[1]["min_confidence"])),
            default=(None, {"min_support": self.levels[0].support, **self.base, "max_len": 2}),
        )


def _distance(rules: int) -> float:
    """By what factor a number of rules misses the useful range."""
    return max(1, rules / _MOST_RULES, _FEWEST_RULES / rules) if rules else float("inf")
