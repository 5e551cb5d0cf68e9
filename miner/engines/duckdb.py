"""DuckDB, through its own driver."""

import re
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from miner.dialects.duckdb import DuckDBDialect
from miner.dialects.standard import Column, Kind
from miner.engines.engine import (
    BATCH_ROWS,
    Engine,
    Row,
    Table,
    not_one_select,
    probe,
    refuse_open_transaction,
)
from miner.engines.worker import Worker
from miner.errors import DatabaseError, InputError, LimitError, MinerError, suggest

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import NDArray

_KINDS: dict[str, Kind] = {
    r".*\[\d*\]": "list",
    r"U?(TINYINT|SMALLINT|INTEGER)|BIGINT": "integer",
    r"VARCHAR.*|ENUM.*": "text",
    r"FLOAT|DOUBLE": "float",
    r"DECIMAL.*|UBIGINT|U?HUGEINT": "decimal",
    r"BOOLEAN": "boolean",
    r"BLOB": "binary",
    r".*": "other",
}
_WITHOUT_EARLY_GROUPING = """
    select coalesce(string_agg(name, ','), '') from duckdb_optimizers()
    where name = 'partial_aggregate_pushdown'
        or list_contains(string_split(current_setting('disabled_optimizers'), ','), name)"""
_USER_MISTAKES = (
    duckdb.BinderException,
    duckdb.CatalogException,
    duckdb.ConversionException,
    duckdb.ParserException,
)


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.OutOfMemoryException as error:
        raise LimitError(
            "DuckDB ran out of memory or of room to spill. Raise --memory-limit or --min-support, "
            "or set --max-len."
        ) from error
    except duckdb.ResourceInUseException as error:
        raise InputError(
            "The connection is still streaming a result. Read that through connection.cursor()."
        ) from error
    except duckdb.Error as error:
        raise DatabaseError(str(error)) from error
    except RuntimeError as error:
        if "interrupted" in str(error):  # how the driver reports Ctrl-C
            raise KeyboardInterrupt from None
        raise


def _quickly_written(column: Column) -> str:
    declared = f"{DuckDB.dialect.quote(column.name)} {column.type}"
    if column.kind == "text":
        return f'{declared} collate "C" using compression uncompressed'
    if column.kind != "integer":
        return declared
    runs = column.name in ("basket", "item1", "segment_id")
    return f"{declared} using compression {'rle' if runs else 'uncompressed'}"


