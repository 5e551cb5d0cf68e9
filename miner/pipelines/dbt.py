"""The job as dbt models: a table for each step, and a model for each public view."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from miner.engines import Table
from miner.errors import InputError
from miner.pipelines.clients import CLIENTS, Client
from miner.pipelines.folder import write_folder
from miner.pipelines.plan import Plan
from miner.pipelines.request import Request
from miner.pipelines.variables import Variables
from miner.settings.exporting import DBT_DIALECTS
from miner.settings.options import parsed
from miner.settings.values import one_of

# Tables, since dbt drops the views on a table that it rebuilds, and these are read all day.
_FINAL = ("rules", "related")
_KEYS = {"rules": "rule_id", "itemsets": "itemset_id", "l": "itemset_id", "passes": "k"}
_FILLED = {
    "rules": ("antecedent", "consequent", "confidence", "lift"),
    "related": ("item", "related_item", "rank"),
}


def export_dbt(
    source: str | None = None,
    *,
    dialect: str,
    output: str | os.PathLike[str] | None = None,
    name: str | None = None,
    **options: Any,
) -> Path:
    """Writes the whole job as a folder of dbt models, by default `models/<name>`, and returns it.

    `source` is a model, or `source.table`. The options are those of `export_sql`.
    """
    client = CLIENTS[parsed("dialect", one_of(*DBT_DIALECTS), dialect)]
    request = Request.of(source, name, options)
    if request.settings.keep != "passes":
        raise InputError("dbt cannot honour --keep: it keeps every model.")
    folder = Path("models", request.name) if output is None else Path(output).expanduser()
    write_folder(folder, request.name, Project(client, request).files())
    return folder


@dataclass(frozen=True)
class Model:
    name: str
    select: str
    config: dict[str, Any]
    key: str | None = None
    filled: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        """The header of its file in `sql/`."""
        lines = self.select[self.select.index("-- ") :].splitlines()
        return " ".join(line[3:] for line in takewhile(lambda line: line[:3] == "-- ", lines))

    def properties(self) -> Iterator[str]:
        yield f"  - name: {self.name}"
        yield f"    description: {json.dumps(self.description)}"
        tests = dict.fromkeys(self.filled, "not_null")
        tests = ({self.key: "unique, not_null"} if self.key else {}) | tests
        yield from ["    columns:"] * bool(tests)
        for column, names in tests.items():
            yield f"      - name: {column}"
            yield f"        data_tests: [{names}]"


class Project:
    def __init__(self, client: type[Client], request: Request) -> None:
        self.client, self.name = client(), request.name
        self.variables = Variables(request.name, request.settings)
        self.plan = Plan(request, _for_jinja(client), self._ref, _relation, self.variables.values)

    def _ref(self, part: str) -> str:
        return f"{{{{ ref('{self.name}__{part}') }}}}"

    def _config(self, table: Table | None, *, shared: bool) -> dict[str, Any]:
        """With no table, that of a view."""
        this, client = "{{ this }}", self.client
        after = client.readying(this, table) if table else []
        config = {
            "materialized": "table" if table else "view",
            "tags": [self.name],
            "unlogged": table and table.scratch and client.has_unlogged_tables,
            "sql_header": table and "".join(f"{each}; " for each in client.tuning).strip(),
            "post_hook": after + client.privacy([] if shared else [this]),
        }
        return {name: value for name, value in config.items() if value}

    def _steps(self) -> Iterator[Model]:
        # Nothing is dropped, so a table that a live run would make twice is made once.
        for step in {step.table.name: step for step in self.plan.steps if step.select}.values():
            table, select = step.table, step.select or ""
            key = "itemset_id" if re.fullmatch(r"[cl]\d+", table.name) else None
            config = self._config(table, shared=table.shared)
            yield Model(f"{self.name}__{table.name}", select, config, key)
        checks = self.client.stop(self.plan.failure())
        yield Model(f"{self.name}__checks", checks, self._config(Table("checks"), shared=True))

    def _results(self) -> Iterator[Model]:
        for view, select in self.plan.views(self._ref).items():
            table = Table(view.suffix) if view.suffix in _FINAL else None
            yield Model(
                view.named(self.name),
                f"{select}\n-- depends_on: {self._ref('checks')}",
                self._config(table, shared=not view.family.has_baskets),
                _KEYS.get(view.suffix),
                _FILLED.get(view.suffix, ()),
            )

    def files(self) -> dict[str, str]:
        files, properties = {}, ["version: 2", "", "models:"]
        for folder, models in (("steps/", self._steps()), ("", self._results())):
            for model in models:
                config = "".join(f"    {n}={v!r},\n" for n, v in model.config.items())
                text = f"{{{{ config(\n{config}) }}}}\n{self.variables.read_by(model.select)}"
                files[f"{folder}{model.name}.sql"] = f"{text}\n{model.select}\n"
                properties += model.properties()
        return files | {f"{self.name}.yml": "\n".join(properties) + "\n"}


def _relation(parts: list[str]) -> str:
    if len(parts) > 2:
        raise InputError(f"{'.'.join(parts)}: give a model, or a source and its table.")
    return f"{{{{ {'ref' if len(parts) == 1 else 'source'}({', '.join(map(repr, parts))}) }}}}"


def _for_jinja(client: type[Client]) -> Client:
    """Names and values stay text when dbt renders the model."""

    def escaped(sql: str) -> str:
        return sql.replace("{", "{{ '{' }}")

    class Escaping(client):  # type: ignore[valid-type, misc]
        def quote(self, name: str) -> str:
            return escaped(super().quote(name))

        def string(self, value: str) -> str:
            return escaped(super().string(value))

    return Escaping()
