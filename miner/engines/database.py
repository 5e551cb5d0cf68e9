"""Opens whatever the user passed as `db`, for the length of one operation."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from miner.engines.duckdb import DuckDB, translated
from miner.engines.engine import Engine
from miner.engines.files import database_file, open_duckdb
from miner.errors import InputError, Interrupted


class Database:
    """A database that can be connected to. It holds no connection, and no lock, of its own."""

    def __init__(self, db: Any = None, schema: str | None = None) -> None:
        self.schema = schema
        if isinstance(db, str) and db.startswith("duckdb:///"):
            db = db.removeprefix("duckdb:///")
        if db is None or db == ":memory:":
            db = duckdb.connect()
        if isinstance(db, os.PathLike) or (isinstance(db, str) and "://" not in db):
            if "password=" in str(db) or ("@" in str(db) and ":" in str(db).split("@")[0][2:]):
                raise InputError("--db is neither a file nor a URL such as postgresql://host/shop.")
            db = Path(db).expanduser().absolute()
        elif isinstance(db, duckdb.DuckDBPyConnection):
            with closing(DuckDB(db)) as engine:
                self._place = ".".join(map(engine.dialect.quote, engine.place))
        self.given = db

    @contextmanager
    def connect(self, *, write: bool = False, create: bool = False) -> Iterator[Engine]:
        """`write` gives the caller's own session, and `create` lets a missing file be made."""
        try:
            with ExitStack() as stack:
                engine = stack.enter_context(closing(self._open(stack, write, create)))
                engine.standardise()
                yield engine
        except KeyboardInterrupt as stop:
            raise stop if isinstance(stop, Interrupted) else Interrupted("Interrupted.") from None

    def _open(self, stack: ExitStack, write: bool, create: bool) -> Engine:
        db = self.given
        if isinstance(db, Path):
            stack.enter_context(database_file(db, create))
            return DuckDB(stack.enter_context(open_duckdb(db, write=write)), self.schema)
        if isinstance(db, duckdb.DuckDBPyConnection):
            return DuckDB(db if write else self._beside(db, stack), self.schema)
        from miner.engines.alchemy import open_engine  # SQLAlchemy is slow to import

        return open_engine(db, self.schema, stack, create)

    def _beside(self, db: duckdb.DuckDBPyConnection, stack: ExitStack) -> duckdb.DuckDBPyConnection:
        """A second session, so that the caller's statements do not disturb a lazy listing."""
        with translated():
            cursor = stack.enter_context(db.cursor())
            cursor.execute(f"use {self._place}").fetchall()
        return cursor
