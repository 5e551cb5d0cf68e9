"""Bit masks in SQL. Each basket is projected once onto the frequent partners of each of its
items, and equal masks are merged, so the later passes never touch the baskets.

Where the copy is packed, `Packed` projects the baskets, or counts with a bitset for each item.
"""

from functools import cached_property

from miner.counting.counter import COUNT_KEYS, PAIR_KEYS
from miner.counting.in_sql import SqlCounter

MASKS_PER_ROW = 15  # about as many are tested in the time that SETM extends one row
WIDEST_MASK = 8  # words; past that, SETM's rows are the cheaper


class Bitmap(SqlCounter):
    name = "bitmap"

    @cached_property
    def words(self) -> int:
        """The width of a mask."""
        self.work.create("partners", "count/bitmap/partners", scratch=True)
        return int(self.work.rows("count/bitmap/width")[0][0] or 1)

    def beats_setm(self, candidates: int) -> bool:
        run = self.work.contents
        fan_out = min(candidates / run.passes[-1].frequent, run.line_count / run.baskets)
        setm_rows = run.occurrences * max(fan_out, 1)
        if self.packed and self.packed.beats_setm(setm_rows, candidates):
            return True
        masks_tested = candidates * run.line_count / run.passes[0].frequent
        return masks_tested < MASKS_PER_ROW * setm_rows and self._suits_masks()

    def _suits_masks(self) -> bool:
        return (not self.packed or self.packed.can_project()) and self.words <= WIDEST_MASK

    def count(self, k: int, candidates: int) -> None:
        work = self.work
        if not candidates:
            work.create(f"counts{k}", "count/nothing", shared=True)
            return
        packed = self.packed
        if packed and not self._suits_masks():
            packed.count(k)
            return
        self._project()
        self._store_masks(k)
        if packed and packed.beats_masks(k, candidates):  # known only once the masks are merged
            packed.count(k)
            return
        work.create(
            f"counts{k}", "count/bitmap/count", k=k, words=self.words, keys=COUNT_KEYS, shared=True
        )

    def _project(self) -> None:
        if self.work.has("projected"):
            return
        self._store_masks(2)
        if self.packed:
            self.packed.project(self.words)
        else:
            self.prepare_pairs()
            self._store("projected", "project", ["anchor"])

    def _store_masks(self, k: int) -> None:
        if self.work.has(f"masks{k}"):
            return
        if k > 2:
            self._store_masks(k - 1)
        self._store(f"masks{k}", "masks", COUNT_KEYS + PAIR_KEYS * (k == 2), k=k)
        self.work.release(f"masks{k - 1}")

    def _store(self, part: str, step: str, keys: list[str], k: int = 0) -> None:
        template = f"count/bitmap/{step}"
        self.work.create(part, template, k=k, words=self.words, keys=keys, scratch=True)
