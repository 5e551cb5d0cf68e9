"""The hash tree. An interior node at depth d hashes an itemset's d-th item; a leaf lists itemsets.

The tree is flat arrays. `table[node]` is where an interior node's buckets start in `buckets`,
or LEAF. A leaf's itemsets are a linked list: `first[node]`, then `following[candidate]`.
The root has a bucket for every item, since each collision there multiplies the nodes visited.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from miner.counting import entries
from miner.counting.blocks import THREADS, Array, Block, compiled
from miner.counting.feed import Feed
from miner.counting.scanning import Scanner

FAN_OUT = 128  # a power of two
LEAF_SIZE = 8
LEAF = NONE = -1


class HashTree(Scanner):
    name = "hashtree"

    def bytes_per_candidate(self, k: int) -> int:
        return 4 * (k + 4 * THREADS + 2 * FAN_OUT // LEAF_SIZE + 8)

    def counter_of(self, candidates: Array) -> Callable[[Block], Array]:
        return Tree(candidates, self.feed).counts


class Tree:
    def __init__(self, itemsets: Array, feed: Feed) -> None:
        self._size, items = len(itemsets), len(feed.frequent[0])
        self._subset = partial(subset, itemsets, *build(itemsets, items), items)

    def counts(self, block: Block) -> Array:
        counts, nowhere = np.zeros(self._size, np.int32), np.empty(0, np.int32)
        self._subset(*block, counts, 0, nowhere, nowhere)
        return counts

    def entries(self, block: Block, counts: Array) -> Iterator[Block]:
        """Counts, and also gives the itemsets in each basket. A TID is a place in the block."""
        return entries.written(partial(self._subset, *block, counts), block, self._size)


@compiled
def _with_room(array: Array, size: int) -> Array:
    if size <= len(array):
        return array
    grown = np.full(2 * size, NONE, np.int32)
    grown[: len(array)] = array
    return grown


@compiled
def _hash(item: int, depth: int) -> int:
    return item & (FAN_OUT - 1) if depth else item


@compiled
def build(candidates: Array, item_count: int) -> tuple[Array, Array, Array, Array]:
    table, first = np.zeros(1, np.int32), np.full(1, NONE, np.int32)
    buckets = np.full(item_count, NONE, np.int32)
    following = np.full(len(candidates), NONE, np.int32)
    nodes, used = 1, item_count
    waiting = list(range(len(candidates)))
    while waiting:
        c, node, depth = waiting.pop(), 0, 0
        while table[node] != LEAF:
            bucket = table[node] + _hash(candidates[c, depth], depth)
            if buckets[bucket] == NONE:
                buckets[bucket] = nodes
                nodes += 1
                table, first = _with_room(table, nodes), _with_room(first, nodes)
            node, depth = buckets[bucket], depth + 1
        following[c], first[node] = first[node], c
        if depth == candidates.shape[1]:
            continue  # there is no item left to hash, so this leaf may grow

        size, other = 0, c
        while other != NONE:
            size, other = size + 1, following[other]
        if size > LEAF_SIZE:  # overflow: it becomes interior, and its itemsets go in again
            table[node], used = used, used + FAN_OUT
            buckets = _with_room(buckets, used)
            while first[node] != NONE:
                waiting.append(first[node])
                first[node] = following[first[node]]
    return table[:nodes], buckets, first[:nodes], following


@compiled
def subset(
    candidates: Array,
    table: Array,
    buckets: Array,
    first: Array,
    following: Array,
    item_count: int,
    starts: Array,
    items: Array,
    counts: Array,
    basket: int,
    entry_starts: Array,
    words: Array,
) -> tuple[int, int]:
    """The paper's subset function, for each basket from one on: counts the candidates in it.

    If there is room in `words`, it is also a writer of entries.
    """
    k, writes = candidates.shape[1], len(words) > 0
    holder, visitor = np.full(item_count, NONE, np.int32), np.full(len(table), NONE, np.int32)
    path, place = np.zeros(k + 1, np.int32), np.zeros(k + 1, np.int32)
    written, head = 0, 0
    while basket < len(starts) - 1 and not (writes and head + len(counts) + 2 > len(words)):
        word = head + 1
        end = starts[basket + 1]
        for item in items[starts[basket] : end]:
            holder[item] = basket
        depth, place[0] = 0, starts[basket]
        while depth >= 0:
            node, n = path[depth], place[depth]
            if table[node] == LEAF:
                c = first[node]
                while c != NONE:
                    d = k - 1
                    while d >= 0 and holder[candidates[c, d]] == basket:
                        d -= 1
                    counts[c] += d < 0
                    if writes:
                        words[word] = c
                        word += d < 0
                    c = following[c]
                depth -= 1
            elif end - n < k - depth:  # too few items are left
                depth -= 1
            else:
                place[depth] = n + 1
                child = buckets[table[node] + _hash(items[n], depth)]
                # The first visit came by the earliest items, so a second could find nothing new.
                if child != NONE and visitor[child] != basket:
                    visitor[child] = basket
                    depth += 1
                    path[depth], place[depth] = child, n + 1
        if word > head + 1:
            words[head], head = basket, word
            written += 1
            entry_starts[written] = head
        basket += 1
    return basket, written
