"""What the methods share that count a pass's candidates by scanning the baskets."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from miner.counting.blocks import Array, Block
from miner.counting.counter import COUNT_KEYS
from miner.counting.in_python import PythonCounter


class Scanner(PythonCounter):
    @abstractmethod
    def bytes_per_candidate(self, k: int) -> int: ...

    @abstractmethod
    def counter_of(self, candidates: Array) -> Callable[[Block], Array]:
        """What counts each row of ranks in a block of baskets."""

    def count(self, k: int, candidates: int) -> None:
        ids, ranks = self.candidates(k, candidates)
        counts, step = np.zeros(candidates, np.int32), self.per_scan(k)
        for first in range(0, candidates, step):
            part = ranks[first : first + step]
            counts[first : first + step] = self.total(self.counter_of(part), len(part))
        self.store(k, COUNT_KEYS, itemset_id=ids, support_count=counts)

    def per_scan(self, k: int) -> int:
        """How many candidates fit in memory."""
        return max(self.feed.memory // self.bytes_per_candidate(k), 1)

    def candidates(self, k: int, size: int) -> tuple[Array, Array]:
        """The ids of C(k), and its rows of ranks. The baskets are trimmed to those items."""
        ids, *columns = self.fetch("count/feed/candidates", k + 1, size, k=k)
        ranks = self.feed.ranks[np.stack(columns, axis=1)]
        if size:
            wanted = np.zeros(len(self.feed.frequent[0]), np.bool_)
            wanted[ranks] = True
            self.feed.keep(wanted, k)
        return ids, ranks

    def total(self, count: Callable[[Block], Array], size: int) -> Array:
        counts = np.zeros(size, np.int32)
        for part in self.feed.scan(count):
            counts += part
        return counts
