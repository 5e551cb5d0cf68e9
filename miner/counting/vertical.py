"""Vertical counting: each item has a bitset of baskets, and a count is an AND and a popcount."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from miner.counting.blocks import THREADS, Array, Block, compiled
from miner.counting.scanning import Scanner


class Vertical(Scanner):
    name = "vertical"

    def bytes_per_candidate(self, k: int) -> int:
        return 4 * (k + 2 * THREADS + 2)

    def counter_of(self, candidates: Array) -> Callable[[Block], Array]:
        segments = self.feed.frequent[1]
        wanted = np.zeros(len(segments), np.bool_)
        wanted[candidates] = True
        return lambda block: _count(candidates, *_bitsets(*block, wanted, segments))


def _popcount(_: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


popcount = numba.extending.intrinsic(_popcount)


@compiled
def _bitsets(
    starts: Array, items: Array, wanted: Array, segments: Array
) -> tuple[Array, Array, Array]:
    """Item i has `bits[at[i]:][:words[i]]`. Baskets are numbered within their segment."""
    sizes = np.zeros(segments[-1] + 1, np.int64)
    for start in starts[:-1]:
        sizes[segments[items[start]]] += 1
    # An item that no candidate has writes to a spare bitset at the start, which saves a branch.
    at, words = np.zeros(len(wanted), np.uint64), np.zeros(len(wanted), np.int64)
    end = sizes.max() // 64 + 1
    for item in range(len(wanted)):
        if wanted[item]:
            at[item], words[item] = end, (sizes[segments[item]] + 63) // 64
            end += words[item]
    bits = np.zeros(end, np.uint64)
    sizes[:] = 0
    for basket in range(len(starts) - 1):
        segment = segments[items[starts[basket]]]
        word, bit = np.uint64(sizes[segment] >> 6), np.uint64(1) << np.uint64(sizes[segment] & 63)
        sizes[segment] += 1
        for item in items[starts[basket] : starts[basket + 1]]:
            bits[at[np.uint32(item)] + word] |= bit
    return bits, at, words


@compiled
def _count(candidates: Array, bits: Array, at: Array, words: Array) -> Array:
    """Candidates come in order, so each reuses the ANDs of the prefix it shares with the last."""
    counts = np.zeros(len(candidates), np.int32)
    k = candidates.shape[1]
    prefixes = np.full((k, words.max()), ~np.uint64(0))  # row d: the AND of the first d items
    for c in range(len(candidates)):
        width, shared = words[candidates[c, 0]], 0
        while c > 0 and shared < k - 1 and candidates[c, shared] == candidates[c - 1, shared]:
            shared += 1
        for d in range(shared, k - 1):
            own, before, after = bits[at[candidates[c, d]] :], prefixes[d], prefixes[d + 1]
            for w in range(width):
                after[w] = before[w] & own[w]
        own, before, count = bits[at[candidates[c, k - 1]] :], prefixes[k - 1], 0
        for w in range(width):
            count += popcount(before[w] & own[w])
        counts[c] = count
    return counts
