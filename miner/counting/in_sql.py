"""Passes 1 and 2 in SQL, which every SQL method counts alike."""

from typing import Any

from miner.counting.counter import COUNT_KEYS, PAIR_KEYS, Counter, TooManyPairs
from miner.counting.packed import Packed


class SqlCounter(Counter):
    @property
    def packed(self) -> Packed | None:
        """What counts in place of the tables of lines, where the copy is packed."""
        return Packed(self.work) if self.work.engine.dialect.packs_lines else None

    def store_rows(self, part: str, template: str, keys: list[str], **values: Any) -> None:
        """A per-basket work table, unless it is there already."""
        if not self.work.has(part):
            scratch = self.work.settings.keep != "all"
            self.work.create(part, template, keys=keys, scratch=scratch, shared=False, **values)

    def store_lines(self) -> None:
        self.store_rows("r1", "count/r1", ["basket_id, item_id"])

    def store_frequent_lines(self) -> None:
        self._store_from_lines("frequent_lines", ["basket_id, item_id"])

    def prepare_pairs(self) -> None:
        """Stores what `count/basket_pairs` reads."""
        if self.work.engine.dialect.columnar:
            self._store_from_lines("frequent_lists", [])
        else:
            self.store_frequent_lines()

    def _store_from_lines(self, part: str, keys: list[str]) -> None:
        if not self.work.has(part):
            self.store_lines()
            self.store_rows(part, f"count/{part}", keys)

    def count_items(self) -> int | None:
        if self.packed:
            return self.packed.count_items()
        self.store_lines()
        self.work.create("counts1", "count/items", keys=COUNT_KEYS)
        return None

    def count_pairs(self, room: int) -> int:
        if self.work.contents.joins > room:
            self._check_pairs(room)
        if self.packed and (pairs := self.packed.count_pairs()) is not None:
            return pairs
        self.prepare_pairs()
        return self.work.create("counts2", "count/pairs", keys=PAIR_KEYS, shared=True)

    def _check_pairs(self, room: int) -> None:
        self.store_lines()
        least, most = self.work.rows("count/pair_bounds")[0]
        if least > room:
            raise TooManyPairs
        if most > room:
            self.prepare_pairs()
            self.check_room(room, "count/pairs")
