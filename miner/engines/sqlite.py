"""SQLite."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from miner.dialects.sqlite import SQLiteDialect
from miner.dialects.standard import Column
from miner.engines.driver import DriverEngine
from miner.engines.engine import Table
from miner.errors import DatabaseError


class SQLite(DriverEngine):
    dialect = SQLiteDialect()
    rows_per_second = 1_500_000
    placeholder = "?"
    begin = "begin immediate"
    current_schema = "select 'main'"
    all_schemas = "select name from pragma_database_list"
    column_types: ClassVar = {
        "int": "integer",
        "uint": "integer",
        "bool": "integer",
        "float": "real",
        "double": "real",
        "binary": "blob",
        "string": "text",
    }

    def autocommit(self, on: bool) -> bool:
        before = self.driver.isolation_level is None
        if on and not before:
            self._begin_mode = self.driver.isolation_level
        if on != before:
            self.driver.isolation_level = None if on else self._begin_mode
        return before

    def driver_in_transaction(self) -> bool:
        return bool(self.driver.in_transaction)

    def cancel(self) -> None:
        self.driver.interrupt()

    def start[T](self, work: Callable[[], T]) -> Callable[[], T]:
        return partial(self.call, work)

    def call[T](self, work: Callable[[], T]) -> T:
        # A connection may be tied to its thread. Any Python callback lets a signal's handler
        # run, and SQLite stops the statement when that raises.
        try:
            self.driver.set_progress_handler(lambda: 0, 100_000)
            try:
                return work()
            finally:
                self.driver.set_progress_handler(None, 0)
        except (sqlite3.Error, OverflowError) as error:
            if str(error) == "interrupted":
                raise KeyboardInterrupt from None
            raise self.translated(error) from error

    def is_mistake(self, error: Any) -> bool:
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR

    def is_busy(self, error: Any) -> bool:
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY

    def describe(self, description: Sequence[Any]) -> list[Column]:
        return [Column(name, "other") for name, *_ in description]

    @contextmanager
    def read_only(self) -> Iterator[None]:
        before = self.value("pragma query_only")
        self.execute("pragma query_only = 1")
        try:
            yield
        finally:
            self.execute(f"pragma query_only = {before}")

    def in_view(self, name: str) -> str:
        return self.dialect.quote(name)  # so that the file can be attached under any name

    def objects(self, *prefixes: str) -> dict[str, str | None]:
        found = self.rows(
            "select lower(name), case when type = 'view' then sql end "
            f"from {self.qualified('sqlite_master')} "
            "where tbl_name = name or name not like 'miner%'"
        )
        return {name: sql for name, sql in found if name.startswith(prefixes)}

    def relations(self) -> list[tuple[str, ...]]:
        return self.rows("select schema, name from pragma_table_list where name not like 'sqlite%'")

    def search_path(self) -> list[tuple[str, ...]]:
        return [("temp",), *self.rows(self.all_schemas)]

    def files(self) -> list[Path]:
        paths = self.rows("select file from pragma_database_list where file <> ''")
        return [Path(path + end) for (path,) in paths for end in ("", "-wal", "-journal")]

    def create(self, table: Table, select: str) -> int:
        self.execute(f"{self.creation(table)} as\n{select}")
        self.index(table)
        return int(self.value(f"select count(*) from {self.qualified(table.name)}"))

    def index(self, table: Table) -> None:
        for n, key in enumerate(table.keys):
            name = self.qualified(f"{table.name}_key{n}")
            self.execute(f"create index {name} on {self.dialect.quote(table.name)} ({key})")

    def point_view(self, name: str, select: str, *, shared: bool) -> None:
        self.drop("view", name)
        self.execute(f"create view {self.qualified(name)} as\n{select}")

    def claim(self, name: str, wait: float) -> bool:
        # SQLite's own file locks work on every system and end with the process, so the claim
        # is an exclusive transaction on an empty database beside the user's.
        schema = self.dialect.string(self.schema)
        file = self.value(f"select file from pragma_database_list where name = {schema}")
        if not file:  # in memory, where there is no other connection
            return True
        path = Path(f"{file}-claim-{hashlib.sha256(name.encode()).hexdigest()[:12]}")
        try:
            lock = self.on_close.enter_context(closing(sqlite3.connect(path, timeout=wait)))
            opened = path.stat()
            lock.execute("pragma journal_mode = off")
            lock.execute("begin exclusive")
            if not os.path.samestat(opened, path.stat()):
                raise FileNotFoundError
        except FileNotFoundError:  # its last holder has just removed it
            return self.claim(name, wait)
        except sqlite3.OperationalError as error:
            if self.is_busy(error):
                return False
            raise DatabaseError(f"Cannot lock {path}: {error}") from error
        self.on_close.callback(_remove, path)
        return True


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        path.unlink()
