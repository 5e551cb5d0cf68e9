"""Streams the run's baskets out of the database, as blocks of item ids."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa

from miner.counting.blocks import Array, Block, compiled
from miner.store.workspace import Workspace

WIDEST_LOOKUP = 1 << 24  # of integer items, from the least to the greatest
BLOCK_ITEMS = 1 << 17  # small enough that a block's bitsets stay in the cache
_LINE = pa.schema([("basket_id", pa.int64()), ("item_id", pa.int64())])


class OutOfOrder(Exception):
    """The lines of a basket may not be next to each other."""


def integers(work: Workspace, template: str, width: int, **values: object) -> list[Array]:
    """The columns of a SELECT of integers."""
    sql = work.sql(template, **values)
    with work.step(template, f"{sql};"):
        columns = work.engine.integers(sql, width)
    return [column.astype(np.int32, copy=False) for column in columns]


def lookup(work: Workspace) -> tuple[int, Array] | None:
    """(least, ids) with an item's id at `ids[item - least]`, if the lines can be read as stored."""
    run = work.contents
    keyed = work.engine.dialect.packs_baskets or run.basket_kind == "integer"
    if run.segmented or run.item_kind != "integer" or not keyed or not run.line_count:
        return None
    items, ids = work.engine.integers(work.sql("count/feed/codes"), 2)
    least = int(items.min()) - 1
    if int(items.max()) - least > WIDEST_LOOKUP or least <= -(2**63):
        return None
    table = np.zeros(int(items.max()) - least + 1, np.int32)
    table[items.astype(np.int64) - least] = ids
    return least, table


def as_stored(work: Workspace, least: int) -> Iterator[tuple[Array, Array]]:
    """(starts, items) with the user's own integers. Raises OutOfOrder if that cannot work."""
    return _read(work, "count/feed/as_stored", work.engine.dialect.packs_baskets, missing=least)


def grouped(work: Workspace) -> Iterator[tuple[Array, Array]]:
    """(starts, item ids), after the database has brought each basket's lines together."""
    return _read(work, "count/feed/grouped", work.engine.dialect.has_lists)


def _read(work: Workspace, template: str, lists: bool, **values: int) -> Iterator[Block]:
    sql = work.sql(template, **values)
    with work.step(template, f"{sql};"):
        if lists:
            with closing(work.engine.lists(sql)) as arrays:
                yield from _from_lists(arrays)
        else:
            with closing(work.engine.batches(sql, _LINE)) as batches:
                yield from _from_lines(batches)


def _from_lists(arrays: Iterable[pa.ListArray]) -> Iterator[Block]:
    for array in arrays:
        starts, items = as_numpy(array.offsets), as_numpy(array.values)
        cuts = np.searchsorted(starts, np.arange(starts[0], starts[-1], BLOCK_ITEMS)[1:])
        for first, last in zip([0, *cuts], [*cuts, len(array)], strict=True):
            part = starts[first : last + 1]
            yield Block(
                (part - part[0]).astype(np.int32), items[part[0] : part[-1]].astype(np.int64)
            )


def _from_lines(batches: Iterable[pa.RecordBatch]) -> Iterator[Block]:
    """Cuts lines into baskets where the key rises. A batch's last basket may go on in the next."""
    last_key, held = None, np.empty(0, np.int64)
    for batch in filter(len, batches):
        keys, items = map(as_numpy, batch.columns)
        cuts = _rises(keys, keys[0] if last_key is None else last_key)
        if cuts is None:
            raise OutOfOrder
        last_key, cuts, items = keys[-1], cuts + len(held), np.concatenate([held, items])
        held = items[cuts[-1] if len(cuts) else 0 :]
        if len(cuts):
            yield Block(np.concatenate([[0], cuts]).astype(np.int32), items[: cuts[-1]])
    if len(held):
        yield Block(np.array([0, len(held)], np.int32), held)


def as_numpy(array: pa.Array) -> Array:
    """Integers without NULLs. Arrow's own conversion would import pandas."""
    return np.from_dlpack(array) if len(array) else np.empty(0, np.int64)


@compiled
def _rises(keys: Array, before: int) -> Array | None:
    cuts = np.empty(len(keys) + 1, np.int32)
    count, falls = 0, False
    for n in range(len(keys)):
        cuts[count] = n
        count += keys[n] != before
        falls |= keys[n] < before
        before = keys[n]
    return None if falls else cuts[:count]
