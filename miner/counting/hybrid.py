"""AprioriHybrid: the hash tree, until C-bar(k) is small enough for AprioriTid to take over."""

import numpy as np

from miner.counting import entries
from miner.counting.aprioritid import AprioriTid
from miner.counting.blocks import Array, Block, Shelf
from miner.counting.counter import COUNT_KEYS, Counter
from miner.counting.hashtree import HashTree, Tree


class Switch(HashTree):
    """The tree's last pass, which also writes down the candidates that it finds in each basket."""

    def __init__(self, successor: AprioriTid) -> None:
        super().__init__(successor.work, successor.feed)
        self._successor = successor

    def is_due(self, candidates: int) -> bool:
        """Whether the candidates are falling, and C-bar of the last pass would have fitted."""
        run = self.work.contents
        last = run.passes[-1]
        if not 0 < candidates < min(last.candidates, self.per_scan(last.k + 1) + 1):
            return False
        found = int(self.work.rows("count/tid/estimate", k=last.k)[0][0])
        return entries.size(found, run.baskets) <= self.feed.memory

    def count(self, k: int, candidates: int) -> None:
        ids, ranks = self.candidates(k, candidates)
        tree, sets = Tree(ranks, self.feed), Shelf(self.feed.memory)

        def scan(block: Block) -> Array:
            counts = np.zeros(candidates, np.int32)
            for piece in tree.entries(block, counts):
                sets.add(piece)
            return counts

        counts = self.total(scan, candidates)
        self.feed.shelf.close()
        self._successor.hold(k, ids, sets)
        self.store(k, COUNT_KEYS, itemset_id=ids, support_count=counts)


def hybrid(tid: AprioriTid, candidates: int) -> Counter:
    """The counter for the next pass after the second."""
    if tid.k:
        return tid
    switch = Switch(tid)
    return switch if switch.is_due(candidates) else HashTree(tid.work, tid.feed)
