"""Streams the run's baskets out of the database, as blocks of item ids."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa

from miner.counting.blocks import Array, Block, compiled
from miner.engines.arrays import as_numpy
from miner.store.workspace import Workspace

WIDEST_LOOKUP = 1 << 24  # of integer items, from the least to the greatest
BLOCK_ITEMS = 1 << 17  # small enough that a block's bitsets stay in the cache
_LINE = pa.schema([("basket", pa.int64()), ("item", pa.int64())])


class OutOfOrder(Exception):
    """A quick way of reading cannot tell these baskets apart."""


def integers(work: Workspace, template: str, width: int, **values: object) -> list[Array]:
    """The columns of a SELECT of integers."""
    sql = work.sql(template, **values)
    with work.step(template, f"{sql};"):
        columns = work.engine.integers(sql, width)
    return [column.astype(np.int32, copy=False) for column in columns]


def lookup(work: Workspace) -> tuple[int, Array] | None:
    """(least, ids) with an item's id at `ids[item - least]`, if the lines can be read as stored."""
    run = work.contents
    plain = run.item_kind == run.basket_kind == "integer" and not run.segmented
    # Without lists, a driver takes longer over a row for each line than the engine over grouping.
    if not (plain and run.line_count and work.engine.dialect.has_lists):
        return None
    items, ids = work.engine.integers(work.sql("count/feed/codes"), 2)
    least = int(items.min()) - 1  # stands for a missing item, so it must fit the items' type
    if int(items.max()) - least > WIDEST_LOOKUP or -least - 1 in (2**15, 2**31, 2**63):
        return None
    table = np.zeros(int(items.max()) - least + 1, np.int32)
    table[items.astype(np.int64) - least] = ids
    return least, table


def as_stored(work: Workspace, least: int) -> Generator[Block]:
    """Baskets of the user's own integers. Raises OutOfOrder if they cannot be read so."""
    engine, branches = work.engine, work.engine.branches_for(work.contents.keyed_lines)
    sql = work.sql("count/feed/as_stored", missing=least, branches=branches)
    with work.step("count/feed/as_stored", f"{sql};"):
        if not engine.dialect.packs_lines:
            with closing(engine.batches(sql, _LINE)) as batches:
                yield from _from_lines(batches)
            return
        with closing(engine.lists(sql, "baskets", "items", branches=branches)) as chunks:
            for keys, items in chunks:
                arrays = map(as_numpy, (keys.offsets, keys.values, items.values))
                yield from _in_blocks(*_group_chunks(*arrays))


def hashed(work: Workspace, parts: int) -> Generator[Block]:
    """Baskets of item ids, by sorting the lines on a hash of their key, a part at a time.

    That takes half the time of grouping. It raises OutOfOrder if two keys share a hash.
    """
    bits = work.contents.item_ids.bit_length()
    for part in range(parts):
        sql = work.sql("count/feed/hashed", bits=bits, part=part, parts=parts)
        words = np.empty(work.contents.keyed_lines, np.uint64)  # only what is filled takes memory
        end = 0
        with work.step("count/feed/hashed", f"{sql};"):
            for batch in work.engine.batches(sql):
                words[end : end + len(batch)] = as_numpy(batch["word"])
                end += len(batch)
        words = words[:end]
        words.sort()
        starts = _split_words(words, bits)
        if len(starts) - 1 != work.rows("count/feed/baskets", part=part, parts=parts)[0][0]:
            raise OutOfOrder
        if end:
            yield from _in_blocks(starts, words)


def grouped(work: Workspace) -> Generator[Block]:
    """Baskets of item ids, which the database has put together."""
    branches = work.engine.branches_for(work.contents.keyed_lines)
    sql = work.sql("count/feed/grouped", branches=branches)
    with (
        work.step("count/feed/grouped", f"{sql};"),
        closing(work.engine.lists(sql, "items", branches=branches)) as rows,
    ):
        for (baskets,) in rows:
            yield from _in_blocks(as_numpy(baskets.offsets), as_numpy(baskets.values))


def _in_blocks(starts: Array, items: Array) -> Iterator[Block]:
    cuts = np.searchsorted(starts, np.arange(starts[0], starts[-1], BLOCK_ITEMS)[1:])
    for first, last in zip([0, *cuts], [*cuts, len(starts) - 1], strict=True):
        part = starts[first : last + 1]
        yield Block((part - part[0]).astype(np.int32), items[part[0] : part[-1]].astype(np.int64))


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


@compiled
def _group_chunks(chunks: Array, keys: Array, items: Array) -> tuple[Array, Array]:
    """(starts, items). A chunk has all the lines of its baskets, but perhaps in no order."""
    keys, items = keys.copy(), items.copy()
    for chunk in range(len(chunks) - 1):
        part = slice(chunks[chunk], chunks[chunk + 1])
        if (keys[part][1:] < keys[part][:-1]).any():
            order = np.argsort(keys[part])
            keys[part], items[part] = keys[part][order], items[part][order]
    changes = np.flatnonzero(keys[1:] != keys[:-1]) + 1
    return np.concatenate((np.array([0]), changes, np.array([len(keys)]))), items


@compiled
def _split_words(words: Array, bits: int) -> Array:
    """Leaves only the item in each word, and returns where each basket starts."""
    starts, shift = np.zeros(len(words) + 1, np.int32), np.uint64(bits)
    baskets, before = 0, ~np.uint64(0)
    for n, word in enumerate(words):
        starts[baskets] = n
        baskets += word >> shift != before
        before = word >> shift
        words[n] = word - (before << shift)
    starts[baskets] = len(words)
    return starts[: baskets + 1].copy()
