"""Trino. It has no locks and no transactions that its lake connectors would honour."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, ClassVar

from miner.dialects.standard import Column, Kind
from miner.dialects.trino import TrinoDialect
from miner.engines.driver import DriverEngine
from miner.engines.engine import Table
from miner.errors import DatabaseError, InputError, suggest

if TYPE_CHECKING:
    import pyarrow as pa

_KINDS: dict[str, Kind] = {  # by the type's first word
    **dict.fromkeys(("tinyint", "smallint", "integer", "bigint"), "integer"),
    **dict.fromkeys(("real", "double"), "float"),
    "decimal": "decimal",
    "boolean": "boolean",
    "varbinary": "binary",
    "array": "list",
    **dict.fromkeys(("date", "row", "map", "json"), "other"),
}
"""The rest are copied as text: Hive cannot store a UUID or a time, and would round a timestamp."""

_STATEMENT_CHARACTERS = 800_000  # query.max-length is a million by default


class Trino(DriverEngine):
    dialect = TrinoDialect()
    transactional_ddl = has_locks = False
    rows_per_second = 5_000_000
    column_types: ClassVar = {
        "int32": "integer",
        "int": "bigint",
        "uint64": "decimal(20)",
        "uint": "bigint",
        "bool": "boolean",
        "float": "double",
        "double": "double",
        "date": "date",
        "binary": "varbinary",
        "string": "varchar",
    }
    _running: Any = None

    def driver_errors(self) -> tuple[type[Exception], ...]:
        from trino.exceptions import HttpError

        return (*super().driver_errors(), HttpError, OSError, json.JSONDecodeError)

    def _find_schema(self, wanted: str | None) -> str:
        """It may be `catalog.schema`. Names have no letter case here."""
        catalog, _, schema = (wanted or self.driver.schema or "").lower().rpartition(".")
        self.catalog = catalog or (self.driver.catalog or "system").lower()
        if not schema or self.catalog == "system":
            raise InputError(
                "Say where the run goes: trino://user@host:port/catalog/schema, "
                "or --schema catalog.schema."
            )
        try:
            known = [name for (name,) in self.rows(f"show schemas from {self._name(self.catalog)}")]
        except DatabaseError as error:
            if self.is_mistake(error.__cause__):
                raise InputError(f"There is no catalog {self.catalog!r}.") from None
            # Without its cause, which holds the request and so the password.
            raise DatabaseError(f"Cannot connect to {self.driver.host}: {error}") from None
        if schema not in known:
            raise InputError(f"There is no schema {schema!r} in reach.{suggest(schema, known)}")
        return schema

    def autocommit(self, on: bool) -> bool:
        dialect = self.connection.dialect
        level = dialect.get_isolation_level(self.driver)
        if level != "AUTOCOMMIT":
            self._level = level
        dialect.set_isolation_level(self.driver, "AUTOCOMMIT" if on else self._level)
        return level == "AUTOCOMMIT"

    def driver_in_transaction(self) -> bool:
        return self.driver.transaction is not None

    def cursor(self) -> Any:
        self._running = self.driver.cursor(legacy_primitive_types=False)
        return self._running

    def cancel(self) -> None:
        if self._running:
            self._running.cancel()

    def is_mistake(self, error: Any) -> bool:
        blames_user = getattr(error, "error_type", None) == "USER_ERROR"
        return blames_user and error.error_name not in ("PERMISSION_DENIED", "USER_CANCELED")

    def is_busy(self, error: Any) -> bool:
        return False

    def translated(self, error: Exception) -> DatabaseError:
        # Lines are counted in the statement around the user's SQL.
        return DatabaseError(re.sub(r"^line \d+:\d+: ", "", getattr(error, "message", str(error))))

    def describe(self, description: Sequence[Any]) -> list[Column]:
        return [
            Column(name, _KINDS.get(re.split(r"\W", kind)[0], "text"), kind)
            for name, kind, *_ in description
        ]

    @contextmanager
    def transaction(self, begin: str | None = None) -> Iterator[None]:
        """Each statement stands alone. No SELECT of Trino's own can write, so none is read-only."""
        yield

    # Names

    def _name(self, *parts: str) -> str:
        return ".".join(map(self.dialect.quote, parts))

    def qualified(self, name: str) -> str:
        return self._name(self.catalog, self.schema, name)

    def _listed(self, what: str, catalog: str, schema: str) -> str:
        """A connector lists one schema quickly, and a whole lake slowly."""
        table = self._name(catalog, "information_schema", what)
        return f"{table} where table_schema = {self.dialect.string(schema)}"

    def objects(self, *prefixes: str) -> dict[str, str | None]:
        here = self.catalog, self.schema
        starts = (f"starts_with(table_name, {self.dialect.string(each)})" for each in prefixes)
        wanted = f"and ({' or '.join(starts)})"
        tables = f"select table_name, null from {self._listed('tables', *here)} {wanted}"
        views = f"select table_name, view_definition from {self._listed('views', *here)} {wanted}"
        only_tables = all(re.match(r"miner_(output_)?[0-9a-f]{10}_", each) for each in prefixes)
        found = self.rows(tables if only_tables else f"{tables} union all {views}")
        return dict(sorted(found, key=lambda row: row[1] is not None))  # a view is in both

    def relations(self) -> list[tuple[str, ...]]:
        return self.relations_near([""])

    def relations_near(self, parts: Sequence[str]) -> list[tuple[str, ...]]:
        (path,) = self.search_path()
        catalog, schema = (*path[: max(3 - len(parts), 0)], *map(str.lower, parts))[:2]
        names = "table_catalog, table_schema, table_name"
        try:
            return self.rows(f"select {names} from {self._listed('tables', catalog, schema)}")
        except DatabaseError as error:
            if self.is_mistake(error.__cause__):  # there is no such catalog
                return []
            raise

    def search_path(self) -> list[tuple[str, ...]]:
        if self.driver.schema:
            return [(self.driver.catalog.lower(), self.driver.schema.lower())]
        return [(self.catalog, self.schema)]

    # Tables and views

    def create(self, table: Table, select: str) -> int:
        return self.changed(f"{self.creation(table)} as\n{select}")

    def insert(self, name: str, batch: pa.RecordBatch) -> None:
        types = {self.dialect.quote(f.name): self.column_type(str(f.type)) for f in batch.schema}
        for select in self._carrying(batch, types):
            self.execute(f"insert into {name} {select}")

    def _carrying(self, batch: pa.RecordBatch, types: dict[str, str]) -> Iterator[str]:
        """Trino has no bulk path for a client, so the rows go in as few statements as will fit."""
        from miner.engines.arrow import text_rows

        rows = text_rows(batch)
        while rows:
            count = len(rows)
            while (select := self.dialect.given_rows(rows[:count], types)) and count > 1:
                if len(select) <= _STATEMENT_CHARACTERS:
                    break
                count = max(count * _STATEMENT_CHARACTERS // len(select) * 19 // 20, 1)
            yield select
            rows = rows[count:]

    def index(self, table: Table) -> None:
        """There are no indexes, and Iceberg and Hive gather statistics as they write."""

    def point_view(self, name: str, select: str, *, shared: bool) -> None:
        # A reader of the baskets then needs a right to the table behind the view too.
        security = "definer" if shared else "invoker"
        view = self.qualified(name)
        self.execute(f"create or replace view {view} security {security} as\n{select}")

    # Other sessions and other users

    def claim(self, name: str, wait: float) -> bool:
        return True

    def is_writing(self, prefix: str) -> bool:
        made = self.dialect.string(f"create table {self.qualified(prefix)[:-1]}")
        with suppress(DatabaseError):  # the list of queries may be barred
            return bool(
                self.value(
                    "select count(*) from system.runtime.queries "
                    f"where state not in ('FINISHED', 'FAILED') and strpos(query, {made}) > 0 "
                    "and strpos(query, 'system.runtime.queries') = 0"
                )
            )
        return False

    def check_privacy(self, sql: str) -> None:
        if self.schema_given:
            return
        plan = json.loads(self.value(f"explain (type io, format json)\n{sql}"))
        here = f"{self.catalog}.{self.schema}"
        for read in plan["inputTableColumnInfos"]:
            other = f"{read['table']['catalog']}.{read['table']['schemaTable']['schema']}"
            if other != here:
                raise self.exposes(other, here)
