"""The public views: which there are, and the SELECT behind each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from miner.store.catalogue import Record
from miner.store.tables import Tables


@dataclass(frozen=True)
class Family:
    """`<name>_<suffix>`, or `<name>_<suffix><k>`, from `sql/views/<template>.sql`."""

    template: str
    first_k: int | None = None
    has_items: bool = False  # in their own type
    has_baskets: bool = False  # which are for the owner's eyes only


FAMILIES = {
    "items": Family("items", has_items=True),
    "baskets": Family("baskets", has_items=True, has_baskets=True),
    "segments": Family("segments"),
    "passes": Family("passes"),
    "itemsets": Family("itemsets"),
    "itemset_items": Family("itemset_items", has_items=True),
    "closed_itemsets": Family("closed_itemsets"),
    "maximal_itemsets": Family("maximal_itemsets"),
    "rules": Family("rules"),
    "rule_items": Family("rule_items", has_items=True),
    "non_redundant_rules": Family("non_redundant_rules"),
    "related": Family("related", has_items=True),
    "c": Family("candidates", 1, has_items=True),
    "pruned": Family("pruned", 2, has_items=True),
    "l": Family("frequent", 1, has_items=True),
    "r": Family("work", 1, has_items=True, has_baskets=True),
    "partial_c": Family("candidates", 1, has_items=True),
    "partial_l": Family("frequent", 1, has_items=True),
}
PASSES_ALWAYS_SHOWN = 3  # so that an empty result has each kind of view


@dataclass(frozen=True, order=True)
class View:
    suffix: str
    k: int = 0

    @property
    def family(self) -> Family:
        return FAMILIES[self.suffix]

    @property
    def partial(self) -> bool:
        return self.suffix.startswith("partial_")

    def named(self, run: str) -> str:
        return f"{run}_{self.suffix}{self.k or ''}"


def view_of(run: str, name: str) -> View | None:
    """The view that a run so called has, or might one day have, under a name.

    >>> view_of("shop", "shop_partial_c12"), view_of("shop", "shop_orders")
    (View(suffix='partial_c', k=12), None)
    """
    match = re.fullmatch(re.escape(run) + r"_([a-z_]+)([1-9]\d*)?", name)
    if match and match[1] in FAMILIES and bool(match[2]) == bool(FAMILIES[match[1]].first_k):
        return View(match[1], int(match[2] or 0))
    return None


def views_up_to(k: int, suffixes: Iterable[str] = FAMILIES) -> list[View]:
    firsts = ((suffix, FAMILIES[suffix].first_k) for suffix in suffixes)
    return [View(s, n) for s, first in firsts for n in (range(first, k + 1) if first else [0])]


def views_of(record: Record) -> list[View]:
    """The views that show a complete run, or the finished passes of a stopped one."""
    passes = len(record.contents.passes)
    if record.status != "complete":
        return views_up_to(passes, ["partial_c", "partial_l"])
    views = views_up_to(max(passes, PASSES_ALWAYS_SHOWN))
    work_kept = "r1" in record.contents.tables
    return [view for view in views if not view.partial and (view.suffix != "r" or work_kept)]


class Views(Tables):
    """A pass that the run does not hold reads as a table with no rows."""

    def table(self, part: str, k: int | str = "") -> str:
        if isinstance(k, int) and f"{part}{k}" not in self.contents.tables:
            return self.subquery("views/parts/no_itemsets", k=k)
        return super().table(part, k)

    def select(self, view: View, *, ids: bool = False) -> str:
        """With `ids`, an itemset's id stands in for the text of its items."""
        select = self.sql(f"views/{view.family.template}", k=view.k, ids=ids)
        if view.partial and self.record.status == "complete":
            return f"select * from (\n{select}\n) as finished where 1 = 0"
        return select
