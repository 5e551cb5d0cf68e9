"""Passes 1 and 2 in SQL, which every SQL method counts alike."""

from typing import Any

from miner.counting.counter import COUNT_KEYS, PAIR_KEYS, Counter, TooManyPairs

# Growing parts of the pairs, by item1 % 64, so that a hopeless pass is found out early.
_PARTS = ((0, 0), (1, 7), (8, 23), (24, 63))


class SqlCounter(Counter):
    def store_rows(self, part: str, template: str, keys: list[str], **values: Any) -> None:
        """A per-basket work table, unless it is there already."""
        if not self.work.has(part):
            scratch = self.work.settings.keep != "all"
            self.work.create(part, template, keys=keys, scratch=scratch, shared=False, **values)

    def store_lines(self) -> None:
        self.store_rows("r1", "count/r1", ["basket_id, item_id"])

    def store_frequent_lines(self) -> None:
        self.store_lines()
        self.store_rows("frequent_lines", "count/frequent_lines", ["basket_id, item_id"])

    def prepare_pairs(self) -> None:
        """Stores what `count/basket_pairs` reads."""
        if self.work.engine.dialect.columnar:
            self.store_lines()
            self.store_rows("frequent_lists", "count/frequent_lists", [])
        else:
            self.store_frequent_lines()

    def count_items(self) -> None:
        self.store_lines()
        self.work.create("counts1", "count/items", keys=COUNT_KEYS)

    def count_pairs(self, room: int) -> int:
        self.prepare_pairs()
        if self.work.contents.joins > room:
            self._check_pairs(room)
        return self.work.create("counts2", "count/pairs", keys=PAIR_KEYS, shared=True)

    def _check_pairs(self, room: int) -> None:
        least, most = self.work.rows("count/pair_bounds")[0]
        if least > room:
            raise TooManyPairs
        for part in _PARTS if most > room else ():
            room -= self.work.count_up_to(room + 1, "count/pairs", part=part)
            if room < 0:
                raise TooManyPairs
