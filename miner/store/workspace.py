"""Where a run in progress stores its tables, stage by stage."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from miner.engines import Engine, Row, Table
from miner.errors import DatabaseError
from miner.events import Listener, Note, Working
from miner.settings import Settings
from miner.store.catalogue import Record
from miner.store.journal import Journal, Step
from miner.store.tables import Tables
from miner.templates import comment

if TYPE_CHECKING:
    import pyarrow as pa


class Workspace(Tables):
    """Its templates also get `settings`."""

    def __init__(self, engine: Engine, record: Record, settings: Settings, emit: Listener) -> None:
        super().__init__(engine, record)
        self.settings = settings
        self.emit = emit
        self.journal = Journal(engine, record)
        self._scratch: set[str] = set()
        self.started = time.perf_counter()
        self._stage = ""
        self._steps: list[Step] = []

    def sql(self, template: str, /, **values: object) -> str:
        return super().sql(template, settings=self.settings, **values)

    def stage(self, name: str, work: Callable[[Workspace], None]) -> None:
        """Does a stage, unless an earlier attempt at the run finished it."""
        if name not in self.contents.stages:
            self._stage, self._steps = name, []
            self.label(name)
            work(self)
            self.contents.stages.append(name)
            self.label(f"{name}: journal")
            self.journal.finish(self._steps, self.contents)

    def label(self, step: str) -> None:
        """Names the statements from here on."""
        self.engine.comment = comment(self.record.name, step)

    def note(self, text: str) -> None:
        self.contents.notes.append(text)
        self.emit(Note(text))

    def note_repeats(self, rows: int) -> None:
        self.note(f"Counted once: {rows:,} row{'s' * (rows != 1)} repeating an item in its basket.")

    def progress(self, step: str, done: float | None = None) -> None:
        self.emit(Working(self._stage, step, done))

    @contextmanager
    def step(self, name: str, sql: str) -> Iterator[None]:
        """Reports and records a step, and names it in the database's error."""
        self.progress(name)
        self.label(f"{self._stage}: {name}")
        start = time.perf_counter()
        try:
            yield
        except DatabaseError as error:
            error.add_note(f"It happened in {self._stage}, step {name}:\n{sql}")
            raise
        self._steps.append(Step(self._stage, name, sql, time.perf_counter() - start))

    def has(self, part: str) -> bool:
        return part in self._scratch or part in self.contents.tables

    def rows(self, template: str, /, **values: object) -> list[Row]:
        sql = self.sql(template, **values)
        with self.step(template, f"{sql};"):
            return self.engine.rows(sql)

    def count_up_to(self, most: int, template: str, /, **values: object) -> int:
        """The number of a template's rows, without storing any, and without going past `most`."""
        select = self.sql(template, **values)
        return int(self.rows("store/count_up_to", select=select, most=most)[0][0])

    def more_than(self, most: int, template: str, /, **values: object) -> bool:
        return self.count_up_to(most + 1, template, **values) > most

    def create(
        self,
        part: str,
        template: str,
        /,
        *,
        keys: Sequence[str] = (),
        shared: bool = False,
        scratch: bool = False,
        bulky: bool = False,
        branches: int = 0,
        **values: Any,
    ) -> int:
        """Stores a template's rows, and says how many there were."""
        table = self._new(Table(part, keys, shared, scratch, bulky, branches))
        select = self.sql(template, branches=branches, **values)
        # A table that stays is shown as its SELECT, so that the journal can be run as it is.
        start = f"{self.engine.creation(table)} as" if scratch else f"-- stored as {table.name}"
        with self.step(template, f"{start}\n{select};"):
            return self.engine.create(table, select)

    def load(
        self, part: str, data: pa.RecordBatchReader, /, *, keys: Sequence[str] = (), **how: Any
    ) -> None:
        """Stores Arrow data; `how` is as for `create`."""
        table = self._new(Table(part, keys, **how))
        with self.step(f"load {part}", f"-- {table.name} was written from Python"):
            self.engine.load(table, data)

    def _new(self, table: Table) -> Table:
        if table.scratch:
            self._scratch.add(table.name)
        else:
            self.contents.tables.append(table.name)
        return replace(table, name=self.record.prefix + table.name)

    def release(self, *parts: str) -> None:
        """Drops those of these tables that are scratch; with no names, all that are."""
        for part in sorted(self._scratch.intersection(parts or self._scratch)):
            with self.step(f"drop {part}", f"drop table {self.table(part)};"):
                self.engine.drop("table", self.record.prefix + part)
            self._scratch.remove(part)
