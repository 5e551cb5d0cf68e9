"""Counting in SQL where the copy is packed, since a row costs so much more than an element.

The baskets stay in arrays and strings. Pass 2 gathers each item's partners, and later passes
search those for masks, or AND bitsets. To read in `sql/count/packed/`: ranks, lists, items; heads,
pairs; patterns, project; bitsets, count.
"""

from typing import Any

from miner.store.workspace import Workspace

BLOCK = 4096  # baskets in one bitset
GATHERED_PAIRS = 1 << 22  # about the most that must be in memory together
HASHED_REPEATS = 30  # of the average pair; with fewer, sorting counts them faster than hashing
# Costs are in pairs: as many are counted in the time that each of these takes.
PAIRS_PER_BITSET = 5  # to read and AND it
PAIRS_PER_BIT = 3  # to set it
PAIRS_PER_MASK = 0.5  # to test a candidate against it
PAIRS_PER_SETM_ROW = 3


class Packed:
    def __init__(self, work: Workspace) -> None:
        self.work = work

    def count_items(self) -> int:
        baskets = self._store_lists()
        lines = self.work.rows("count/packed/lines")[0][0]
        self._store("counts1", "items", repeats=lines < self.work.contents.line_count)
        return baskets

    def count_pairs(self) -> int | None:
        """None, with nothing counted, where the items cannot all be spelt as letters."""
        run = self.work.contents
        if self._cost(2, run.joins) < self._pairs():
            return self.count(2)
        self._store_frequent_ranks()
        if self.work.rows("count/packed/unlettered")[0][0]:
            return None
        baskets = int(GATHERED_PAIRS * run.baskets / (self._pairs() + 1)) + 1
        self._store("heads", "heads", scratch=True, bulky=True, baskets=baskets)
        by_sorting = self._pairs() < HASHED_REPEATS * run.joins
        self._store("ranked_pairs", "pairs", shared=True, bulky=True, by_sorting=by_sorting)
        return int(self.work.rows("count/packed/pair_count")[0][0])

    def can_project(self) -> bool:
        return self.work.has("heads") or self.work.has("projected")

    def project(self, words: int) -> None:
        """Stores what `count/bitmap/project` would, from the heads that pass 2 left."""
        self.work.create("patterns", "count/packed/patterns", scratch=True)
        self._store("projected", "project", scratch=True, words=words)
        self.work.release("heads")

    def count(self, k: int) -> int:
        if not self.work.has("bitsets"):
            self._store_frequent_ranks()
            self._store("bitsets", "bitsets", scratch=True, bulky=True, k=k, width=BLOCK)
        return self._store(f"counts{k}", "count", k=k, shared=True)

    def beats_setm(self, setm_rows: float, candidates: int) -> bool:
        """Whether bitsets end a pass before SETM has joined the pairs, and made so many rows."""
        k = len(self.work.contents.passes) + 1
        return self._cost(k, candidates) < PAIRS_PER_SETM_ROW * (self._pairs() + setm_rows)

    def beats_masks(self, k: int, candidates: int) -> bool:
        work = self.work
        bits = 0 if work.has("bitsets") else work.contents.line_count
        masks = float(work.rows("count/bitmap/tests", k=k)[0][0])
        return PAIRS_PER_BIT * bits + self._cost(k, candidates) < PAIRS_PER_MASK * masks

    def _pairs(self) -> float:
        """About how many pairs of frequent items the baskets have in all."""
        run = self.work.contents
        lines = run.occurrences if len(run.passes) == 1 else run.line_count
        return lines**2 / run.baskets / 2

    def _cost(self, k: int, candidates: int) -> float:
        """Of counting with bitsets. Finding an item's first is like reading four."""
        blocks = float(self.work.rows("count/packed/blocks", width=BLOCK)[0][0])
        return PAIRS_PER_BITSET * candidates * k * (blocks + 4)

    def _store_lists(self) -> int:
        self.work.create("ranks", "count/packed/ranks", scratch=True)
        return self._store("lists", "lists", scratch=True, bulky=True)

    def _store_frequent_ranks(self) -> None:
        if not self.work.has("lists"):
            self._store_lists()
        if not self.work.has("frequent_ranks"):
            self.work.create("frequent_ranks", "count/packed/frequent_ranks", shared=True)

    def _store(self, part: str, step: str, **values: Any) -> int:
        branches = self.work.engine.branches_for(self.work.contents.line_count)
        return self.work.create(part, f"count/packed/{step}", branches=branches, **values)
