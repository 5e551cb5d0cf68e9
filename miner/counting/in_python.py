"""What the Python methods share: passes 1 and 2 in flat arrays, and the trip to the database."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pyarrow as pa

from miner.counting.blocks import THREADS, Array, compiled, in_parallel
from miner.counting.counter import COUNT_KEYS, PAIR_KEYS, Counter, TooManyPairs
from miner.counting.feed import Feed
from miner.counting.reading import integers
from miner.engines.arrays import as_int32
from miner.errors import DatabaseError
from miner.store.workspace import Workspace

MOST_CELLS = 1 << 24  # of the array of extensions, for one thread at a time

type Adder = Callable[[int, int, Array, Array], None]
"""Counts into `cells` for the itemsets from `low` to below `high`; `rows` is where each starts."""


class PythonCounter(Counter):
    def __init__(self, work: Workspace, feed: Feed) -> None:
        super().__init__(work)
        self.feed = feed

    def count_items(self) -> int:
        counts = self.feed.read()
        ids = np.flatnonzero(counts)
        self.store(1, COUNT_KEYS, itemset_id=ids, support_count=counts[ids])
        return self.feed.baskets

    def count_pairs(self, room: int) -> int:
        def add(low: int, high: int, rows: Array, cells: Array) -> None:
            for block in self.feed.shelf:
                _add_pairs(*block, low, high, rows, cells)

        ids = self.feed.frequent[0]
        ranks = np.arange(len(ids), dtype=np.int32)
        item1, item2, counts = self.count_in_array(2, ids, ranks, self.feed.read()[ids], add, room)
        if self.work.engine.dialect.packs_lines:
            self.work.load("packed_pairs", _packed(item1, item2, counts), shared=True, bulky=True)
        else:
            self.store(2, PAIR_KEYS, bulky=True, item1=item1, item2=item2, support_count=counts)
        return len(counts)

    def count_in_array(
        self, k: int, prefixes: Array, lasts: Array, counts: Array, add: Adder, room: int
    ) -> list[Array]:
        """Extends itemsets by one item: (the itemset, the item, the count) for each that occurs.

        The itemsets are given by their ids, the ranks of their last items, and their counts.
        """
        ids, segments = self.feed.frequent
        self.feed.keep(np.ones(len(ids), np.bool_), k)
        # An itemset's row has a cell for each later item of its segment.
        widths = np.searchsorted(segments, segments[lasts], side="right") - lasts - 1
        rows = np.concatenate([[0], np.cumsum(widths)])
        total = np.cumsum(self.feed.read()[ids])
        cuts = self._cuts(rows, counts * (total[lasts + widths] - total[lasts]).astype(float))

        def count_rows(span: tuple[int, int]) -> tuple[Array, Array, Array]:
            cells = np.zeros(rows[span[1]] - rows[span[0]], np.int32)
            add(*span, rows, cells)
            return _occurring(*span, rows, cells, prefixes, lasts, ids)

        parts = []
        for part in in_parallel(count_rows, pairwise(cuts)):
            parts.append(part)
            self.work.progress("count", len(parts) / (len(cuts) - 1))
            if (room := room - len(part[0])) < 0:
                raise TooManyPairs
        return list(map(np.concatenate, zip(*parts, strict=True)))

    def _cuts(self, rows: Array, costs: Array) -> list[int]:
        """Splits the rows so that each thread has like work, and each part fits in memory."""
        work = np.cumsum(costs)
        by_work = np.searchsorted(work, work[-1] * np.arange(1, THREADS) / THREADS)
        cells = min(MOST_CELLS, self.feed.memory // (16 * THREADS))
        by_size = np.searchsorted(rows, np.arange(cells, rows[-1], cells))
        return sorted({0, *by_work.tolist(), *by_size.tolist(), len(costs)})

    def fetch(self, template: str, width: int, size: int, **values: object) -> list[Array]:
        """The columns of so many itemsets, in the order of their ids, which are the first."""
        columns = integers(self.work, template, width, **values)
        ids = columns[0]
        if len(ids) != size:
            raise DatabaseError(f"The database sent {len(ids):,} of {size:,} itemsets.")
        if (ids[1:] < ids[:-1]).any():  # most engines send them as stored, which is in order
            order = np.argsort(ids)
            return [column[order] for column in columns]
        return columns

    def store(self, k: int, keys: list[str], *, bulky: bool = False, **columns: Array) -> None:
        table = pa.Table.from_arrays(list(map(as_int32, columns.values())), names=list(columns))
        self.work.load(f"counts{k}", table.to_reader(1 << 17), keys=keys, shared=k > 1, bulky=bulky)


def _packed(item1: Array, item2: Array, counts: Array) -> pa.RecordBatchReader:
    """Pairs, which come in order of their first item, as count/packed/unpack reads them."""
    # 16 bits sort in linear time, and few counts need more.
    order = np.argsort(counts.astype(np.uint16), kind="stable")
    item1, item2, counts = item1[order], item2[order], counts[order]
    changes = (item1[1:] != item1[:-1]) | (counts[1:] != counts[:-1])
    starts = np.flatnonzero(np.append(len(order) > 0, changes))
    partners = pa.ListArray.from_arrays(as_int32(np.append(starts, len(order))), as_int32(item2))
    columns = [as_int32(item1[starts]), as_int32(counts[starts]), partners]
    return pa.Table.from_arrays(columns, ["item", "support_count", "partners"]).to_reader(1 << 14)


@compiled
def _add_pairs(starts: Array, items: Array, low: int, high: int, rows: Array, cells: Array) -> None:
    for basket in range(len(starts) - 1):
        end = starts[basket + 1]
        for n in range(starts[basket], end - 1):
            a = items[n]
            if a >= high:
                break
            if a >= low:
                row = rows[a] - rows[low] - a - 1
                for b in items[n + 1 : end]:
                    cells[np.uint64(row + b)] += 1  # unsigned, so no check for a negative index


@compiled
def _occurring(
    low: int, high: int, rows: Array, cells: Array, prefixes: Array, lasts: Array, ids: Array
) -> tuple[Array, Array, Array]:
    found = np.empty((3, np.count_nonzero(cells) + 1), np.int32)
    end = 0
    for a in range(low, high):
        for n, count in enumerate(cells[rows[a] - rows[low] : rows[a + 1] - rows[low]]):
            found[0, end], found[1, end], found[2, end] = prefixes[a], ids[lasts[a] + 1 + n], count
            end += count > 0
    return found[0, :end], found[1, :end], found[2, :end]
