"""Stands in for a database while a job is planned: it writes down the tables, and runs nothing."""

from dataclasses import dataclass
from typing import Any, NoReturn

from miner.engines import Dialect, Engine, Table


@dataclass(frozen=True)
class Step:
    name: str
    table: Table
    select: str | None  # None where the table is dropped


def _refuse(*_: object, **__: object) -> NoReturn:
    raise NotImplementedError("A plan cannot ask the database anything.")


class Offline(Engine):
    _no_database: Any = _refuse
    prepare_to_write = rows = batches = lists = columns = read_only = _no_database
    objects = relations = search_path = load = claim = _no_database

    def __init__(self, dialect: Dialect) -> None:
        super().__init__()
        self.dialect = dialect
        self.step = ""
        self.steps: list[Step] = []

    def qualified(self, name: str) -> str:
        return name

    def create(self, table: Table, select: str) -> int:
        """Any step may find rows, so the steps after it are planned too."""
        self.steps.append(Step(self.step, table, select))
        return 1

    def drop(self, kind: str, name: str) -> None:
        self.steps.append(Step(self.step, Table(name), None))
