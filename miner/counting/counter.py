"""What every method does. A counter may take over at any pass, from the stored tables."""

from abc import ABC, abstractmethod

from miner.store.workspace import Workspace

COUNT_KEYS = ["itemset_id"]
PAIR_KEYS = ["item1, item2"]


class TooManyPairs(Exception):
    """More pairs occur than there is room for."""


class Counter(ABC):
    name: str

    def __init__(self, work: Workspace) -> None:
        self.work = work

    @abstractmethod
    def count_items(self) -> int | None:
        """Stores `counts1 (itemset_id, support_count)`, and returns N if it came across it."""

    @abstractmethod
    def count_pairs(self, room: int) -> int:
        """Stores `counts2 (item1, item2, support_count)`, and returns its number of rows."""

    @abstractmethod
    def count(self, k: int, candidates: int) -> None:
        """Stores `counts<k> (itemset_id, support_count)`. It may leave out counts of 0."""
