"""Copies the source into the run's own table, and gives each item an id."""

from collections.abc import Sequence
from contextlib import closing
from itertools import chain

from miner.engines import Dialect, Kind
from miner.errors import InputError, LimitError
from miner.mining.given import given_pairs
from miner.mining.taxonomy import inherit
from miner.sources import Lines
from miner.store.workspace import Workspace

LONGEST_ITEM = 2000  # characters


def copy_source(work: Workspace, lines: Lines) -> None:
    if work.settings.labels:
        store_labels(work, given_pairs(work, "labels", ("item", "label")))
    source = lines.sql if lines.engine is work.engine else _bring_in(work, lines)
    kinds = {column.name: column.kind for column in work.engine.columns(source)}
    store_lines(work, source, kinds, lines.stretches if lines.engine is work.engine else ())


def store_labels(work: Workspace, pairs: str) -> None:
    work.create("labels", "prepare/labels", pairs=pairs, keys=["item"])


def store_lines(
    work: Workspace, source: str, kinds: dict[str, Kind], stretches: Sequence[str] = ()
) -> None:
    run, settings, db = work.contents, work.settings, work.engine.dialect
    run.segmented = settings.by is not None
    basket, run.basket_kind = _basket_key(db, kinds)
    run.item_kind = kinds["item"]

    def copy(select: str) -> str:
        return work.sql("prepare/copy", source=select, basket=basket, kinds=kinds)

    source = copy(source)
    if settings.max_basket_size:
        source, stretches = _without_large_baskets(work, source), ()
    if settings.taxonomy:
        source, stretches = inherit(work, source), ()
    if db.packs_lines:
        sources = list(map(copy, stretches)) or [source]
        source = work.sql("prepare/pack", sources=sources, valued=bool(settings.value))
    work.create("lines", "prepare/store", source=source, bulky=True, branches=len(stretches))
    work.release()


def _bring_in(work: Workspace, lines: Lines) -> str:
    """Streams a file's rows into the user's database."""
    import pyarrow as pa

    with closing(lines.engine.batches(lines.sql)) as batches:
        first = next(batches)
        reader = pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))
        work.load("loaded", reader, scratch=True)
    return f"select * from {work.table('loaded')}"


def _basket_key(db: Dialect, kinds: dict[str, Kind]) -> tuple[str, Kind]:
    """A compound key becomes one text, `part|part`, with `\\` and `|` in a part escaped."""
    parts = [(f"s.{name}", kind) for name, kind in kinds.items() if name.startswith("basket")]
    if len(parts) == 1:
        return db.exact(*parts[0]), parts[0][1]
    texts = []
    for part, kind in parts:
        text = db.text(db.exact(part, kind), kind)
        for sign in "" if kind == "integer" else "\\|":
            text = f"replace({text}, {db.string(sign)}, {db.string(chr(92) + sign)})"
        texts += ["'|'", text]
    return db.text(db.concat(*texts[1:])), "text"


def _without_large_baskets(work: Workspace, source: str) -> str:
    work.create("all_lines", "prepare/store", source=source, scratch=True)
    large = work.create("large_baskets", "prepare/large_baskets", keys=["basket"], scratch=True)
    most = work.settings.max_basket_size
    work.note(f"Left out {large:,} basket{'s' * (large != 1)} of more than {most:,} items.")
    return work.sql("prepare/small_baskets")


def store_codes(work: Workspace) -> None:
    branches = 0
    if work.engine.dialect.packs_lines:
        branches = work.engine.branches_for(work.rows("prepare/packed_size")[0][0])
    work.contents.item_ids = work.create("codes", "prepare/codes", keys=["item"], branches=branches)


def code_items(work: Workspace, lines: Lines) -> None:
    store_codes(work)
    if lines.review:
        lines.review(f"{work.subquery('prepare/seen')} as seen")


def sum_up(work: Workspace) -> None:
    """Notes the rows that were skipped, and refuses a source that cannot be mined."""
    lines, keyless = dict.fromkeys(("kept", "missing", "excluded"), 0), 0
    for fate, line_count, keyless_count, longest in work.rows("prepare/summary"):
        lines[fate] = int(line_count)
        keyless += int(keyless_count)
        if fate == "kept" and longest > LONGEST_ITEM:
            raise LimitError(
                f"An item is {longest:,} characters long, and the limit is {LONGEST_ITEM:,}. "
                "Check --item, or leave such rows out with --where."
            )
    if not any(lines.values()):
        raise InputError(f"There are no baskets to mine: {_why_empty(work, keyless)}.")
    work.contents.line_count, work.contents.keyed_lines = lines["kept"], sum(lines.values())
    skipped = {"no basket key": keyless, "no item": lines["missing"]}
    for reason, rows in (skipped | {"an excluded item": lines["excluded"]}).items():
        if rows:
            work.note(f"Skipped {rows:,} row{'s' * (rows != 1)} with {reason}.")


def _why_empty(work: Workspace, keyless: int) -> str:
    if keyless:
        return "no row has a basket key"
    if work.settings.max_basket_size:
        return "the source has no rows, or every basket is over --max-basket-size"
    return "no row meets --where" if work.settings.where else "the source is empty"
