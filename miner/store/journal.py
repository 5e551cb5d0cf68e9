"""A run's private diary of its settings, its SQL and its finished stages."""

import json
from dataclasses import dataclass
from typing import Any

from miner.engines import Engine, Table
from miner.store.catalogue import Record
from miner.store.contents import Contents
from miner.templates import render

JOURNAL = "journal"


@dataclass(frozen=True)
class Step:
    stage: str
    name: str
    sql: str
    seconds: float

    def __str__(self) -> str:
        return f"-- {self.stage}: {self.name} ({self.seconds:.3f} s)\n{self.sql}\n"


class Journal:
    def __init__(self, engine: Engine, record: Record) -> None:
        self.engine = engine
        self.name = record.prefix + JOURNAL
        self._table = engine.qualified(self.name)
        self._entries: int | None = None

    def begin(self, request: dict[str, Any]) -> None:
        """Saves what was asked for, so that the run can be resumed."""
        self.engine.create(Table(self.name), render("store/journal", db=self.engine.dialect))
        self._entries = 0
        self._append([("request", "", "", json.dumps(request, default=str), 0.0)])

    def finish(self, steps: list[Step], contents: Contents) -> None:
        """Saves a stage in one statement, which is what makes it finished."""
        entries = [("step", step.stage, step.name, step.sql, step.seconds) for step in steps]
        self._append([*entries, ("contents", contents.stages[-1], "", contents.dumps(), 0.0)])

    def _append(self, entries: list[tuple[str, str, str, str, float]]) -> None:
        if self._entries is None:
            self._entries = int(self.engine.value(f"select count(*) from {self._table}"))
        numbered = enumerate(entries, self._entries)
        rows = ", ".join(f"({self.engine.dialect.literals([n, *entry])})" for n, entry in numbered)
        self.engine.execute(f"insert into {self._table} values {rows}")
        self._entries += len(entries)

    def _read(self, kind: str) -> list[tuple[Any, ...]]:
        columns = "stage, name, detail, seconds"
        return self.engine.rows(
            f"select {columns} from {self._table} where kind = '{kind}' order by entry"
        )

    def request(self) -> dict[str, Any] | None:
        """None if the run was stopped before it had saved one."""
        saved = self._read("request") if self.engine.objects(self.name) else []
        return dict(json.loads(saved[0][2])) if saved else None

    def contents(self) -> Contents:
        """As of the last finished stage."""
        saved = self._read("contents")
        return Contents.loads(saved[-1][2]) if saved else Contents()

    def steps(self) -> list[Step]:
        return [Step(*row) for row in self._read("step")]
