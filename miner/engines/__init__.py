"""The connection: `Database` turns what the user passed as `db` into an `Engine`."""

from miner.dialects.standard import Column, Dialect, Kind
from miner.engines.database import Database
from miner.engines.engine import Engine, Row, Table

__all__ = ["Column", "Database", "Dialect", "Engine", "Kind", "Row", "Table"]
