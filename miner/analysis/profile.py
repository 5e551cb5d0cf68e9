"""Describes a source before it is mined. The user's database is only read.

The counting is done on a copy in a private DuckDB, unless the database is distributed.
"""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import duckdb

from miner.analysis.trials import Level, Trials
from miner.analysis.unstored import Unstored
from miner.engines import Database, Engine
from miner.engines.duckdb import DuckDB
from miner.errors import InputError
from miner.mining.prepare import code_items, copy_source, sum_up
from miner.settings import Reading, Settings
from miner.settings.values import number
from miner.sources import Lines, identify
from miner.sources.command import command
from miner.sources.complaints import UnevenRowsError
from miner.sources.lines import lacks_columns, lines_of, open_rows
from miner.sources.proposal import ColumnSummary, propose, summarise
from miner.sources.rows import copy_as_text, private_duckdb
from miner.store.catalogue import Record
from miner.store.workspace import Workspace

_PERCENTS = (99, 95, 90, 80, 50, 30, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01)
_COMMONEST = 10


@dataclass
class Profile:
    """While the columns to mine are not named, only `columns` and the proposal are filled."""

    command: str = ""  # the `miner mine` command to run next
    options: dict[str, Any] = field(default_factory=dict)  # the same, for `miner.mine`
    rules: int | None = None  # about how many it will give
    notes: list[str] = field(default_factory=list)
    columns: list[ColumnSummary] = field(default_factory=list)
    baskets: int = 0
    items: int = 0
    lines: int = 0  # (basket, item) pairs, each once
    repeats: int = 0
    missing_items: int = 0
    missing_keys: int = 0
    sizes: list[tuple[int, int, int]] = field(default_factory=list)  # from, to, baskets
    commonest: list[tuple[str, int]] = field(default_factory=list)  # item, baskets
    everywhere: list[str] = field(default_factory=list)  # the items in 90% of the baskets
    ladder: list[Level] = field(default_factory=list)


def profile(
    source: object = None, *, db: Any = None, schema: str | None = None, **options: Any
) -> Profile:
    """Describes the input and what each support level would cost, and proposes how to mine it.

    It takes the options of `mine` that say how to read a source, and stores nothing in `db`.

    >>> profile([["a", "b"], ["a", "b"], ["a"]]).commonest
    [('a', 3), ('b', 2)]
    """
    reading = Reading.of(options)
    found = Profile(options=reading.given())
    with private_duckdb() as scratch, ExitStack() as stack:
        engine: Engine = scratch
        if identify(source, reading).in_database:
            # Only the caller's own session sees its temporary tables; a file stays read-only.
            own = isinstance(db, duckdb.DuckDBPyConnection)
            engine = stack.enter_context(Database(db, schema).connect(write=own))
        if lines := _read(source, reading, engine, scratch, found):
            if lines.engine is scratch:
                stack.close()  # so that a file is not held for longer than its copy takes
            _measure(lines, reading, found)
    usual = os.environ.get("MINER_DB", "miner.duckdb")
    place = {"db": db} if isinstance(db, str | os.PathLike) and str(db) != usual else {}
    place |= {"schema": schema} if schema else {}
    found.command = command("mine", source, place | found.options)
    return found


def _read(
    source: object, reading: Reading, engine: Engine, scratch: DuckDB, found: Profile
) -> Lines | None:
    """The lines, where they are to be counted; or else it proposes the options."""
    stays = engine.dialect.distributed
    try:
        with open_rows(source, reading, engine) as (rows, space):
            if lacks_columns(rows, reading):
                found.columns, found.notes = summarise(rows, scratch), space.notes
                found.options = propose(found.columns) | found.options
                return None
            lines = lines_of(source, rows, space, engine if stays else scratch)
            if stays:
                return lines
            copy_as_text(lines.engine, lines.sql, scratch, "source")
    except UnevenRowsError:
        if reading.layout or reading.basket or reading.item:
            raise
        found.notes = ["The rows differ in length, as in a file with a basket on each line."]
        found.options["layout"] = "baskets"
        return None
    return Lines(scratch, "select * from source", lines.notes, lines.review)


def _first_steps(lines: Lines, reading: Reading) -> Workspace:
    """Reads the lines as a run would."""
    in_place = lines.engine.dialect.distributed
    if in_place and reading.max_basket_size and not reading.basket:
        # The rows would be numbered twice in one statement, and not alike.
        raise InputError("On this database, profile takes --max-basket-size only with --basket.")
    kept = ("by", "exclude", "exclude_like", "max_basket_size")
    settings = Settings.of({name: getattr(reading, name) for name in kept})
    record = Record("profile", "", "sql", None, None)
    work = (Unstored if in_place else Workspace)(lines.engine, record, settings, lambda _: None)
    copy_source(work, lines)
    code_items(work, lines)
    sum_up(work)
    work.create("once", "profile/lines", bulky=True)
    work.create("items", "profile/items", bulky=True)
    return work


def _measure(lines: Lines, reading: Reading, found: Profile) -> None:
    work = _first_steps(lines, reading)
    for fate, rows, keyless, _ in work.rows("prepare/summary"):
        found.missing_items += rows if fate == "missing" else 0
        found.missing_keys += keyless
    segments: dict[str | None, int] = dict(work.rows("analysis/sizes"))
    supports: dict[int, int] = dict(work.rows("profile/supports"))
    found.baskets, found.items = sum(segments.values()), sum(supports.values())
    found.lines = sum(baskets * items for baskets, items in supports.items())
    found.repeats = work.contents.line_count - found.lines
    if found.repeats:
        work.note_repeats(found.repeats)
    found.notes = lines.notes + work.contents.notes

    everywhere = _reaching(supports, ceil(number("90%") * found.baskets))
    commonest = work.rows("profile/commonest", most=max(everywhere, _COMMONEST))
    found.commonest = commonest[:_COMMONEST]
    found.everywhere = [item for item, _ in commonest[:everywhere]]
    found.sizes = work.rows("profile/sizes")
    if empty := found.baskets - sum(baskets for *_, baskets in found.sizes):
        found.sizes.insert(0, (0, 0, empty))
    found.ladder = _ladder(work, found.baskets, supports)

    trials = Trials(work, segments, found.ladder)
    if isinstance(work, Unstored):
        found.rules, chosen = trials.by_pairs()
        found.notes.append("Only rules of two items were tried. For more, leave --max-len out.")
    else:
        found.rules, chosen = trials.by_mining(found.items, empty)
    found.options |= chosen


def _reaching(supports: dict[int, int], least: int) -> int:
    return sum(items for baskets, items in supports.items() if baskets >= least)


def _ladder(work: Workspace, baskets: int, supports: dict[int, int]) -> list[Level]:
    """The levels from the first that any item reaches down to two baskets."""
    named: dict[int, str] = {}
    for support in (f"{percent}%" for percent in _PERCENTS):
        if (least := ceil(number(support) * baskets)) >= min(2, baskets):
            named.setdefault(least, support)
    (pairs,) = work.rows("profile/ladder", counts=named)
    items = [_reaching(supports, least) for least in named]
    levels = list(map(Level, named.values(), named, items, pairs, strict=True))
    return [level for level in levels if level.frequent_items] or levels[-1:]
