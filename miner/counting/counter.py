"""What every method does. A counter may take over at any pass, from the stored tables."""

from abc import ABC, abstractmethod

from miner.store.workspace import Workspace

COUNT_KEYS = ["itemset_id"]
PAIR_KEYS = ["item1, item2"]
_PARTS = ((0, 0), (1, 7), (8, 23), (24, 63))  # of an id % 64


class TooManyPairs(Exception):
    """More pairs occur than there is room for: of two items, or of an itemset and a later item."""


class Counter(ABC):
    name: str

    def __init__(self, work: Workspace) -> None:
        self.work = work

    def check_room(self, room: int, template: str, **values: object) -> None:
        """Counts a template's rows in growing parts, so that a hopeless pass is found out early."""
        for part in _PARTS:
            room -= self.work.count_up_to(room + 1, template, part=part, **values)
            if room < 0:
                raise TooManyPairs

    @abstractmethod
    def count_items(self) -> int | None:
        """Stores `counts1 (itemset_id, support_count)`, and returns N if it came across it."""

    @abstractmethod
    def count_pairs(self, room: int) -> int:
        """Stores `counts2 (item1, item2, support_count)`, and returns its number of rows.

        Where the copy is packed, it may store them as `count/packed/unpack` reads them.
        """

    @abstractmethod
    def count(self, k: int, candidates: int) -> None:
        """Stores `counts<k> (itemset_id, support_count)`. It may leave out counts of 0."""


class OnTheFly(Counter):
    """A method that needs no join and prune, since it makes its candidates from the baskets."""

    @abstractmethod
    def count_extensions(self, k: int, room: int) -> int:
        """Stores `counts<k> (without<k>, item<k>, support_count)`, and returns its number of rows.

        A row is a frequent itemset with a later frequent item, and some basket holds both.
        """
