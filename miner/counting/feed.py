"""The baskets that the Python counters share: read once, and trimmed as items drop out."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from typing import Self

import numpy as np

from miner.counting import reading
from miner.counting.blocks import Array, Block, Shelf, compiled, in_parallel
from miner.errors import DatabaseError
from miner.store.workspace import Workspace

DEFAULT_MEMORY = 8 << 30
MOST_PARTS = 16  # each is a scan of all the lines


class Feed:
    """After `keep`, an item is its rank among the frequent ones, and a basket's items rise."""

    def __init__(self, work: Workspace) -> None:
        self.work = work
        self.memory = (work.settings.memory_limit or DEFAULT_MEMORY) // 5
        """For the baskets, and as much again for the counters."""
        self.shelf = Shelf(self.memory)
        self.counts: Array | None = None  # by item id
        self.baskets = 0
        self._ranked = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shelf.close()

    def read(self) -> Array:
        """Reads the baskets if that is still to do, and returns each item's count."""
        if self.counts is None:
            for blocks, least, ids in self._ways():
                # Closed at once, since the connection can do nothing else while it streams.
                with suppress(reading.OutOfOrder), closing(blocks):
                    self.counts = self._load(blocks, least, ids)
                    break
        assert self.counts is not None
        return self.counts

    def _ways(self) -> Iterator[tuple[Generator[Block], int, Array]]:
        """The ways to read, quickest first, each with its table of ids. The last always works."""
        work, run = self.work, self.work.contents
        if table := reading.lookup(work):
            yield reading.as_stored(work, table[0]), *table
        same = np.arange(run.item_ids + 1, dtype=np.int32)
        parts = 1 + 12 * run.keyed_lines // min(self.memory, 1 << 31)
        if work.engine.dialect.columnar and parts <= MOST_PARTS:
            yield reading.hashed(work, parts), 0, same
        yield reading.grouped(work), 0, same

    def _load(self, blocks: Iterable[Block], least: int, ids: Array) -> Array:
        self.shelf.close()
        self.shelf, self.baskets = Shelf(self.memory), 0
        counts = np.zeros(self.work.contents.item_ids + 1, np.int64)
        for starts, items in in_parallel(lambda b: _code(*b, least, ids), self._checked(blocks)):
            _tally(items, counts)
            self.shelf.add(Block(starts, items))
            self.baskets += len(starts) - 1
        return counts

    def _checked(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """A server or a proxy can cut a result short without an error."""
        lines, expected = 0, self.work.contents.keyed_lines
        for block in blocks:
            lines += len(block.items)
            self.work.progress("read the baskets", lines / expected)
            yield block
        if lines != expected:
            raise DatabaseError(f"The database sent {lines:,} of the run's {expected:,} lines.")

    @cached_property
    def frequent(self) -> list[Array]:
        """The id and the segment of each frequent item, by rank."""
        return reading.integers(self.work, "count/feed/frequent_items", 2)

    @cached_property
    def ranks(self) -> Array:
        """By item id; -1 for an item that is not frequent."""
        ranks = np.full(self.work.contents.item_ids + 1, -1, np.int32)
        ranks[self.frequent[0]] = np.arange(len(self.frequent[0]))
        return ranks

    def keep(self, wanted: Array, k: int) -> None:
        """Trims the baskets to the wanted ranks, and drops those left with under k items."""
        counts, ids = self.read(), self.frequent[0]
        # Rewriting the baskets costs about as much as counting them once.
        if self._ranked and counts[ids[wanted]].sum() > 0.7 * counts.sum():
            return
        kept = np.where(wanted, np.arange(len(ids)), -1).astype(np.int32)
        renamed = kept if self._ranked else np.append(kept, np.int32(-1))[self.ranks]
        self.counts = np.zeros_like(counts)
        self.counts[ids[wanted]] = counts[ids[wanted]]
        before, self.shelf, self._ranked = self.shelf, Shelf(self.memory), True
        for block in in_parallel(lambda block: _trim(*block, renamed, k), before.drain()):
            if len(block[1]):
                self.shelf.add(Block(*block))

    def scan[R](self, function: Callable[[Block], R]) -> Iterator[R]:
        for done, result in enumerate(in_parallel(function, self.shelf), 1):
            self.work.progress("count", done / len(self.shelf))
            yield result


@compiled
def _code(starts: Array, values: Array, least: int, ids: Array) -> tuple[Array, Array]:
    """Each basket's ids in rising order, without repeats and without 0."""
    items, new_starts = np.empty(len(values), np.int32), np.zeros(len(starts), np.int32)
    end = 0
    for basket in range(len(starts) - 1):
        first, before, rising = end, 0, True
        for value in values[starts[basket] : starts[basket + 1]]:
            item = ids[value - least] if least < value < least + len(ids) else 0
            items[end] = item
            rising &= item > before
            before = item
            end += 1
        if not rising:
            end = first + _sort_once_each(items[first:end])
        new_starts[basket + 1] = end
    return new_starts, items[:end]


@compiled
def _sort_once_each(items: Array) -> int:
    if len(items) > 64:
        items.sort()
    else:  # an insertion sort with no branch to mispredict
        for n in range(1, len(items)):
            carried = items[n]
            for m in range(n):
                items[m], carried = min(items[m], carried), max(items[m], carried)
            items[n] = carried
    end, before = 0, 0
    for item in items:
        items[end] = item
        end += item != before
        before = item
    return end


@compiled
def _tally(items: Array, counts: Array) -> None:
    for item in items:
        counts[item] += 1


@compiled
def _trim(starts: Array, items: Array, renamed: Array, k: int) -> tuple[Array, Array]:
    kept, new_starts = np.empty(len(items) + 1, np.int32), np.zeros(len(starts), np.int32)
    baskets, end = 0, 0
    for basket in range(len(starts) - 1):
        for item in items[starts[basket] : starts[basket + 1]]:
            kept[end] = renamed[item]
            end += renamed[item] >= 0
        long_enough = end - new_starts[baskets] >= k
        baskets += long_enough
        end = end if long_enough else new_starts[baskets]
        new_starts[baskets] = end
    return new_starts[: baskets + 1].copy(), kept[:end].copy()