class DuckDB(Engine):
    dialect = DuckDBDialect()
    rows_per_second = 30_000_000

    def __init__(self, connection: duckdb.DuckDBPyConnection, schema: str | None = None) -> None:
        super().__init__()
        self.connection = connection
        # Its own check for Ctrl-C comes only between tasks, and a task can take minutes.
        self._worker = self.on_close.enter_context(Worker(connection.interrupt))
        self._scratch: set[str] = set()
        self.place = self.rows("select current_database(), current_schema()")[0]
        self.database, self._current = self.place
        self.schema = self._current if schema is None else self._find_schema(schema)

    def _find_schema(self, wanted: str) -> str:
        known = "select schema_name from duckdb_schemas() where database_name = current_database()"
        names: dict[str, str] = {name.lower(): name for (name,) in self.rows(known)}
        if wanted.lower() not in names:
            raise InputError(f"There is no schema {wanted!r}.{suggest(wanted, names.values())}")
        return names[wanted.lower()]

    def set(self, setting: str, value: str, scope: str = "session") -> bool:
        """Changes a setting until `close`. False if the caller has locked the configuration."""
        shown = f"select cast(current_setting('{setting}') as text)"
        before, locked = self.rows(f"{shown}, current_setting('lock_configuration')")[0]
        same = (before or "").removesuffix("ENDING") == value  # the default order is ASCENDING
        if same or locked:
            return same
        self.execute(reset := f"reset {scope} {setting}")
        again = f"set {scope} {setting} = {self.dialect.string(before or '')}"
        self.undo_on_close(reset if self.value(shown) == before else again)
        self.execute(f"set {scope} {setting} = {self.dialect.string(value)}")
        return True

    def standardise(self) -> None:
        meaning = {"default_order": "ASC", "default_collation": ""}
        for setting, value in meaning.items():
            if not self.set(setting, value):
                raise InputError(f"The miner needs DuckDB's own {setting}, and that is locked.")
        self.set("enable_progress_bar", "false")

    def prepare_to_write(self, memory: int | None = None) -> None:
        # A probing BEGIN would abort the caller's transaction.
        if self.value("select txid_current()") == self.value("select txid_current()"):
            raise refuse_open_transaction()
        self.set("autoinstall_known_extensions", "false", "global")
        self.set("perfect_ht_threshold", "22")  # pairs of small ids are then grouped in an array
        # This one would group all the pairs in all the baskets before a join that drops most.
        self.set("disabled_optimizers", self.value(_WITHOUT_EARLY_GROUPING), "global")
        # A limit of the caller's stays, since it can only be read back rounded.
        limit = "select current_setting('memory_limit')"
        if memory is not None and self.rows(limit) == duckdb.connect().execute(limit).fetchall():
            self.set("memory_limit", f"{memory}B", "global")

    def _execute(self, sql: str) -> duckdb.DuckDBPyConnection:
        return self.connection.execute(self.comment + sql)

    def rows(self, sql: str) -> list[Row]:
        with translated():
            return self._worker.call(lambda: self._execute(sql).fetchall())

    def batches(self, sql: str, schema: pa.Schema | None = None) -> Generator[pa.RecordBatch]:
        import pyarrow as pa

        def start() -> pa.RecordBatchReader:
            return self.connection.sql(self.comment + sql).to_arrow_reader(BATCH_ROWS)

        with translated(), self._worker.call(start) as reader:
            batch = None
            try:
                for batch in iter(lambda: self._worker.call(lambda: next(reader, None)), None):
                    yield batch if schema is None or batch.schema == schema else batch.cast(schema)
            except OSError as error:  # Arrow passes on only the text of DuckDB's error
                raise DatabaseError(str(error)) from error
            if batch is None:
                yield pa.RecordBatch.from_pylist([], schema or reader.schema)

    def lists(self, select: str, *columns: str, branches: int = 1) -> Generator[list[pa.ListArray]]:
        for batch in self.batches(select):
            yield [batch[column] for column in columns]

    def integers(self, sql: str, width: int) -> list[NDArray[Any]]:
        import numpy

        with translated():
            return [numpy.asarray(c) for c in self._execute(sql).fetchnumpy().values()]

    def columns(self, select: str) -> list[Column]:
        try:
            with translated():
                kinds = [each.type for each in self.connection.extract_statements(select)]
                if kinds != [duckdb.StatementType.SELECT]:
                    raise not_one_select()
                found = self.connection.sql(probe(select))
        except DatabaseError as error:
            if isinstance(error.__cause__, _USER_MISTAKES):
                raise InputError(str(error).split("\n\nLINE")[0]) from None
            raise
        return [
            Column(name, next(k for p, k in _KINDS.items() if re.fullmatch(p, of, re.DOTALL)), of)
            for name, of in zip(found.columns, map(str, found.types), strict=True)
        ]

    def read_only(self) -> AbstractContextManager[None]:
        return self.transaction("begin transaction read only")

    def qualified(self, name: str) -> str:
        if name in self._scratch or self.schema == self._current:
            return self.dialect.quote(name)
        # A schema that is named like the file is ambiguous without the database in front.
        return f"{self.dialect.quote(self.database)}.{super().qualified(name)}"

    def in_view(self, name: str) -> str:
        # A view looks in its own schema first, so it survives a renamed or attached file.
        return self.dialect.quote(name)

    def objects(self, *prefixes: str) -> dict[str, str | None]:
        wanted = " or ".join(
            f"starts_with(lower(name), {self.dialect.string(p)})" for p in prefixes
        )
        return dict(
            self.rows(f"""
                select lower(name), sql from (
                    select database_name, schema_name, table_name as name, null as sql
                    from duckdb_tables()
                    union all
                    select database_name, schema_name, view_name,
                        case when not temporary then sql end
                    from duckdb_views()
                )
                where ({wanted}) and (database_name = 'temp' or database_name = current_database()
                    and schema_name = {self.dialect.string(self.schema)})
                order by database_name = 'temp'""")
        )

    def relations(self) -> list[tuple[str, ...]]:
        return self.rows(
            "select database_name, schema_name, table_name from duckdb_tables() union all "
            "select database_name, schema_name, view_name from duckdb_views() where not internal"
        )

    def search_path(self) -> list[tuple[str, ...]]:
        schemas = [self._current, *self.value("select current_schemas(true)")]
        return [("temp", "main"), *((self.database, schema) for schema in schemas)]

    def files(self) -> list[Path]:
        paths = self.rows("select path from duckdb_databases() where path is not null")
        return [Path(path + end) for (path,) in paths for end in ("", ".wal")]

    def creation(self, table: Table) -> str:
        if not table.scratch:
            return super().creation(table)
        self._scratch.add(table.name)
        return f"create temp table {self.qualified(table.name)}"

    def create(self, table: Table, select: str) -> int:
        if not table.bulky:
            return int(self.value(f"{self.creation(table)} as\n{select}"))
        # Trying every compression on every column takes as long as the copy itself.
        columns = ", ".join(map(_quickly_written, self.columns(select)))
        self.execute(f"{self.creation(table)} ({columns})")
        return int(self.value(f"insert into {self.qualified(table.name)}\n{select}"))

    def load(self, table: Table, data: pa.RecordBatchReader) -> None:
        with self.registered(f"{table.name}_arrow", data) as name:
            self.create(table, f"select * from {name}")

    @contextmanager
    def registered(self, name: str, data: object) -> Iterator[str]:
        """Lets SQL read a Python object, and yields the name to read it by."""
        with translated():
            self.connection.register(name, data)
        try:
            yield self.dialect.quote(name)
        finally:
            with translated():
                self.connection.unregister(name)

    @cached_property
    def _binds_late(self) -> bool:
        """Binding is half of what a view costs to make, but DuckDB 1 cannot read one unbound."""
        version = self.value(
            "select tags['storage_version'] from duckdb_databases() "
            "where database_name = current_database()"
        )
        return not str(version).startswith(("v0.", "v1."))

    def point_view(self, name: str, select: str, *, shared: bool) -> None:
        how = " with (defer_binding)" * self._binds_late
        self.execute(f"create or replace view {self.qualified(name)}{how} as\n{select}")

    def claim(self, name: str, wait: float) -> bool:
        # Other processes are kept out by the file's lock. For other threads, the name of an
        # attached database is unique within the instance, and is never written to disk.
        token = self.dialect.quote(f"miner claim {self.database}.{self.schema}.{name}")

        def take() -> None:  # one call, so that Ctrl-C cannot come between its two steps
            self._execute(f"attach ':memory:' as {token}").fetchall()
            self.undo_on_close(f"detach {token}")

        try:
            with translated():
                self._worker.call(take)
        except MinerError as error:
            if "already exists" in str(error):
                return False
            raise
        return True
