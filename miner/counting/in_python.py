"""What the Python methods share: passes 1 and 2 in flat arrays, and the trip to the database."""

from abc import abstractmethod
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

MOST_CELLS = 1 << 24  # of the array of pairs, for one thread at a time


class PythonCounter(Counter):
    def __init__(self, work: Workspace, feed: Feed) -> None:
        super().__init__(work)
        self.feed = feed

    @abstractmethod
    def bytes_per_candidate(self, k: int) -> int: ...

    @abstractmethod
    def supports(self, candidates: Array) -> Array:
        """The count of each row of ranks, from one scan of the baskets."""

    def count_items(self) -> int:
        counts = self.feed.read()
        ids = np.flatnonzero(counts)
        self._store(1, COUNT_KEYS, itemset_id=ids, support_count=counts[ids])
        return self.feed.baskets

    def count_pairs(self, room: int) -> int:
        ids, segments = self.feed.frequent
        self.feed.keep(np.ones(len(ids), np.bool_), 2)
        # Row a of the triangle has a cell for each later item of a's segment.
        widths = np.searchsorted(segments, segments, side="right") - np.arange(len(ids)) - 1
        rows = np.concatenate([[0], np.cumsum(widths)])
        cuts = self._cuts(rows, self.feed.read()[ids], widths)

        def count_rows(span: tuple[int, int]) -> tuple[Array, Array, Array]:
            cells = np.zeros(rows[span[1]] - rows[span[0]], np.int32)
            for block in self.feed.shelf:
                _add_pairs(*block, *span, rows, cells)
            return _occurring(*span, rows, cells, ids)

        parts = []
        for part in in_parallel(count_rows, pairwise(cuts)):
            parts.append(part)
            self.work.progress("count", len(parts) / (len(cuts) - 1))
            if (room := room - len(part[0])) < 0:
                raise TooManyPairs
        item1, item2, counts = map(np.concatenate, zip(*parts, strict=True))
        self._store(2, PAIR_KEYS, item1=item1, item2=item2, support_count=counts)
        return len(counts)

    def _cuts(self, rows: Array, counts: Array, widths: Array) -> list[int]:
        """Splits the rows so that each thread has like work, and each part fits in memory."""
        total = np.cumsum(counts)
        work = np.cumsum(counts * (total[np.arange(len(counts)) + widths] - total).astype(float))
        by_work = np.searchsorted(work, work[-1] * np.arange(1, THREADS) / THREADS)
        cells = min(MOST_CELLS, self.feed.memory // (16 * THREADS))
        by_size = np.searchsorted(rows, np.arange(cells, rows[-1], cells))
        return sorted({0, *by_work.tolist(), *by_size.tolist(), len(counts)})

    def count(self, k: int, candidates: int) -> None:
        ids, *columns = integers(self.work, "count/feed/candidates", k + 1, k=k)
        if len(ids) != candidates:
            raise DatabaseError(f"The database sent {len(ids):,} of {candidates:,} candidates.")
        counts = np.zeros(candidates, np.int32)
        if candidates:
            ranks = self.feed.ranks[np.stack(columns, axis=1)]
            wanted = np.zeros(len(self.feed.frequent[0]), np.bool_)
            wanted[ranks] = True
            self.feed.keep(wanted, k)
            per_scan = max(self.feed.memory // self.bytes_per_candidate(k), 1)
            for first in range(0, candidates, per_scan):
                counts[first : first + per_scan] = self.supports(ranks[first : first + per_scan])
        self._store(k, COUNT_KEYS, itemset_id=ids, support_count=counts)

    def _store(self, k: int, keys: list[str], **columns: Array) -> None:
        table = pa.Table.from_arrays(list(map(as_int32, columns.values())), names=list(columns))
        self.work.load(
            f"counts{k}", table.to_reader(1 << 17), keys=keys, shared=k > 1, bulky=k == 2
        )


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
    low: int, high: int, rows: Array, cells: Array, ids: Array
) -> tuple[Array, Array, Array]:
    found = np.empty((3, np.count_nonzero(cells) + 1), np.int32)
    end = 0
    for a in range(low, high):
        for n, count in enumerate(cells[rows[a] - rows[low] : rows[a + 1] - rows[low]]):
            found[0, end], found[1, end], found[2, end] = ids[a], ids[a + 1 + n], count
            end += count > 0
    return found[0, :end], found[1, :end], found[2, :end]
