"""AIS: candidates are made on the fly, as each frequent itemset in a basket meets a later item.

It finds those itemsets with Apriori's hash tree, and counts in the flat array of pass 2.
"""

import numpy as np

from miner.counting.blocks import Array, compiled
from miner.counting.counter import OnTheFly
from miner.counting.hashtree import HashTree, Tree


class Ais(HashTree, OnTheFly):
    name = "ais"

    def count_extensions(self, k: int, room: int) -> int:
        size = self.work.contents.passes[k - 2].frequent
        ids, counts, *items = self.fetch("count/on_the_fly/prefixes", k + 1, size, k=k - 1)
        ranks = self.feed.ranks[np.stack(items, axis=1)]
        lasts = ranks[:, -1].copy()

        def add(low: int, high: int, rows: Array, cells: Array) -> None:
            tree, unused = Tree(ranks[low:high], self.feed), np.zeros(high - low, np.int32)
            offsets = rows[low:high] - rows[low] - lasts[low:high] - 1
            for block in self.feed.shelf:
                for found in tree.entries(block, unused):
                    _add_extensions(*block, *found, lasts[low:high], offsets, cells)

        prefixes, added, found = self.count_in_array(k, ids, lasts, counts, add, room)
        columns = {f"without{k}": prefixes, f"item{k}": added, "support_count": found}
        self.store(k, [f"without{k}, item{k}"], bulky=True, **columns)
        return len(found)


@compiled
def _add_extensions(
    starts: Array,
    items: Array,
    entries: Array,
    words: Array,
    lasts: Array,
    offsets: Array,
    cells: Array,
) -> None:
    for entry in range(len(entries) - 1):
        basket = words[entries[entry]]
        for itemset in words[entries[entry] + 1 : entries[entry + 1]]:
            n, last, row = starts[basket + 1] - 1, lasts[itemset], offsets[itemset]
            while items[np.uint64(n)] > last:  # it ends at the itemset's own last item
                cells[np.uint64(row + items[np.uint64(n)])] += 1
                n -= 1
