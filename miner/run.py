"""A stored run, as Python sees it."""

from fractions import Fraction
from typing import Any

from miner.engines import Database
from miner.errors import InputError
from miner.listings.filters import LOWEST_FIRST, ItemsetFilter, RelatedFilter, RuleFilter
from miner.listings.listing import Listing
from miner.listings.stored import ViewListing, reading
from miner.settings.values import comparable, text
from miner.store.catalogue import Record
from miner.store.journal import Journal
from miner.store.views import View, Views, views_of

_FILLED_BY = {"p_value": "--alpha"} | dict.fromkeys(
    ("antecedent_value", "consequent_value", "excess_value"), "--value"
)


class Run:
    """A handle that holds no connection and no lock. The listings take their flags as keywords."""

    def __init__(self, database: Database, record: Record) -> None:
        self.database = database
        self.record = record
        self.name = record.name
        self.baskets = record.contents.baskets
        self.min_count = record.contents.min_count
        self.notes = record.contents.notes

    def __repr__(self) -> str:
        contents = self.record.contents
        return (
            f"<Run {self.name!r}: {self.baskets:,} baskets, {contents.itemsets:,} itemsets, "
            f"{contents.rules:,} rules>"
        )

    @property
    def views(self) -> list[str]:
        """The names of the views to query."""
        return [view.named(self.name) for view in views_of(self.record)]

    def _view(self, view: View, order: str) -> Listing:
        with reading(self.database, self.record) as engine:
            name = engine.qualified(view.named(self.name))
        return Listing(self.database, f"select * from {name} order by {order}")

    def passes(self) -> Listing:
        return self._view(View("passes"), "k")

    def candidates(self, k: int) -> Listing:
        """C(k), with each candidate's count."""
        return self._pass("c", k)

    def pruned(self, k: int) -> Listing:
        """What the prune step removed in pass k."""
        return self._pass("pruned", k)

    def frequent(self, k: int) -> Listing:
        """L(k)."""
        return self._pass("l", k)

    def _pass(self, suffix: str, k: int) -> Listing:
        if suffix == "c" and "lines" not in self.record.contents.tables:
            raise InputError(
                f"The run {self.name!r} was mined with --keep results, so its candidates are gone. "
                "Mine it again with --keep passes."
            )
        if View(suffix, k) not in views_of(self.record):
            raise InputError(
                f"The run {self.name!r} has no view {View(suffix, k).named(self.name)}."
            )
        items = ", ".join(f"item{n}" for n in range(1, k + 1))
        return self._view(View(suffix, k), f"segment is null, segment, {items}")

    def itemsets(self, **filters: Any) -> Listing:
        """`containing`, `size`, `closed`, `maximal`, `segment`, `sort`, `limit`, …"""
        return ViewListing(self.database, self.record, "itemsets", wanted=ItemsetFilter.of(filters))

    def rules(self, **filters: Any) -> Listing:
        """`containing`, `antecedent`, `consequent`, `min_lift`, `sort`, `limit`, …"""
        wanted = RuleFilter.of(filters)
        filled = self.record.contents.rule_columns
        if wanted.sort in _FILLED_BY and self.record.contents.rules:
            column = "p_value" if wanted.sort == "p_value" else "antecedent_value"
            if column not in filled:
                raise InputError(f"To sort by {wanted.sort}, mine with {_FILLED_BY[wanted.sort]}.")
        return ViewListing(
            self.database,
            self.record,
            "rules",
            wanted=wanted,
            lowest_first=wanted.sort in LOWEST_FIRST,
            confidence=comparable(wanted.min_confidence or Fraction(0)),
        )

    def related(self, item: object = None, **filters: Any) -> Listing:
        """The items most often bought with one item, or with each: `top`, `segment`, `limit`."""
        wanted, spelt = RelatedFilter.of(filters), None if item is None else text(item)
        return ViewListing(self.database, self.record, "related", wanted=wanted, item=spelt)

    def known_items(self) -> set[str]:
        """Every item and label, as text."""
        with reading(self.database, self.record) as engine:
            rows = engine.rows(Views(engine, self.record).sql("listings/known_items"))
        return {name for row in rows for name in row}

    def sql(self) -> str:
        """Each step's SQL, as it ran."""
        with reading(self.database, self.record) as engine:
            return "\n".join(map(str, Journal(engine, self.record).steps()))
