"""Association rules, mined inside your database, with every pass stored as a table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from miner.errors import DatabaseError, InputError, Interrupted, LimitError, MinerError

if TYPE_CHECKING:
    from miner.analysis.profile import profile
    from miner.api import diff, drop, mine, open_run, query, resume, runs
    from miner.listings.listing import Listing
    from miner.pipelines.dbt import export_dbt
    from miner.pipelines.script import export_sql
    from miner.run import Run
    from miner.shop import demo
    from miner.synthetic import generate

__all__ = [
    "DatabaseError",
    "InputError",
    "Interrupted",
    "LimitError",
    "Listing",
    "MinerError",
    "Run",
    "demo",
    "diff",
    "drop",
    "export_dbt",
    "export_sql",
    "generate",
    "mine",
    "open_run",
    "profile",
    "query",
    "resume",
    "runs",
]

_HOMES = {
    "Listing": "listings.listing",
    "Run": "run",
    "demo": "shop",
    "export_dbt": "pipelines.dbt",
    "export_sql": "pipelines.script",
    "generate": "synthetic",
    "profile": "analysis.profile",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `miner --help` starts no database driver.
    if name not in __all__:
        raise AttributeError(f"module 'miner' has no attribute {name!r}")
    return getattr(import_module(f"miner.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
