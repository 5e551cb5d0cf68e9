"""Binds the files in `sql/` to one run's tables."""

from collections.abc import Callable
from textwrap import indent

from miner.engines import Engine
from miner.store.catalogue import Record
from miner.templates import render


class Tables:
    """Every template gets `db` (the dialect), `run` (its contents), `table` and `subquery`."""

    def __init__(
        self, engine: Engine, record: Record, spell: Callable[[str], str] | None = None
    ) -> None:
        self.engine = engine
        self.record = record
        self.contents = record.contents
        self._spell = spell or engine.qualified

    def table(self, part: str, k: int | str = "") -> str:
        """`table("l", 2)` is L2."""
        return self._spell(f"{self.record.prefix}{part}{k}")

    @property
    def facts(self) -> object:
        return self.contents

    def sql(self, template: str, /, **values: object) -> str:
        bound = {"table": self.table, "subquery": self.subquery}
        return render(template, db=self.engine.dialect, run=self.facts, **bound, **values)

    def subquery(self, template: str, /, **values: object) -> str:
        """Not for SQL that holds the user's text, which the indent could change."""
        return f"(\n{indent(self.sql(template, **values), '    ')}\n)"
