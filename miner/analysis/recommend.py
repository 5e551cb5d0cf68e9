"""Ranks the items that a run's rules suggest for one basket."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from miner.analysis.book import Book
from miner.analysis.findings import Findings
from miner.analysis.options import Advice
from miner.analysis.recount import Integers, Name
from miner.analysis.stored import one_segment
from miner.engines import Database
from miner.errors import suggest
from miner.store.views import Views


class Recommender:
    """Reads the rules once, so that a basket costs no trip to the database."""

    def __init__(self, database: Database, run: Views) -> None:
        self._database, self._run = database, run.record.name
        self._book = book = Book(run)
        self._longest_consequent = run.contents.longest_consequent
        self._place = {name: n for n, name in enumerate(book.names, 1)}
        self._values: dict[str, set[str]] = defaultdict(set)  # by value or label
        for (_, value), label in zip(book.names, book.labels.to_pylist(), strict=True):
            self._values[value].add(value)
            self._values[label].add(value)
        self._ancestors: dict[str, set[str]] = defaultdict(set)
        if "ancestors" in run.contents.tables:
            for value, ancestor in run.engine.rows(run.sql("analysis/ancestors")):
                self._ancestors[value].add(ancestor)

    def recommend(self, wanted: Advice) -> Findings:
        book = self._book
        segment = one_segment(self._run, book.segments, wanted.segment).name
        held = np.zeros(len(book.names) + 1, bool)
        held[[0, *(self._place.get(name, 0) for name in self._basket(wanted, segment))]] = True

        rules, items = self._best(held)
        rules, items = rules[: wanted.top], items[: wanted.top] - 1

        def columns(rows: Integers) -> dict[str, pa.Array]:
            rule = book.described(rules[rows])
            measures = book.mined[rules[rows]].columns()
            return {
                "segment": rule["segment"],
                "rank": pa.array(rows + 1),
                "item": book.values.take(items[rows]),
                "label": book.labels.take(items[rows]),
                **{n: measures[n] for n in ("confidence", "lift", "support", "support_count")},
                **{n: rule[n] for n in ("antecedent", "consequent", "rule_id")},
            }

        notes = [
            f"The run has no item {item!r}.{suggest(item, self._values)}"
            for item in wanted.items
            if item not in self._values and item not in self._ancestors
        ]
        return Findings(self._database, np.arange(len(rules)), columns, notes=notes)

    def _best(self, held: Integers) -> tuple[Integers, Integers]:
        """The best rule for each item that is not held, and those items; best first."""
        book = self._book
        inside = np.asarray(held[book.members].all(axis=1))
        rules = np.flatnonzero(inside[book.left] & ~inside[book.right])
        right = book.members[book.right[rules], : self._longest_consequent]
        offers, places = np.nonzero(~held[right])
        rules, items = rules[offers], right[offers, places]

        confidence, most = book.mined[rules].confidence, np.zeros(len(held))
        np.maximum.at(most, items, confidence)
        rules, items = (each[confidence == most[items]] for each in (rules, items))

        # The order of sql/analysis/offers.sql. A lift says most about an item that is alone.
        counts, size = book.mined[rules], np.count_nonzero(book.members[book.right[rules]], axis=1)
        keys = -counts.confidence, size, -counts.lift, -counts.x, book.left[rules]
        order = np.lexsort((*keys, book.right[rules], items)[::-1])
        best = order[np.sort(np.unique(items[order], return_index=True)[1])]
        return rules[best], items[best]

    def _basket(self, wanted: Advice, segment: str | None) -> list[Name]:
        values = {value for item in wanted.items for value in self._values.get(item, [item])}
        values = values.union(*(self._ancestors.get(value, ()) for value in values))
        return [(segment, value) for value in values]
