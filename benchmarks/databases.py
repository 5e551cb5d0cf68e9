"""Gives each timed job a fresh copy of a workload's database, on any engine."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import sqlalchemy as sa

from benchmarks.workloads import Workload, building
from miner.engines import Database, Table

SERVERS = ("postgresql", "mysql", "mariadb")


def rows(db: Any, *statements: str) -> list[tuple[Any, ...]]:
    """The rows of the last statement, on whatever the miner takes as `db`."""
    with Database(db).connect(write=True) as engine:
        return [engine.rows(statement) for statement in statements][-1]


def _reach(url: str, database: str | None = None) -> sa.Engine:
    return sa.create_engine(sa.make_url(url).set(database=database), poolclass=sa.NullPool)


def _original(workload: Workload) -> str:
    return "original_" + "".join(filter(str.isalnum, workload.name.lower()))


def load(workload: Workload, db: Any) -> None:
    with (
        duckdb.connect(workload.prepared(), read_only=True) as source,
        Database(db).connect(write=True, create=True) as engine,
    ):
        engine.load(Table("lines", shared=True), source.sql("from lines").to_arrow_reader(1 << 17))


def original(workload: Workload, engine: str, url: str) -> str:
    """The file, or the database on the server, that jobs copy. It is made on first use."""
    path = workload.prepared().with_suffix(f".{engine}")
    if engine not in SERVERS:
        if not path.exists():
            with building(path) as partial:
                load(workload, f"sqlite:///{partial}")
        return str(path)
    name, admin = _original(workload), _reach(url)
    listed = "select datname from pg_database" if engine == "postgresql" else "show databases"
    if (name,) not in rows(admin, listed):
        rows(admin, f"create database {name}")
        load(workload, _reach(url, name))
        if engine == "postgresql":  # as a table is once it has settled
            rows(_reach(url, name), "vacuum freeze analyze lines")
    return name


@contextmanager
def fresh_copy(source: str, engine: str, url: str, folder: Path) -> Iterator[Any]:
    """An open connection to a copy of an `original`, with nothing left to flush to disk."""
    if engine == "postgresql":
        copy = f"create database bench template {source} strategy file_copy"
        rows(_reach(url), "drop database if exists bench with (force)", copy)
    elif engine in SERVERS:
        copy = f"create table bench.`lines` as select * from {source}.`lines`"
        rows(_reach(url), "drop database if exists bench", "create database bench", copy)
    else:
        path = Path(shutil.copy(source, folder / f"copy.{engine}"))
        with path.open("rb") as file:
            os.fsync(file.fileno())
    if engine == "duckdb":
        with duckdb.connect(path) as connection:
            yield connection.execute("set enable_progress_bar = false")
    else:
        reached = _reach(url, "bench") if engine in SERVERS else _reach(f"sqlite:///{path}")
        with reached.connect() as connection:
            yield connection
