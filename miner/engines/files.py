"""Opens a database that is a file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from miner.errors import DatabaseError, InputError, missing

PRIVATE = 0o600  # a new file will hold a copy of the baskets


@contextmanager
def database_file(path: Path, create: bool) -> Iterator[None]:
    """Refuses a missing file unless it may be made, and then leaves none after bad input."""
    is_new = not path.exists()
    if not (path.is_file() or (create and is_new and path.parent.is_dir())):
        raise missing(path, "database file")
    try:
        yield
    except InputError:
        # Another process may have begun to use it, so it goes only if nothing was ever stored.
        if is_new and path.exists() and path.stat().st_size <= 3 * 4096:
            path.unlink()
        raise


def open_duckdb(path: Path, *, write: bool) -> duckdb.DuckDBPyConnection:
    is_new = not path.exists()
    try:
        connection = _connect(path, write)
    except duckdb.Error as error:
        raise _explained(path, str(error)) from None
    if is_new:
        path.chmod(PRIVATE)
    opened = "select type, path from duckdb_databases() where database_name = current_database()"
    kind, file = connection.execute(opened).fetchall()[0]
    if kind != "duckdb" or not file:  # DuckDB shows a data file as a database in memory
        connection.close()
        raise _explained(path, f"it is a {kind if file else 'data'} file")
    return connection


def _connect(path: Path, write: bool) -> duckdb.DuckDBPyConnection:
    # DuckDB would download an extension to open another engine's file.
    config: dict[str, Any] = {"autoinstall_known_extensions": False}
    if not path.exists():  # the user's other tools may embed an older DuckDB
        config["storage_compatibility_version"] = "v1.4.0"
    # If this process has the file open already, it must be opened in the same way.
    for read_only in (not write, False):
        with suppress(duckdb.ConnectionException):
            return duckdb.connect(path, read_only=read_only, config=config)
        with suppress(duckdb.ConnectionException):
            return duckdb.connect(path, read_only=read_only)
    raise DatabaseError(
        f"{path} is open in this process, read-only or with other settings. "
        "Pass that connection as db, or close it."
    )


def _explained(path: Path, reason: str) -> Exception:
    if "Conflicting lock" in reason:
        holder = re.search(r" \(PID \d+\)", reason)
        return DatabaseError(
            f"{path} is locked by another program{holder[0] if holder else ''}. DuckDB lets one "
            "process write a file, and none read beside it. Close that program and try again."
        )
    if "sqlite" in reason.replace(str(path), ""):
        return InputError(f"{path} is a SQLite file. Pass it as: --db sqlite:///{path}")
    return InputError(f"Cannot open {path} as a DuckDB database: {reason}")
