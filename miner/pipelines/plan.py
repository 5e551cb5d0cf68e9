"""The steps of a live run with SETM, for a fixed number of passes, with no database to ask."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from miner.counting import Counters
from miner.engines import Column, Dialect, Kind
from miner.events import Pass
from miner.mining.given import is_query
from miner.mining.passes import store_candidates, store_frequent, store_items
from miner.mining.prepare import LONGEST_ITEM, store_codes, store_labels, store_lines
from miner.mining.rules import derive_rules
from miner.pipelines.offline import Offline, Step
from miner.pipelines.request import Request
from miner.sources.layouts import Layout
from miner.sources.origin import name_parts
from miner.sources.rows import Field, Rows, Space
from miner.sources.tables import enclosed
from miner.store.catalogue import Record
from miner.store.tables import Tables
from miner.store.views import View, Views, views_of
from miner.store.workspace import Workspace

type Spelling = Callable[[str], str]


@dataclass(frozen=True)
class Facts:
    """A run's contents, where what only running can tell is a subquery."""

    tables_of_run: Tables

    def __getattr__(self, name: str) -> Any:
        tables = self.tables_of_run
        if name in ("min_count", "item_ids", "last_id", "id_stride", "joins"):
            return f"({tables.sql('pipelines/fact', fact=name)})"
        return getattr(tables.contents, name)


class _Planned(Tables):
    @property
    def facts(self) -> object:
        return Facts(self)


class _Views(_Planned, Views):
    pass


@dataclass(frozen=True)
class _Record(Record):
    @property
    def prefix(self) -> str:
        return ""  # each export has its own way to name a table


class Plan(_Planned, Workspace):
    """`spell` names a step's table and `relation` one of the user's. `given` has values that
    replace those of the same name in every template."""

    engine: Offline

    def __init__(
        self,
        request: Request,
        dialect: Dialect,
        spell: Spelling,
        relation: Callable[[list[str]], str],
        given: Mapping[str, object],
    ) -> None:
        record = _Record(request.name, "", "setm", None, None, status="complete")
        super().__init__(Offline(dialect), record, request.settings, lambda event: None)
        self._spell, self._relation, self._given = spell, relation, given
        self.contents.baskets = self.contents.line_count = 1  # SETM weighs its joins by these
        counters = Counters(self)
        with self._planning("copy"):
            self._copy(request.table)
        for k in range(1, (self.settings.max_len or 0) + 1):
            with self._planning(f"pass {k}"):
                self._one_pass(counters, k)
        with self._planning("rules"):
            derive_rules(self, counters)
        with self._planning("finish"):
            self.create("passes", "pipelines/passes", shared=True)
            if self.settings.keep == "results":
                self.create("no_lines", "store/empty", part="lines")
            self.release()

    @property
    def steps(self) -> list[Step]:
        return self.engine.steps

    def views(self, spell: Spelling, record: Record | None = None) -> dict[View, str]:
        record = record or self.record
        selects = _Views(self.engine, record, spell)
        return {view: selects.select(view) for view in views_of(record)}

    def failure(self) -> str:
        return self.sql("pipelines/failure", longest_item=LONGEST_ITEM)

    def label(self, step: str) -> None:
        self.engine.step = step

    def sql(self, template: str, /, **values: object) -> str:
        replaced = {name: value for name, value in self._given.items() if name in values}
        return super().sql(template, **values | replaced)

    def more_than(self, most: int, template: str, /, **values: object) -> bool:
        return False  # an export has no limits

    def note(self, text: str) -> None:
        pass

    @contextmanager
    def _planning(self, stage: str) -> Iterator[None]:
        self._stage = stage
        yield

    def _copy(self, table: list[str] | None) -> None:
        settings, db = self.settings, self.engine.dialect
        if labels := (settings.labels or "").strip():
            self._labels(labels)
        # SQLite takes a misspelt column for a string, unless it is qualified.
        alias = db.quote(table[-1] if table else "source")
        source = self._relation(table) if table else enclosed(settings.query or "")
        names = dict.fromkeys(filter(None, (*settings.basket, *settings.item, settings.by)))
        fields = [Field(name, f"{alias}.{db.quote(name)}", "unknown") for name in names]
        layout = Layout(
            Rows(self.engine, f"{source} as {alias}", fields), Space(settings, self.engine)
        )
        kinds: dict[str, Kind] = dict.fromkeys([*layout.carried, "item"], "unknown")
        store_lines(self, layout.select(), kinds)
        store_codes(self)

    def _labels(self, given: str) -> None:
        rows = given if is_query(given) else f"select * from {self._relation(name_parts(given))}"
        names = ("item", "label")
        columns = [Column(name, "unknown") for name in names]
        named = f"with named (item, label) as {enclosed(rows)}\nselect * from named"
        store_labels(self, self.sql("prepare/pairs_of", source=named, columns=columns, names=names))

    def _one_pass(self, counters: Counters, k: int) -> None:
        if k == 1:
            store_items(self, counters.setm.count_items())
        elif k == 2:
            counters.setm.count_pairs(room=0)
        else:
            counters.setm.count(k, store_candidates(self, k))
        store_frequent(self, k)
        self.contents.passes.append(Pass(k, "setm", 1, 0, 1, 1, 0.0))
