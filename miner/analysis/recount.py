"""Counts given itemsets in given baskets, for `explain`, `validate` and `diff`.

The database sends the lines as pairs of numbers, and is not written to. Each item becomes a bit
per basket, a block of baskets at a time, so memory does not grow with the number of baskets.
A distributed database is sent the itemsets instead, and counts them itself.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from miner.store.tables import Tables

type Name = tuple[str | None, str]
"""A segment and an item's value as text, which mean the same in every run, as ids do not."""
type Integers = NDArray[Any]

BLOCK_WORDS = 1 << 24  # for all items together
CACHED_WORDS = 1 << 16  # worked on at once
_LONGEST_LIST = 2000  # of ids in a statement
_CARRIED_CHARACTERS = 600_000  # of itemsets in a statement
_LINES = pa.schema([("basket_id", pa.int64()), ("item_id", pa.int64())])


def recount(baskets: Tables, names: Sequence[Name], members: Integers) -> Integers:
    """The count of each row of `members`, which holds places in `names` from 1, padded with 0."""
    counts = np.zeros(len(members), np.int64)
    used, rows = np.unique(np.append(members, 0), return_inverse=True)
    members = rows[:-1].reshape(members.shape)
    row_of_name = {names[place - 1]: row for row, place in enumerate(used) if place}
    row_of_id = np.zeros(baskets.contents.item_ids + 1, np.int64)
    for item_id, segment, spelt, *_ in baskets.engine.rows(baskets.sql("analysis/seen")):
        row_of_id[item_id] = row_of_name.get((segment, spelt), 0)
    ids = np.flatnonzero(row_of_id).tolist()
    if not ids:
        return counts

    if baskets.engine.dialect.distributed:
        return _in_database(baskets, row_of_id, members, len(used))

    select = baskets.sql("analysis/recount", ids=_listed(ids))
    with closing(baskets.engine.batches(select, _LINES)) as lines:
        for bits in _blocks(lines, row_of_id, len(used)):
            _add(counts, bits, members)
    return counts


def _listed(ids: list[int]) -> list[int] | None:
    return ids if len(ids) <= _LONGEST_LIST else None


def _in_database(baskets: Tables, row_of_id: Integers, members: Integers, rows: int) -> Integers:
    """Each itemset is looked for in the baskets that hold its rarest item."""
    engine, counts = baskets.engine, np.zeros(len(members), np.int64)
    id_of_row, lines = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
    for item_id, line_count in engine.rows(baskets.sql("analysis/line_counts")):
        if row := row_of_id[item_id]:
            id_of_row[row], lines[row] = item_id, line_count
    lines[0] = np.iinfo(np.int64).max  # the padding goes last
    possible = np.flatnonzero(lines[members].all(axis=1))
    wanted = id_of_row[np.take_along_axis(members, np.argsort(lines[members]), axis=1)]

    k = members.shape[1]
    types = dict.fromkeys(["place", *(f"item{n}" for n in range(1, k + 1))], "integer")
    width = len(f"[{len(members)}],") + k * len(f",{baskets.contents.item_ids}")
    for some in np.array_split(possible, len(possible) * width // _CARRIED_CHARACTERS + 1):
        if len(some):
            ids = _listed(np.setdiff1d(wanted[some], 0).tolist())
            given = np.column_stack([some, wanted[some]]).tolist()
            select = baskets.sql("analysis/count_given", given=given, types=types, k=k, ids=ids)
            places, found = engine.integers(select, 2)
            counts[places] = found
    return counts


def _blocks(lines: Iterator[pa.RecordBatch], row_of_id: Integers, rows: int) -> Iterator[Integers]:
    """For each stretch of baskets, a row of words for each item."""
    width = min(max(BLOCK_WORDS // rows, 1), 1024)
    bits, block, filled = np.zeros((rows, width), np.uint64), 0, 0
    for batch in lines:
        baskets, items = (column.to_numpy() for column in batch.columns)
        blocks, words = np.divmod(baskets >> 6, width)
        places = row_of_id[items] * width + words
        ones = np.uint64(1) << (baskets & 63).astype(np.uint64)
        start = 0
        while start < len(baskets):
            if blocks[start] != block:
                yield bits
                bits[:], block = 0, blocks[start]
            end = int(np.searchsorted(blocks, block, side="right"))
            np.bitwise_or.at(bits.reshape(-1), places[start:end], ones[start:end])
            start, filled = end, words[end - 1] + 1
    yield bits[:, :filled]


def _add(counts: Integers, bits: Integers, members: Integers) -> None:
    bits[0] = ~np.uint64(0)  # the padding is in every basket
    possible = np.flatnonzero(np.asarray(bits.any(axis=1))[members].all(axis=1))
    step = CACHED_WORDS // max(bits.shape[1], 1)
    for start in range(0, len(possible), step):
        some = possible[start : start + step]
        first, *rest = members[some].T
        common = bits[first]
        for column in filter(np.any, rest):
            common &= bits[column]
        counts[some] += np.bitwise_count(common).sum(axis=1, dtype=np.int64)
