"""A run's steps on a database that is only to be read."""

from typing import Any

from miner.engines import Engine
from miner.events import Listener
from miner.settings import Settings
from miner.store.catalogue import Record
from miner.store.workspace import Workspace


class Unstored(Workspace):
    """Each table is a subquery, so each statement reads the source again."""

    def __init__(self, engine: Engine, record: Record, settings: Settings, emit: Listener) -> None:
        super().__init__(engine, record, settings, emit)
        self._selects: dict[str, str] = {}

    def table(self, part: str, k: int | str = "") -> str:
        return self._selects[f"{part}{k}"]

    def subquery(self, template: str, /, **values: object) -> str:
        return f"(\n{self.sql(template, **values)}\n)"  # an indent could change the user's SQL

    def create(self, part: str, template: str, /, *, bulky: bool = False, **values: Any) -> int:
        """No caller asks how many rows a bulky table has, so that read is spared."""
        self._selects[part] = select = self.subquery(template, **values)
        self.contents.tables.append(part)
        return 0 if bulky else int(self.engine.value(f"select count(*) from {select} as counted"))
