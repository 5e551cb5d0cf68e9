"""The functions behind `import miner`. The command line is a thin layer over these."""

from __future__ import annotations  # or inspect.signature() fails on the types imported late

from typing import TYPE_CHECKING, Any

from miner.engines import Database, Engine
from miner.errors import InputError, suggest
from miner.events import Listener, log
from miner.listings.listing import Listing, Query
from miner.mining import job
from miner.run import Run
from miner.settings import Settings
from miner.settings.mining import LIMITS
from miner.settings.options import flag, parsed
from miner.settings.values import run_name, text
from miner.sources import identify
from miner.store.catalogue import RUN_COLUMNS, RUNS, Catalogue, Record
from miner.store.outputs import drop_output
from miner.store.slot import Slot

if TYPE_CHECKING:
    from miner.analysis.findings import Findings


def mine(
    source: object = None,
    *,
    db: Any = None,
    name: str | None = None,
    schema: str | None = None,
    progress: Listener = log,
    **options: Any,
) -> Run:
    """Mines a table, view, file, frame or iterable of baskets, and stores every pass in `db`.

    `db` is a DuckDB file or connection, or a SQLAlchemy URL, engine or connection; without it the
    run is kept in memory. Each flag of `miner mine` is a keyword, such as `min_support="0.5%"`.

    >>> mine([["a", "b"], ["a", "b"], ["a"]], min_count=2)
    <Run 'run': 3 baskets, 3 itemsets, 2 rules>
    """
    settings = Settings.of(options)
    chosen = None if name is None else parsed("name", run_name, name)
    origin = identify(source, settings)
    database = Database(db, schema)
    with database.connect(write=True, create=not origin.in_database) as engine:
        return Run(database, job.start(engine, source, origin, chosen, settings, progress))


def open_run(db: Any, name: str | None = None, *, schema: str | None = None) -> Run:
    """A complete run: the one of that name, or the latest."""
    database = Database(db, schema)
    with database.connect() as engine:
        records = _records(engine, name)
    if complete := [record for record in records if record.status == "complete"]:
        return Run(database, complete[-1])
    name = records[-1].name
    raise InputError(f"The run {name!r} is not complete. To finish it: miner resume --name {name}")


def resume(
    db: Any,
    name: str | None = None,
    *,
    schema: str | None = None,
    progress: Listener = log,
    **limits: Any,
) -> Run:
    """Finishes a stopped run, the latest by default. Its limits may be changed."""
    limits = {option: value for option, value in limits.items() if value is not None}
    Settings.of(limits)
    for option in limits.keys() - LIMITS:
        raise InputError(f"{flag(option)} cannot change when a run is resumed. Mine it again.")
    database = Database(db, schema)
    with database.connect(write=True) as engine:
        engine.prepare_to_write()
        records = _records(engine, name)
        unfinished = [record for record in records if record.status in ("running", "stopped")]
        return Run(database, job.resume(engine, (unfinished or records)[-1].name, limits, progress))


def drop(db: Any, name: str | None = None, *, schema: str | None = None) -> None:
    """Removes a run's views and tables, with whatever stopped runs of that name left."""
    if name is None:
        raise InputError("Say which run to drop, with --name. `miner runs` lists them.")
    with Database(db, schema).connect(write=True) as engine:
        engine.prepare_to_write()
        if Catalogue(engine).records(name.lower()) or not drop_output(engine, name):
            Slot(engine, _records(engine, name, retired=True)[-1].name).clear()


def runs(db: Any, *, schema: str | None = None) -> Listing:
    """The rows of `miner_runs`, latest first."""
    database = Database(db, schema)
    with database.connect() as engine:
        if not Catalogue(engine).exists:
            nothing = ", ".join(f"null as {column}" for column in RUN_COLUMNS)
            return Listing(database, f"select {nothing} limit 0")
        return Listing(
            database, f"select * from {engine.qualified(RUNS)} order by started_at desc, name"
        )


def diff(
    old: Run | str,
    new: Run | str,
    *,
    db: Any = None,
    name: str | None = None,
    schema: str | None = None,
    **options: Any,
) -> Findings:
    """The rules that are new, gone, stronger or weaker, from one run or segment to another.

    `old` and `new` are runs, or names of runs in `db`; with `name`, segments of that run.
    """
    if db is None and not (isinstance(old, Run) and isinstance(new, Run)):
        raise InputError("To compare runs by their names, pass db=.")
    if name is not None:
        run = open_run(db, name, schema=schema)
        return run.diff(run, **options | {"old_segment": old, "new_segment": new})
    old, new = (
        r if isinstance(r, Run) else open_run(db, str(r), schema=schema) for r in (old, new)
    )
    return old.diff(new, **options)


def query(sql: str, db: Any = None) -> Listing:
    """The rows of exactly one SELECT, run read-only."""
    return Query(Database(db), parsed("query", text, sql).strip().removesuffix(";"))


def _records(engine: Engine, name: str | None, *, retired: bool = False) -> list[Record]:
    """The runs of a name, or all; never none."""
    records = [each for each in Catalogue(engine).records() if retired or each.status != "retired"]
    if named := [record for record in records if name is None or record.name == name.lower()]:
        return named
    if not records:
        raise InputError("There are no runs in this database. Check --db, or run `miner mine`.")
    known = sorted({record.name for record in records})
    hint = suggest(str(name), known) or f" The runs are: {', '.join(known)}."
    raise InputError(f"There is no run {name!r}.{hint}")
