"""The hash tree. An interior node at depth d hashes an itemset's d-th item; a leaf lists itemsets.

The tree is flat arrays. `table[node]` is where an interior node's buckets start in `buckets`,
or LEAF. A leaf's itemsets are a linked list: `first[node]`, then `following[candidate]`.
"""

from typing import NamedTuple

import numpy as np

from miner.counting.blocks import THREADS, Array, compiled
from miner.counting.in_python import PythonCounter

FAN_OUT = 64
LEAF_SIZE = 8
LEAF = NONE = -1


class Tree(NamedTuple):
    table: Array
    buckets: Array
    first: Array
    following: Array


class HashTree(PythonCounter):
    name = "hashtree"

    def bytes_per_candidate(self, k: int) -> int:
        return 4 * (k + 4 * THREADS + 2 * FAN_OUT // LEAF_SIZE + 8)

    def supports(self, candidates: Array) -> Array:
        tree, items = Tree(*build(candidates)), len(self.feed.frequent[0])
        counts = np.zeros(len(candidates), np.int32)
        for part in self.feed.scan(lambda block: subset(*block, items, candidates, *tree)):
            counts += part
        return counts


@compiled
def _with_room(array: Array, size: int) -> Array:
    if size <= len(array):
        return array
    grown = np.full(2 * size, NONE, np.int32)
    grown[: len(array)] = array
    return grown


@compiled
def build(candidates: Array) -> tuple[Array, Array, Array, Array]:
    table, first = np.full(1, LEAF, np.int32), np.full(1, NONE, np.int32)
    buckets, following = np.full(0, NONE, np.int32), np.full(len(candidates), NONE, np.int32)
    nodes, interior = 1, 0
    waiting = list(range(len(candidates)))
    while waiting:
        c, node, depth = waiting.pop(), 0, 0
        while table[node] != LEAF:
            bucket = table[node] + candidates[c, depth] % FAN_OUT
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
            table[node] = interior * FAN_OUT
            interior += 1
            buckets = _with_room(buckets, interior * FAN_OUT)
            while first[node] != NONE:
                waiting.append(first[node])
                first[node] = following[first[node]]
    return table[:nodes], buckets, first[:nodes], following


@compiled
def subset(
    starts: Array,
    items: Array,
    item_count: int,
    candidates: Array,
    table: Array,
    buckets: Array,
    first: Array,
    following: Array,
) -> Array:
    """The paper's subset function, for each basket of a block: counts the candidates in it."""
    k = candidates.shape[1]
    counts = np.zeros(len(candidates), np.int32)
    holder, visitor = np.full(item_count, NONE, np.int32), np.full(len(table), NONE, np.int32)
    path, place = np.zeros(k + 1, np.int32), np.zeros(k + 1, np.int32)
    for basket in range(len(starts) - 1):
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
                    c = following[c]
                depth -= 1
            elif end - n < k - depth:  # too few items are left
                depth -= 1
            else:
                place[depth] = n + 1
                child = buckets[table[node] + items[n] % FAN_OUT]
                # The first visit came by the earliest items, so a second could find nothing new.
                if child != NONE and visitor[child] != basket:
                    visitor[child] = basket
                    depth += 1
                    path[depth], place[depth] = child, n + 1
    return counts
