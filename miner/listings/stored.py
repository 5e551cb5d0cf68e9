"""A filtered view of a stored run. The database picks and orders ids; Arrow spells them out."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from miner.engines import Database, Engine
from miner.errors import InputError, MinerError
from miner.listings.listing import Listing
from miner.store.catalogue import Catalogue, Record
from miner.store.views import View, Views

if TYPE_CHECKING:
    import pyarrow as pa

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
        self._limit: int | None = values["wanted"].limit

    def _select(self, engine: Engine, view: Callable[[str], str], **more: Any) -> str:
        views = Views(engine, self._record)
        return views.sql(f"listings/{self._template}", view=view, **self._values | more)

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

    def batches(self) -> Generator[pa.RecordBatch]:
        with reading(self._database, self._record) as engine:
            yield from self._first(engine, self._limit)

    def page(self, rows: int) -> tuple[pa.Table, int]:
        import pyarrow as pa

        with reading(self._database, self._record) as engine:
            first = pa.Table.from_batches(list(self._first(engine, min(rows, self._limit or rows))))
            if len(first) < rows:
                return first, len(first)
            select = self._own_select(engine, columns=None, limit=self._limit)
            return first, int(engine.value(f"select count(*) from (\n{select}\n) as listed"))

    def _first(self, engine: Engine, limit: int | None) -> Generator[pa.RecordBatch]:
        from miner.listings.spelling import Speller, schema_of

        columns = self._columns(engine)
        select = self._own_select(engine, columns=columns, limit=limit)
        lists = [name for name in columns if name in _LISTS]
        if not lists:
            yield from engine.batches(select)
            return
        views = Views(engine, self._record)
        if limit is not None and limit <= _FEW_ROWS:
            batches = list(engine.batches(select, schema_of(columns)))
            ids = {n for batch in batches for name in lists for n in batch[name].to_pylist()}
            speller = Speller(views, sorted(ids))
            yield from (speller.spelt(batch, lists) for batch in batches)
        else:
            speller = Speller(views, None)
            yield from (speller.spelt(b, lists) for b in engine.batches(select, schema_of(columns)))
