"""MySQL and MariaDB."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from miner.dialects.mysql import MINING, READING, MariaDBDialect, MySQLDialect
from miner.dialects.standard import Column, Kind
from miner.engines.driver import PLAIN_TIMESTAMPS, DriverEngine
from miner.engines.engine import Table
from miner.errors import DatabaseError

if TYPE_CHECKING:
    import pyarrow as pa

_KINDS: dict[Kind, tuple[int, ...]] = {  # the protocol's type codes
    "integer": (1, 2, 3, 8, 9, 13),
    "float": (4, 5),
    "decimal": (0, 246),
    "text": (15, 245, 247, 248, 249, 250, 251, 252, 253, 254),
}
_MISTAKES = (1052, 1054, 1060, 1064, 1111, 1146, 1241, 1267, 1305, 1327, 1582, 1630)
_SYSTEM_SCHEMAS = "('information_schema', 'mysql', 'performance_schema', 'sys')"
# A quoted name, which stays; or a string or a comment.
_NOT_CODE = r"(`[^`]*`)|'(?:[^'\\]|\\.)*'|/\*(?!M?!).*?\*/|(?:--\s|#)[^\n]*"
_KEY_CHARACTERS = 191
_INSERT_ROWS = 20_000  # well within the smallest max_allowed_packet in use


class MySQL(DriverEngine):
    dialect = MySQLDialect()
    transactional_ddl = False
    rows_per_second = 1_000_000
    current_schema = "select database()"
    all_schemas = "select schema_name from information_schema.schemata"
    column_types: ClassVar = {
        "int32": "integer",
        "int": "bigint",
        "uint": "bigint unsigned",
        "bool": "boolean",
        "float": "double",
        "double": "double",
        "date": "date",
        **dict.fromkeys(PLAIN_TIMESTAMPS, "datetime(6)"),
        "binary": "longblob",
        "string": "longtext character set utf8mb4",
    }
    isolation_variable = "transaction_isolation"

    def autocommit(self, on: bool) -> bool:
        before = bool(self.driver.get_autocommit())
        self.driver.autocommit(on)
        return before

    def driver_in_transaction(self) -> bool:
        return bool(getattr(self.driver, "server_status", 0) & 1)

    @cached_property
    def _second(self) -> Any:
        """A cursor on another connection, outside the caller's pool."""
        try:
            other = self.connection.engine.pool.recreate().connect()
        except self._error as error:
            raise DatabaseError(f"A run needs two connections: {error}") from None
        self.on_close.callback(other.invalidate)
        return other.cursor()

    def cancel(self) -> None:
        self._second.execute(f"kill query {self.driver.thread_id()}")

    def is_mistake(self, error: Any) -> bool:
        return error.args[0] in _MISTAKES

    def is_busy(self, error: Any) -> bool:
        return error.args[:1] in ((1205,), (1213,))

    @contextmanager
    def swap(self) -> Iterator[None]:
        before = self.value("select @@session.lock_wait_timeout")
        self.execute("set session lock_wait_timeout = 1")
        try:
            yield
        finally:
            self.execute(f"set session lock_wait_timeout = {before}")

    def describe(self, description: Sequence[Any]) -> list[Column]:
        kinds = {code: kind for kind, codes in _KINDS.items() for code in codes}
        return [Column(name, kinds.get(code, "other")) for name, code, *_ in description]

    def columns(self, select: str) -> list[Column]:
        # The protocol has one type code for text and bytes; CHARSET tells them apart.
        found = super().columns(select)
        asked = ", ".join(f"charset(probed.{self.dialect.quote(each.name)})" for each in found)
        (charsets,) = self.rows(
            f"select {asked} from (select 1) as one "
            f"left join (select * from (\n{select}\n) as inside limit 0) as probed on true"
        )
        return [
            Column(each.name, "binary") if (each.kind, charset) == ("text", "binary") else each
            for each, charset in zip(found, charsets, strict=True)
        ]

    def _set(self, wanted: dict[str, Any]) -> None:
        """Changes settings until `close`."""
        (before,) = self.rows(f"select {', '.join(f'@@session.{n}' for n in wanted)} limit 1")

        def setting(values: Sequence[Any]) -> str:
            pairs = zip(wanted, values, strict=True)
            return "set " + ", ".join(f"session {n} = {self.dialect.literal(v)}" for n, v in pairs)

        self.undo_on_close(setting(before))
        self.execute(setting(list(wanted.values())))

    def standardise(self) -> None:
        self._set(READING)

    def prepare_to_write(self, memory: int | None = None) -> None:
        super().prepare_to_write()
        # At a higher level, CREATE TABLE ... SELECT locks the rows that it reads.
        self._set({self.isolation_variable: "READ-COMMITTED", **MINING})
        if ("sql_require_primary_key", "ON") in self.rows("show variables like 'sql_require_%'"):
            self._set({"sql_generate_invisible_primary_key": 1})

    def streaming_cursor(self) -> Any:
        cursors = import_module(f"{self.connection.dialect.loaded_dbapi.__name__}.cursors")
        return self.driver.cursor(cursors.SSCursor)

    def objects(self, *prefixes: str) -> dict[str, str | None]:
        # MariaDB waits for a table that is being made before it tells more than its name.
        here = f"table_schema = {self.dialect.string(self.schema)}"
        listed = self.rows(f"select table_name from information_schema.tables where {here}")
        names = [name for (name,) in listed if name.lower().startswith(prefixes)]
        others = [name for name in names if not re.match(r"miner_[0-9a-f]{10}_", name)]
        views = self.rows(
            "select table_name, view_definition from information_schema.views "
            f"where {here} and table_name in ({self.dialect.literals([*others, ''])})"
        )
        return dict.fromkeys(map(str.lower, names)) | {name.lower(): sql for name, sql in views}

    def relations(self) -> list[tuple[str, ...]]:
        return self.rows(
            "select table_schema, table_name from information_schema.tables "
            f"where table_schema not in {_SYSTEM_SCHEMAS}"
        )

    def search_path(self) -> list[tuple[str, ...]]:
        return [(self.value(self.current_schema) or self.schema,)]

    def create(self, table: Table, select: str) -> int:
        count = self.changed(f"{self.creation(table)} as\n{select}")
        self.index(table)
        return count

    def insert(self, name: str, batch: pa.RecordBatch) -> None:
        from miner.engines.arrow import only_numerals, values_list

        if not all(map(only_numerals, batch.columns)):
            super().insert(name, batch)
            return
        for start in range(0, len(batch), _INSERT_ROWS):
            self.execute(
                f"insert into {name} values {values_list(batch.slice(start, _INSERT_ROWS))}"
            )

    def index(self, table: Table) -> None:
        if table.keys:
            self._add_keys(table)
        # A new table passes for empty until then, and is joined without regard to any index.
        self.execute(f"analyze table {self.qualified(table.name)}")

    def _add_keys(self, table: Table) -> None:
        long_text = {
            name
            for (name,) in self.rows(
                "select column_name from information_schema.columns "
                f"where table_schema = {self.dialect.string(self.schema)} "
                f"and table_name = {self.dialect.string(table.name)} "
                f"and character_maximum_length > {_KEY_CHARACTERS}"
            )
        }

        def indexed(key: str) -> str:
            parts = key.split(", ")
            return ", ".join(f"{p}({_KEY_CHARACTERS})" if p in long_text else p for p in parts)

        added = ", ".join(f"add index ({indexed(key)})" for key in table.keys)
        self.execute(f"alter table {self.qualified(table.name)} {added}")

    def claim(self, name: str, wait: float) -> bool:
        # The server notices a killed client only between statements. So the claim is on an idle
        # connection, and a second lock shows which session a dead run has left working.
        digest = hashlib.sha256(f"{self.schema}\0{name}".encode()).hexdigest()[:40]
        claim, work = f"'miner claim {digest}'", f"'miner work {digest}'"

        def beside(sql: str) -> Any:
            return self.call(lambda: self._second.execute(sql) and self._second.fetchall()[0][0])

        beside("set session wait_timeout = 2000000")
        if not beside(f"select get_lock({claim}, {wait})"):
            return False
        if orphan := self.value(f"select is_used_lock({work})"):
            with suppress(DatabaseError):  # it has ended meanwhile, or is another user's
                self.execute(f"kill {orphan}")
        self.undo_on_close(f"do release_lock({work})")
        return bool(self.value(f"select get_lock({work}, {10 * wait})"))

    def check_privacy(self, sql: str) -> None:
        if self.schema_given:
            return
        code = re.sub(_NOT_CODE, lambda found: found[1] or " ", sql, flags=re.DOTALL).lower()
        code = re.sub(r'[`"]|\s+(?=\.)|(?<=\.)\s+', "", code)
        for other, table in self.relations():
            name = f"{other}.{table}".lower()
            if (
                other != self.schema
                and name in code
                and re.search(rf"(?<![\w$.]){re.escape(name)}(?![\w$])", code)
            ):
                raise self.exposes(other, self.schema)


class MariaDB(MySQL):
    dialect = MariaDBDialect()
    isolation_variable = "tx_isolation"
