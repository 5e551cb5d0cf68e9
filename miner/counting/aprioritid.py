"""AprioriTid: C-bar(k), the candidates in each basket, comes from C-bar(k-1) and not the baskets.

A basket holds a candidate if it held both of its generators: the two itemsets that were joined.
Pass 2 is counted in the flat array, so C-bar(2) is only made in pass 3, of the frequent pairs.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from miner.counting import entries
from miner.counting.blocks import Array, Block, Shelf, compiled, in_parallel
from miner.counting.counter import COUNT_KEYS
from miner.counting.feed import Feed
from miner.counting.in_python import PythonCounter
from miner.counting.reading import integers
from miner.counting.setm import Setm
from miner.engines.arrays import as_int32
from miner.store.workspace import Workspace

PAGE = 1 << 14  # baskets
WORDS_PER_TEST = 6  # of bitsets: about as many are counted in the time to test one extension
TESTS_PER_LINE = 2  # and to start C-bar takes about as long as so many tests
_HELD = pa.schema([("tid", pa.int32()), ("itemset_id", pa.int32())])


class AprioriTid(PythonCounter):
    name = "aprioritid"

    def __init__(self, work: Workspace, feed: Feed) -> None:
        super().__init__(work, feed)
        self.k = 0
        self.sets = Shelf(0)  # C-bar(k)
        self._ids = np.empty(0, np.int32)  # of the itemset at each position, rising
        self._shown = False  # whether the TIDs lead back to the baskets' keys

    def close(self) -> None:
        self.sets.close()

    def hold(self, k: int, ids: Array, sets: Shelf) -> None:
        """Takes C-bar(k), which is all that the next pass needs."""
        self.close()
        self.k, self._ids, self.sets = k, ids, sets

    def beats_vertical(self, candidates: int) -> bool:
        """From pass 3 on. A bitset has a bit for every basket, so this is where items are rare."""
        run = self.work.contents
        words = candidates * run.baskets / 64 / len(np.unique(self.feed.frequent[1]))
        tests = words / WORDS_PER_TEST - TESTS_PER_LINE * run.line_count
        if tests < 0 or entries.size(run.occurrences, run.baskets) > self.feed.memory:
            return False
        return tests > int(self.work.rows("count/tid/steps")[0][0])

    def count(self, k: int, candidates: int) -> None:
        if not self.k:
            self._start()
        for earlier in range(self.k + 1, k):  # pass 2, and those before a resume
            self._advance("l", earlier, self.work.contents.passes[earlier - 1].frequent)
        counts = self._advance("c", k, candidates)
        self.store(k, COUNT_KEYS, itemset_id=self._ids, support_count=counts)
        if self._shown:
            self._show(k)

    def _start(self) -> None:
        """C-bar(1): the baskets, less their infrequent items."""
        self._shown = self.work.settings.keep == "all"
        sets = Shelf(self.feed.memory)
        for block in self._numbered() if self._shown else self._as_read():
            sets.add(block)
        self.feed.shelf.close()
        self.hold(1, self.feed.frequent[0], sets)

    def _as_read(self) -> Iterator[Block]:
        self.feed.keep(np.ones(len(self.feed.frequent[0]), np.bool_), 3)
        return in_parallel(entries.with_tids, self.feed.shelf.drain())

    def _numbered(self) -> Iterator[Block]:
        """From R1, since the feed forgets which basket is which."""
        Setm(self.work).store_frequent_lines()
        baskets = self.work.create("tids", "count/tid/tids", keys=["tid"], scratch=True)
        for first in range(1, baskets + 1, PAGE):
            tids, items = integers(self.work, "count/tid/page", 2, first=first, size=PAGE)
            starts = np.searchsorted(tids, np.arange(first, tids[-1] + 2)).astype(np.int32)
            yield entries.with_tids(Block(starts, self.feed.ranks[items]), first)

    def _advance(self, table: str, k: int, size: int) -> Array:
        """Goes from C-bar(k-1) to C-bar(k), for the itemsets of a table, and counts them."""
        ids, first, second = self.fetch("count/tid/generators", 3, size, part=table, k=k)
        # Ids follow the items' order, so the extensions of an itemset are next to each other.
        extensions = np.append(np.searchsorted(first, self._ids), size).astype(np.int32)
        second = np.searchsorted(self._ids, second).astype(np.int32)
        sets, counts = Shelf(self.feed.memory), np.zeros(size, np.int32)

        def scan(block: Block) -> Array:
            part = np.zeros(size, np.int32)
            write = partial(_extend, *block, extensions, second, part)
            for piece in entries.written(write, block, size):
                sets.add(piece)
            return part

        blocks = len(self.sets)
        for done, part in enumerate(in_parallel(scan, self.sets.drain()), 1):
            self.work.progress("count", done / blocks)
            counts += part
        self.hold(k, ids, sets)
        return counts

    def _show(self, k: int) -> None:
        """Stores C-bar(k) as R(k)."""
        batches = (
            pa.record_batch([as_int32(tids), as_int32(self._ids[held])], schema=_HELD)
            for tids, held in map(entries.rows, self.sets)
        )
        self.work.load(f"held{k}", pa.RecordBatchReader.from_batches(_HELD, batches), scratch=True)
        self.work.create(f"r{k}", "count/tid/held", k=k, keys=COUNT_KEYS)
        self.work.release(f"held{k}")


@compiled
def _extend(
    starts: Array,
    held: Array,
    extensions: Array,
    second: Array,
    counts: Array,
    first: int,
    new_starts: Array,
    words: Array,
) -> tuple[int, int]:
    """A writer of entries: the extensions of each itemset whose second generator is there too."""
    there = np.zeros(len(extensions), np.bool_)
    entry, written, end = first, 0, 0
    while entry < len(starts) - 1 and end + len(counts) + 2 < len(words):
        itemsets = held[starts[entry] + 1 : starts[entry + 1]]
        for itemset in itemsets:
            there[np.uint32(itemset)] = True
        head = end
        words[head] = held[starts[entry]]
        end += 1
        for itemset in itemsets:
            for c in range(extensions[np.uint32(itemset)], extensions[np.uint32(itemset + 1)]):
                words[np.uint64(end)] = c  # unsigned, so no check for a negative index
                end += there[np.uint32(second[np.uint32(c)])]
        for itemset in itemsets:
            there[np.uint32(itemset)] = False
        for c in words[head + 1 : end]:
            counts[np.uint32(c)] += 1
        if end == head + 1:  # a basket with no candidate has no entry
            end = head
        else:
            written += 1
            new_starts[written] = end
        entry += 1
    return entry, written
