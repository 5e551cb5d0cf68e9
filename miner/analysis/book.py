"""A run's result in memory, as arrays."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pyarrow as pa

from miner.analysis.recount import Integers, Name
from miner.analysis.stored import Segment, segments_of
from miner.store.views import Views


@dataclass(frozen=True)
class Counts:
    """For some rules: the baskets that hold both sides, the left, the right, and all of them."""

    x: Integers
    a: Integers
    c: Integers
    n: Integers

    def __getitem__(self, rules: Integers) -> Counts:
        return Counts(self.x[rules], self.a[rules], self.c[rules], self.n[rules])

    @property
    def support(self) -> Integers:
        return _ratio(self.x, self.n)

    @property
    def confidence(self) -> Integers:
        return _ratio(self.x, self.a)

    @property
    def lift(self) -> Integers:
        return _ratio(self.x * self.n, self.a * self.c)

    def columns(self, prefix: str = "", unknown: Integers | None = None) -> dict[str, pa.Array]:
        """0/0 is NULL, and so is all of a rule whose counts are unknown."""
        values = {"support_count": self.x, "support": self.support}
        values |= {"confidence": self.confidence, "lift": self.lift}
        return {
            prefix + name: pa.array(
                column, mask=np.isnan(column) | (unknown is not None and unknown)
            )
            for name, column in values.items()
        }


def _ratio(above: Integers, below: Integers) -> Integers:
    ratios = np.full(len(above), np.nan)
    np.divide(above, below, out=ratios, where=below != 0)
    return ratios


def at_least(above: Integers, below: Integers, least: Fraction) -> Integers:
    """Whether each ratio meets a threshold, in integers of any size."""
    largest = max(int(above.max(initial=1)), int(below.max(initial=1)))
    if largest * max(least.as_integer_ratio()) >= 2**63:
        above, below = above.astype(object), below.astype(object)
    return np.asarray(above * least.denominator >= below * least.numerator, bool)


def spelt(members: Integers, shown: pa.Array) -> pa.Array:
    """Each row of places from 1, as a list of what is shown at those places."""
    starts = np.append(0, np.cumsum(np.count_nonzero(members, axis=1))).astype(np.int32)
    return pa.ListArray.from_arrays(starts, shown.take(members[members > 0] - 1))


class Book:
    """Items are known by their place from 1, and itemsets by their row of `members`."""

    def __init__(self, views: Views, segment: Segment | None = None) -> None:
        """The whole run, or one segment of it."""
        engine, run = views.engine, views.contents
        self.segments = [segment] if segment else segments_of(views)
        items = engine.arrow(views.sql("analysis/items", segment=segment))
        segments, texts = items["segment"].to_pylist(), items["spelt"].to_pylist()
        self.names: list[Name] = list(zip(segments, texts, strict=True))
        self.item_counts: Integers = np.array(items["support_count"].to_pylist(), np.int64)
        self.values, self.labels = _column(items, "item"), _column(items, "label")
        self.shown = self.labels if "labels" in run.tables else self.values

        select = views.sql("analysis/itemsets", segment=segment)
        ids, counts, *columns = engine.integers(select, run.longest + 2)
        order = np.argsort(ids)
        self.counts = counts[order].astype(np.int64)
        item_ids = np.array([0, *items["item_id"].to_pylist()])
        self.members = _places(item_ids)[np.stack(columns, axis=1)[order]]

        self.rule_ids, *rules = engine.integers(views.sql("analysis/rules", segment=segment), 4)
        self.whole, self.left, self.right = map(_places(ids[order]).take, rules)

        place = {each.name: n for n, each in enumerate(self.segments)}
        of_item = np.array([0, *map(place.__getitem__, segments)])
        self.segment = of_item[self.members[self.whole, 0]]
        """Each rule's place in `segments`."""
        self.mined = self.counted(self.counts, [each.baskets for each in self.segments])

    def counted(self, counts: Integers, baskets: list[int]) -> Counts:
        """The rules' counts, from those of the itemsets and of the segments."""
        sizes = np.array(baskets, np.int64)[self.segment]
        return Counts(counts[self.whole], counts[self.left], counts[self.right], sizes)

    def best_first(self) -> Integers:
        """The rules in the order of `miner rules`."""
        mined = self.mined
        return np.lexsort((self.rule_ids, -mined.x, -mined.lift, -mined.confidence))

    def described(self, rules: Integers) -> dict[str, pa.Array]:
        """The columns that say which rules these are, as in `<name>_rules`."""
        segments = pa.array([each.name for each in self.segments], pa.string())
        return {
            "rule_id": pa.array(self.rule_ids[rules]),
            "segment": segments.take(self.segment[rules]),
            "antecedent": spelt(self.members[self.left[rules]], self.shown),
            "consequent": spelt(self.members[self.right[rules]], self.shown),
        }


def _column(items: pa.Table, name: str) -> pa.Array:
    column = items[name].combine_chunks()
    return column.cast(pa.string()) if column.type == pa.null() else column


def _places(ids: Integers) -> Integers:
    """Looks up where an id is among these."""
    places = np.zeros(ids.max(initial=0) + 1, np.int32)
    places[ids] = np.arange(len(ids))
    return places
