"""A filtered view of a stored run. The database picks and orders ids; Arrow spells them out."""

from __future__ import annotations  # or inspect.signature() fails on the types imported late

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from miner.engines import Database, Engine
from miner.errors import InputError, MinerError
from miner.events import Note, log
from miner.listings.filters import Filter, SetFilter
from miner.listings.listing import Listing, require
from miner.listings.mlxtend import reshaped
from miner.listings.notes import notes_on
from miner.store.catalogue import Catalogue, Record
from miner.store.views import View, Views

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_TOTAL = "total_count"
_LISTS = ("items", "antecedent", "consequent")
_FEW_ROWS = 2000  # up to which it pays to fetch only the itemsets that are shown


@contextmanager
def reading(database: Database, record: Record) -> Iterator[Engine]:
    """A connection, and a clear error if the run has gone since it was opened."""
    with database.connect() as engine:
        try:
            yield engine
        except MinerError:
            standing = (each for each in Catalogue(engine).records() if each.status != "retired")
            if record.run_id not in (each.run_id for each in standing):
                raise InputError(
                    f"The run {record.name!r} has been replaced or dropped. Open it again."
                ) from None
            raise


class ViewListing(Listing):
    """`template` is a file in `sql/listings/`, which reads the run's views through `view`."""

    def __init__(self, database: Database, record: Record, template: str, **values: Any) -> None:
        self._database = database
        self._record = record
        self._template = template
        self._values = values
        self._wanted: Filter = values["wanted"]
        self._limit = self._wanted.limit

    def _select(self, engine: Engine, view: Callable[[str], str], **more: Any) -> str:
        views, values = Views(engine, self._record), {"counted": False} | self._values | more
        return views.sql(f"listings/{self._template}", view=view, **values)

    def _own_select(self, engine: Engine, **more: Any) -> str:
        """From the run's own tables, which a later run cannot change under a reader."""
        views = Views(engine, self._record)
        return self._select(
            engine, lambda name: f"(\n{views.select(View(name), ids=True)}\n)", **more
        )

    @cached_property
    def sql(self) -> str:  # type: ignore[override]
        with reading(self._database, self._record) as engine:

            def public(name: str) -> str:
                return engine.qualified(View(name).named(self._record.name))

            columns = self._columns(engine)
            return self._select(engine, public, columns=columns, limit=self._limit)

    def _columns(self, engine: Engine) -> list[str]:
        view = Views(engine, self._record).select(View(self._template), ids=True)
        return [column.name for column in engine.columns(view)]

    def notes(self) -> list[str]:
        with reading(self._database, self._record) as engine:
            views = Views(engine, self._record)
            return list(notes_on(views, self._wanted, self._values.get("item")))

    def batches(self, *, apart: bool = False) -> Generator[pa.RecordBatch]:
        if logging.getLogger("miner").isEnabledFor(logging.INFO):
            for note in self.notes():
                log(Note(note))
        with reading(self._database, self._record) as engine:
            yield from self._first(engine, self._limit, apart=apart)

    def count(self) -> int:
        with reading(self._database, self._record) as engine:
            select = self._own_select(engine, columns=None, limit=self._limit)
            return int(engine.value(f"select count(*) from (\n{select}\n) as listed"))

    def page(self, rows: int) -> tuple[pa.Table, int]:
        import pyarrow as pa

        most = min(rows, self._limit or rows)
        counted = self._wanted.compares_rows and most != self._limit
        with reading(self._database, self._record) as engine:
            first = pa.Table.from_batches(list(self._first(engine, most, counted=counted)))
        if len(first) < most or most == self._limit:
            total = len(first)
        elif counted and most:
            found = first[_TOTAL][0].as_py()
            total = min(found, self._limit or found)
        else:
            total = self.count()
        return first.drop_columns([_TOTAL] * counted), total

    def _first(
        self, engine: Engine, limit: int | None, *, counted: bool = False, apart: bool = False
    ) -> Generator[pa.RecordBatch]:
        from miner.listings.spelling import Speller, schema_of, typed

        columns = self._columns(engine)
        select = self._own_select(engine, columns=columns, limit=limit, counted=counted)
        lists = [name for name in columns if name in _LISTS]
        if not lists:
            yield from map(typed, engine.batches(select))
            return
        batches: Iterable[pa.RecordBatch]
        batches, ids = engine.batches(select, schema_of(columns + [_TOTAL] * counted)), None
        if limit is not None and limit <= _FEW_ROWS:
            batches = list(batches)
            ids = sorted({n for part in batches for name in lists for n in part[name].to_pylist()})
        speller = Speller(Views(engine, self._record), ids, apart=apart)
        yield from (speller.spelt(batch, lists) for batch in batches)

    def to_mlxtend(self) -> pd.DataFrame:
        if not isinstance(self._wanted, SetFilter):
            return super().to_mlxtend()
        require("pandas")
        import pyarrow as pa

        # A frozenset would make one item of two that share a label.
        frame = pa.Table.from_batches(list(self.batches(apart=True))).to_pandas()
        return reshaped(frame, segmented=self._record.contents.segmented)
