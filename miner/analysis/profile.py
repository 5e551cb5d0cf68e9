"""Describes a source before it is mined, in a private DuckDB: the user's database is only read."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from math import ceil
from secrets import token_hex
from typing import Any

import duckdb

from miner.engines import Database, Engine, Table
from miner.engines.duckdb import DuckDB
from miner.errors import LimitError
from miner.mining import job
from miner.settings import Reading, Settings
from miner.settings.values import number
from miner.sources import identify
from miner.sources.command import command
from miner.sources.complaints import UnevenRowsError
from miner.sources.lines import lacks_columns, lines_of, open_rows
from miner.sources.proposal import ColumnSummary, propose, summarise
from miner.sources.rows import copy_as_text, private_duckdb
from miner.store.catalogue import Record
from miner.store.tables import Tables
from miner.templates import render

_PERCENTS = (99, 95, 90, 80, 50, 30, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01)
_CONFIDENCES = ("0.5", "0.7", "0.9", "0.3", "0.2", "0.1")  # in the order of preference
_FEWEST_RULES, _MOST_RULES = 30, 1000  # what someone can make use of
_FAR_TOO_MANY = 50_000
_TRIAL_BASKETS, _TRIAL_PAIRS = 100_000, 2_000_000


@dataclass(frozen=True)
class Level:
    """What a support level would cost."""

    support: str
    min_count: int
    frequent_items: int
    pairs_to_count: int  # the work of pass 2

    @property
    def candidate_pairs(self) -> int:
        return self.frequent_items * (self.frequent_items - 1) // 2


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
    with private_duckdb() as scratch:
        with ExitStack() as stack:
            engine: Engine = scratch
            if identify(source, reading).in_database:
                # Only the caller's own session sees its temporary tables; a file stays read-only.
                own = isinstance(db, duckdb.DuckDBPyConnection)
                engine = stack.enter_context(Database(db, schema).connect(write=own))
            keys = _read(source, reading, engine, scratch, found)
        if keys:
            _measure(scratch, reading, keys, found)
    usual = os.environ.get("MINER_DB", "miner.duckdb")
    place = {"db": db} if isinstance(db, str | os.PathLike) and str(db) != usual else {}
    place |= {"schema": schema} if schema else {}
    found.command = command("mine", source, place | found.options)
    return found


def _read(
    source: object, reading: Reading, engine: Engine, scratch: DuckDB, found: Profile
) -> list[str]:
    """Copies the lines to the table `source`, and gives its key; or else proposes the options."""
    try:
        with open_rows(source, reading, engine) as (rows, space):
            if lacks_columns(rows, reading):
                found.columns, found.notes = summarise(rows, scratch), space.notes
                found.options = propose(found.columns) | found.options
                return []
            lines = lines_of(source, rows, space, scratch)
            names = copy_as_text(lines.engine, lines.sql, scratch, "source")
    except UnevenRowsError:
        if reading.layout or reading.basket or reading.item:
            raise
        found.notes = ["The rows differ in length, as in a file with a basket on each line."]
        found.options["layout"] = "baskets"
        return []
    if lines.review:
        lines.review("(select item, count(*) as line_count from source group by item)")
    found.notes = lines.notes
    return [name for name in names if name.startswith("basket")]


def _mine(scratch: Engine, table: str, name: str, **options: Any) -> Record:
    settings = Settings.of({"item": "item", "method": "sql", **options})
    return job.start(scratch, table, identify(table, settings), name, settings, lambda _: None)


def _measure(scratch: Engine, reading: Reading, keys: list[str], found: Profile) -> None:
    by = reading.by and "segment"
    kept = {name: getattr(reading, name) for name in ("exclude", "exclude_like", "max_basket_size")}
    run = _mine(scratch, "source", "pass1", basket=keys, by=by, max_len=1, no_rules=True, **kept)
    found.notes += run.contents.notes
    found.baskets = run.contents.baskets
    for fate, rows, keyless, _ in scratch.rows(Tables(scratch, run).sql("prepare/summary")):
        found.missing_items += rows if fate == "missing" else 0
        found.missing_keys += keyless

    found.lines = scratch.create(Table("lines"), "select segment, basket, item from pass1_baskets")
    found.repeats = run.contents.line_count - found.lines
    found.items = scratch.create(Table("items"), render("profile/items"))
    ranked = "select item, baskets from items {} order by baskets desc, item limit {}"
    found.commonest = scratch.rows(ranked.format("", 10))
    nearly_all = f"where baskets * 10 >= {found.baskets * 9}"
    found.everywhere = [item for item, _ in scratch.rows(ranked.format(nearly_all, found.items))]
    found.sizes = scratch.rows(render("profile/sizes"))
    if empty := found.baskets - sum(baskets for *_, baskets in found.sizes):
        found.sizes.insert(0, (0, 0, empty))
    found.ladder = _ladder(scratch, found.baskets)

    step = ceil(found.baskets / _TRIAL_BASKETS)
    scratch.create(Table("sample"), render("profile/sample", step=step, empty=empty))
    _choose_thresholds(scratch, by, found)


def _ladder(scratch: Engine, baskets: int) -> list[Level]:
    """The levels from the first that any item reaches down to two baskets."""
    supports: dict[int, str] = {}
    for support in (f"{percent}%" for percent in _PERCENTS):
        if (least := ceil(number(support) * baskets)) >= min(2, baskets):
            supports.setdefault(least, support)
    (row,) = scratch.rows(render("profile/ladder", counts=supports))
    levels = list(map(Level, supports.values(), supports, row[::2], row[1::2]))
    return [level for level in levels if level.frequent_items] or levels[-1:]


def _choose_thresholds(scratch: Engine, by: str | None, found: Profile) -> None:
    """Mines the sample at falling levels, until there are enough rules or far too many."""
    floor = min(max(found.baskets // 100, 2), 10)  # fewer baskets than this show only chance
    levels = [level for level in found.ladder if level.min_count >= floor] or found.ladder
    levels = [level for level in levels if level.frequent_items > 3] or levels[-1:]
    base = {"min_count": floor} if by else {}
    tried: list[tuple[int, dict[str, Any]]] = []
    for length in ({}, {"max_len": 3}, {"max_len": 2}):
        try:
            for level in levels:
                options = {"min_support": level.support, **base, **length}
                pairs = level.pairs_to_count if by else level.candidate_pairs
                room = found.items + min(pairs, level.pairs_to_count, _TRIAL_PAIRS)
                counts = _trial(scratch, by, room, options)
                tried += [(n, options | {"min_confidence": c}) for c, n in counts.items()]
                if counts["0.5"] >= _FEWEST_RULES:
                    break
            break
        except LimitError:
            if any(_distance(rules) == 1 for rules, _ in tried):
                break
    fallback = (None, {"min_support": levels[0].support, **base, "max_len": 2})
    found.rules, chosen = min(
        tried,
        key=lambda trial: (_distance(trial[0]), _CONFIDENCES.index(trial[1]["min_confidence"])),
        default=fallback,
    )
    found.options |= chosen


def _trial(scratch: Engine, by: str | None, room: int, options: dict[str, Any]) -> dict[str, int]:
    """The number of rules at each confidence. `room` is for the candidates of two passes."""
    limits = {"max_candidates": room + _FAR_TOO_MANY, "max_rules": _FAR_TOO_MANY}
    name, least = f"trial_{token_hex(4)}", min(_CONFIDENCES)
    _mine(scratch, "sample", name, basket="basket", by=by, min_confidence=least, **limits | options)
    floors = map(number, _CONFIDENCES)
    (counts,) = scratch.rows(render("profile/rules", db=scratch.dialect, name=name, floors=floors))
    return dict(zip(_CONFIDENCES, counts, strict=True))


def _distance(rules: int) -> float:
    """By what factor a number of rules misses the useful range."""
    return max(1, rules / _MOST_RULES, _FEWEST_RULES / rules) if rules else float("inf")
