"""PostgreSQL."""

import hashlib
import io
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cached_property, partial
from secrets import token_hex
from typing import TYPE_CHECKING, Any, ClassVar

import duckdb

from miner.dialects.postgres import PostgresDialect
from miner.dialects.standard import Column, Kind
from miner.engines.driver import PLAIN_TIMESTAMPS, DriverEngine
from miner.engines.engine import BATCH_ROWS, Row, Table, not_one_select
from miner.engines.postgres_branches import Stream, branches_for, planning, stretches

if TYPE_CHECKING:
    import pyarrow as pa

_KINDS: dict[str, Kind] = {  # by the type's name, or else by its category
    "smallint": "integer",
    "integer": "integer",
    "bigint": "integer",
    "real": "float",
    "double precision": "float",
    "numeric": "decimal",
    "bytea": "binary",
    "A": "list",
    "B": "boolean",
    "E": "text",
    "S": "text",
}


class Postgres(DriverEngine):
    dialect = PostgresDialect()
    rows_per_second = 4_000_000
    current_schema = "select current_schema()"
    all_schemas = "select nspname from pg_namespace"
    column_types: ClassVar = {
        "int32": "integer",
        "int": "bigint",
        "uint64": "numeric",
        "uint": "bigint",
        "bool": "boolean",
        "float": "double precision",
        "double": "double precision",
        "date": "date",
        **dict.fromkeys(PLAIN_TIMESTAMPS, "timestamp"),
        "string": "text",
        "list<item: int32>": "integer[]",
    }

    def autocommit(self, on: bool) -> bool:
        before = bool(self.driver.autocommit)
        self.driver.autocommit = on
        return before

    def driver_in_transaction(self) -> bool:
        return bool(self.driver.info.transaction_status)

    def cancel(self) -> None:
        self.driver.cancel()

    def is_mistake(self, error: Any) -> bool:
        state = getattr(error.diag, "sqlstate", None) or ""
        return state[:2] in ("0A", "22", "3F", "42") and state != "42501"  # that one is a grant

    def is_busy(self, error: Any) -> bool:
        return error.diag.sqlstate in ("55P03", "40P01")

    @contextmanager
    def swap(self) -> Iterator[None]:
        with self.transaction():
            self.execute("set local lock_timeout = '500ms'")
            yield

    @cached_property
    def _known_types(self) -> dict[int, tuple[Kind, str]]:
        """Each is looked up once, since readers wait while the views are compared and replaced."""
        return {}

    def describe(self, description: Sequence[Any]) -> list[Column]:
        known = self._known_types
        if codes := ", ".join(str(column[1]) for column in description if column[1] not in known):
            for oid, name, category in self.rows(
                f"select oid, oid::regtype::text, typcategory from pg_type where oid in ({codes})"
            ):
                known[oid] = (_KINDS.get(name) or _KINDS.get(category, "other"), name)
        return [Column(column[0], *known[column[1]]) for column in description]

    def columns(self, select: str) -> list[Column]:
        # The server would run every statement in the text. DuckDB splits SQL by the same rules.
        encoded = select.encode()
        if any(encoded[start : start + 1] == b";" for start, _ in duckdb.tokenize(select)):
            raise not_one_select()
        return super().columns(select)

    def prepare_to_write(self, memory: int | None = None) -> None:
        super().prepare_to_write()
        wanted = {
            "work_mem": f"{min((memory or 1 << 30) >> 23, 128)}MB",
            "jit": "off",  # compiling takes longer than most of these statements
            "default_statistics_target": "3",  # hash joins need only rough statistics
            "client_connection_check_interval": "500ms",  # a killed run's statement stops
        }
        compressions = "select enumvals from pg_settings where name = 'default_toast_compression'"
        if "lz4" in self.value(compressions):
            wanted["default_toast_compression"] = "lz4"  # several times faster for packed lines
        (before,) = self.rows("select " + ", ".join(f"current_setting('{n}')" for n in wanted))

        def setting(values: Sequence[str]) -> str:
            pairs = zip(wanted, values, strict=True)
            return "; ".join(f"set {name} = {self.dialect.string(value)}" for name, value in pairs)

        self.undo_on_close(setting(before))
        self.execute(setting(list(wanted.values())))

    def streaming_cursor(self) -> Any:
        name = f"miner_{token_hex(4)}"
        if self.connection.dialect.driver == "psycopg2":  # which knows of no explicit BEGIN
            return self.driver.cursor(name, withhold=True)
        return self.driver.cursor(name, binary=True)

    def _under(self, *settings: str) -> AbstractContextManager[None]:
        """A transaction with these settings. One that is open already is left as it is."""
        if self.driver_in_transaction():
            return nullcontext()
        return self.transaction("; set local ".join([self.begin, *settings]))

    def chunks(self, sql: str, size: int = BATCH_ROWS) -> Iterator[list[Row]]:
        with self._under("cursor_tuple_fraction = 1"):
            yield from super().chunks(sql, size)

    def lists(self, select: str, *columns: str, branches: int = 1) -> Generator[list[pa.ListArray]]:
        from miner.engines.postgres_binary import sent_arrays

        sent = ", ".join(f"array_send({column})" for column in columns)
        sql = f"select {sent} from (\n{select}\n) as listed"
        able = getattr(self.connection.dialect.loaded_dbapi, "capabilities", None)  # psycopg 3
        streams = branches > 1 and able and able.has_stream_chunked()
        cursor = Stream(self.cursor()) if streams else self.streaming_cursor()
        with (
            self._under("cursor_tuple_fraction = 1", *planning(branches)),
            closing(self.fetched(cursor, sql, 1024)) as chunks,
        ):
            for rows in chunks:
                yield [sent_arrays(arrays) for arrays in zip(*rows, strict=True)]

    def _in_schema(self) -> str:
        schema = self.dialect.string(self.schema)
        return f"c.relnamespace = (select oid from pg_namespace where nspname = {schema})"

    def objects(self, *prefixes: str) -> dict[str, str | None]:
        wanted = " or ".join(
            f"starts_with(lower(relname), {self.dialect.string(p)})" for p in prefixes
        )
        # What a view reads stands for its definition, which cannot be had without a lock.
        return dict(
            self.rows(f"""
                select lower(relname), case when relkind = 'v' then (
                    select coalesce(string_agg(d.refobjid::regclass::text, ' '), '')
                    from pg_rewrite as r
                    join pg_depend as d on d.objid = r.oid and d.classid = 'pg_rewrite'::regclass
                    where r.ev_class = c.oid and d.refclassid = 'pg_class'::regclass
                ) end
                from pg_class as c
                where {self._in_schema()} and ({wanted})
                    and not (relkind = 'i' and starts_with(relname, 'miner_'))""")
        )

    def relations(self) -> list[tuple[str, ...]]:
        return self.rows(
            "select nspname, relname from pg_class join pg_namespace as n on n.oid = relnamespace "
            "where relkind in ('r', 'v', 'm', 'p', 'f') "
            "and nspname not in ('pg_catalog', 'information_schema')"
        )

    def search_path(self) -> list[tuple[str, ...]]:
        return self.rows("select unnest(current_schemas(true))::text")

    def branches_for(self, rows: int) -> int:
        return branches_for(rows)

    def stretches(self, table: str) -> list[str]:
        return stretches(self, table)

    def creation(self, table: Table) -> str:
        # A crash of the server empties an unlogged table, so no result lives in one.
        return f"create {'unlogged ' * table.scratch}table {self.qualified(table.name)}"

    def create(self, table: Table, select: str) -> int:
        with self._making(table):
            return self.changed(f"{self.creation(table)} as\n{select}")

    def load(self, table: Table, data: pa.RecordBatchReader) -> None:
        from miner.engines.arrow import as_csv
        from miner.engines.postgres_binary import can_encode, encoded

        def copy(form: str, sent: bytes) -> None:
            sql = f"{self.comment}copy {self.qualified(table.name)} from stdin (format {form})"
            with closing(self.driver.cursor()) as cursor:
                if self.connection.dialect.driver == "psycopg2":
                    cursor.copy_expert(sql, io.BytesIO(sent))
                else:
                    with cursor.copy(sql) as stream:
                        stream.write(sent)

        with self._making(table):
            self.execute(f"{self.creation(table)} ({self.column_list(data.schema)})")
            for batch in filter(len, data):
                if can_encode(batch):
                    self.call(partial(copy, "binary", encoded(batch)))
                else:
                    self.call(partial(copy, "csv, encoding 'utf8'", as_csv(batch)))

    def index(self, table: Table) -> None:
        # The joins are hash joins, which need statistics and no index. Those of arrays are slow.
        name = self.qualified(table.name)
        columns = super().columns(f"select * from {name}") if table.bulky else []
        plain = ", ".join(self.dialect.quote(each.name) for each in columns if each.kind != "list")
        self.execute(f"analyze {name} ({plain})" if plain else f"analyze {name}")

    @contextmanager
    def _making(self, table: Table) -> Iterator[None]:
        """One transaction, so that the default privileges are taken back before they are seen."""
        # The commit need not wait for the disk. The one that records the table does, for both.
        with self._under("synchronous_commit = off", *planning(table.branches)):
            yield
            if not table.shared:
                self._revoke(table.name)
            self.index(table)

    def _grants(self, name: str) -> list[Row]:
        """(role, privilege, may pass it on), for all but the owner."""
        return self.rows(f"""
            select case grantee when 0 then 'public' else grantee::regrole::text end,
                privilege_type || coalesce(' (' || quote_ident(attname) || ')', ''), is_grantable
            from pg_class as c,
                lateral (
                    select c.relacl as acl, null::name as attname
                    union all select attacl, attname from pg_attribute where attrelid = c.oid
                ) as granted,
                aclexplode(acl)
            where {self._in_schema()} and relname = {self.dialect.string(name)}
                and grantee <> relowner""")

    def _revoke(self, name: str) -> None:
        if roles := {role for role, *_ in self._grants(name)}:
            self.execute(f"revoke all on {self.qualified(name)} from {', '.join(roles)}")

    def _types(self, select: str) -> list[str]:
        return [column.type for column in super().columns(select)]

    def point_view(self, name: str, select: str, *, shared: bool) -> None:
        view = self.qualified(name)
        if self.value(f"select to_regclass({self.dialect.string(view)}) is null"):
            self.execute(f"create view {view} as\n{select}")
            if not shared:
                self._revoke(name)
            return
        before = self._types(f"select * from {view}")
        if self._types(select)[: len(before)] == before:
            super().point_view(name, select, shared=shared)
            return
        grants = self._grants(name)
        self.execute(f"drop view {view}; create view {view} as\n{select}")
        self._revoke(name)
        for role, privilege, passes_on in grants:
            self.execute(f"grant {privilege} on {view} to {role}{' with grant option' * passes_on}")

    def must_recreate(self, view: str, column: str, select: str) -> bool:
        return self._types(f"select {column} from {self.qualified(view)}") != self._types(select)

    def dependents(self, names: Sequence[str]) -> list[tuple[str, str]]:
        return self.rows(f"""
            select distinct coalesce(
                case when v.relnamespace = c.relnamespace then v.relname::text end,
                v.oid::regclass::text,
                pg_describe_object(d.classid, d.objid, 0)
            ), c.relname::text
            from pg_class as c
            join pg_depend as d on d.deptype = 'n' and (d.refclassid, d.refobjid)
                in (('pg_class'::regclass, c.oid), ('pg_type'::regclass, c.reltype))
            left join pg_rewrite as r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
            left join pg_class as v on v.oid = r.ev_class
            where {self._in_schema()} and c.relname in ({self.dialect.literals([*names, ""])})
                and v.oid is distinct from c.oid""")

    def claim(self, name: str, wait: float) -> bool:
        key = int(hashlib.sha256(f"miner\0{self.schema}\0{name}".encode()).hexdigest()[:15], 16)
        deadline = time.monotonic() + wait
        self.undo_on_close(f"select pg_advisory_unlock({key})")
        while not self.value(f"select pg_try_advisory_lock({key})"):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True
