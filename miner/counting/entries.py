"""The paper's entries <TID, {ID}>: for a basket, the itemsets of one size that it holds.

They are kept in blocks, as baskets are. An entry's first word is its TID, and each of the others
is an itemset's position in a list of itemsets.
"""

from collections.abc import Callable, Iterator

import numpy as np

from miner.counting.blocks import Array, Block

BLOCK_WORDS = 1 << 18

type Writer = Callable[[int, Array, Array], tuple[int, int]]
"""Given a basket to start at, it fills the `starts` and `items` of a block while there is room
for an entry of every itemset. It returns the next basket, and the number of entries."""


def size(held: int, baskets: int) -> int:
    """The paper's estimate, in bytes: a word for each itemset in a basket, and for each TID."""
    return 4 * (held + baskets)


def written(write: Writer, source: Block, itemsets: int) -> Iterator[Block]:
    """The entries of a block's baskets, a few at a time: they can be many times its size."""
    starts = np.zeros(len(source.starts), np.int32)
    words = np.empty(BLOCK_WORDS + 2 * itemsets, np.int32)
    basket = 0
    while basket < len(starts) - 1:
        basket, entries = write(basket, starts, words)
        if entries:
            yield Block(starts[: entries + 1].copy(), words[: starts[entries]].copy())


def with_tids(baskets: Block, first: int = 0) -> Block:
    """Baskets as entries of single items, numbered from `first`."""
    places = np.arange(len(baskets.starts), dtype=np.int32)
    words = np.insert(baskets.items, baskets.starts[:-1], first + places[:-1])
    return Block(baskets.starts + places, words)


def rows(entries: Block) -> tuple[Array, Array]:
    """The TID and the position of each itemset in each entry."""
    heads = entries.starts[:-1]
    return entries.items[heads].repeat(np.diff(entries.starts) - 1), np.delete(entries.items, heads)
