"""A stored run, as Python sees it."""

from __future__ import annotations  # or inspect.signature() fails on the types imported late

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from miner.analysis.options import Advice, Check, Comparison, Question
from miner.analysis.stored import segments_of
from miner.engines import Database
from miner.errors import InputError
from miner.listings.filters import LOWEST_FIRST, ItemsetFilter, RelatedFilter, RuleFilter
from miner.listings.listing import Listing
from miner.listings.stored import ViewListing, reading
from miner.settings.options import flag, parsed
from miner.settings.values import comparable, text
from miner.store.catalogue import RUN_COLUMNS, Record
from miner.store.journal import Journal
from miner.store.views import View, Views, views_of

if TYPE_CHECKING:  # each is imported when it is used, since NumPy and Arrow are slow to load
    from miner.analysis.explanation import Explanation
    from miner.analysis.findings import Findings
    from miner.analysis.recommend import Recommender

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

    def _repr_html_(self) -> str:
        from miner.analysis.notebook import run_html

        best = self.rules(sort="lift", one_per_itemset=True, limit=10)
        return run_html(repr(self)[1:-1], self.passes(), best)

    @property
    def views(self) -> list[str]:
        """The names of the views to query."""
        return [view.named(self.name) for view in views_of(self.record)]

    def summary(self) -> dict[str, Any]:
        """The run's row of `miner_runs`, with its passes, notes and views, ready for JSON."""
        record, contents = self.record, self.record.contents
        row = {n: getattr(record if hasattr(record, n) else contents, n) for n in RUN_COLUMNS}
        last = len(contents.passes) if contents.joins else None
        passes = [asdict(each) | {"cut_short": each.k == last} for each in contents.passes]
        return row | {"passes": passes, "notes": list(self.notes), "views": self.views}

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
        wanted, spelt = (
            RelatedFilter.of(filters),
            None if item is None else parsed("item", text, item),
        )
        return ViewListing(self.database, self.record, "related", wanted=wanted, item=spelt)

    def sql(self) -> str:
        """Each step's SQL, as it ran."""
        with reading(self.database, self.record) as engine:
            return "\n".join(map(str, Journal(engine, self.record).steps()))

    # Analysis

    @contextmanager
    def _opened(self) -> Iterator[Views]:
        with reading(self.database, self.record) as engine:
            yield Views(engine, self.record)

    @contextmanager
    def _opened_to_write(self) -> Iterator[Views]:
        with self._opened() as views:
            segments_of(views)  # fails clearly if the run has gone
        with self.database.connect(write=True) as engine:
            engine.prepare_to_write()
            yield Views(engine, self.record)

    def _require_rules(self) -> None:
        if self.record.min_confidence is None:
            raise InputError(f"The run {self.name!r} was mined with --no-rules.")

    def explain(self, items: object, **options: Any) -> Explanation:
        """Why an itemset is in the result or is not; with `then`, a rule. Also: `segment`."""
        from miner.analysis.explain import explain

        question = Question.of(options | {"items": items})
        with self._opened() as views:
            return explain(views, question)

    @cached_property
    def _recommender(self) -> Recommender:
        from miner.analysis.recommend import Recommender

        with self._opened() as views:
            return Recommender(self.database, views)

    def recommend(
        self,
        items: object = None,
        *,
        baskets: object = None,
        into: str | None = None,
        segment: object = None,
        top: int | None = None,
        **options: Any,
    ) -> Listing:
        """The items that the rules suggest for one basket, best first.

        With `baskets` and `into`, it scores a whole source inside the database and stores the
        result. The other options then say how to read it, where the run's own do not fit.
        """
        wanted = Advice.of({"items": items, "segment": segment, "top": top})
        options = {name: value for name, value in options.items() if value not in (None, ())}
        many = baskets is not None or "query" in options
        if many != (into is not None) or many == (items is not None):
            raise InputError("Give the items of one basket, or both --baskets and --into.")
        self._require_rules()
        if into is None:
            for name in options:
                raise InputError(f"{flag(name)} is not an option for one basket.")
            return self._recommender.recommend(wanted)
        from miner.analysis.score import Scores, score

        with self._opened_to_write() as views:
            return Scores(self.database, score(views, baskets, into, wanted, options), self.record)

    def validate(
        self,
        source: object = None,
        *,
        verdict: object = None,
        limit: int | None = None,
        **options: Any,
    ) -> Findings:
        """Each rule, recounted on other baskets. Options such as `where` replace the run's own."""
        from miner.analysis.validate import validate

        self._require_rules()
        wanted = Check.of({"verdict": verdict, "limit": limit})
        with self._opened_to_write() as views:
            return validate(self.database, views, source, wanted, options)

    def diff(self, new: Run, **options: Any) -> Findings:
        """What has changed from this run to another, which may be in another database."""
        from miner.analysis.diff import diff

        if not isinstance(new, Run):
            raise InputError("Give a run to compare with, or use miner.diff(old, new, db=…).")
        for run in (self, new):
            run._require_rules()
        old = self.database, self.record
        return diff(old, (new.database, new.record), Comparison.of(options))

    def report(self, path: str | os.PathLike[str]) -> Path:
        """Writes one HTML page that needs no other file and no network."""
        from miner.analysis.report import report
        from miner.writers.file import replacing

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{path}: give the file to write, with a name that ends in .html.")
        with replacing(Path(path), self.passes().files()) as file, self._opened() as views:
            file.write(report(views).encode())
        return Path(path)
