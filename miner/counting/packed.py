"""Counting in SQL where the copy is packed, since a row costs so much more than an element.

The baskets stay in arrays. Pass 2 gathers each item's partners, and later passes AND bitsets.
"""

from typing import Any

from miner.store.workspace import Workspace

SHARES = 3  # the session and the two workers that a server lends it by default
FEWEST_SHARED = 50_000  # lines; with fewer, starting the workers takes longer than the work
BLOCK = 4096  # baskets in one bitset
GATHERED_PAIRS = 1 << 24  # about the most that must be in memory together
PAIRS_PER_BITSET = 5  # as many are counted in the time that a bitset is read and ANDed
PAIRS_PER_SETM_ROW = 3

# The planner cannot see how many elements an array has. So it is told to hash where it can, and
# to give workers whole branches of a UNION ALL, and never parts of one scan.
_PLANNING = """
    set local enable_sort = off;
    set local enable_nestloop = off;
    set local parallel_tuple_cost = 0;
    set local min_parallel_table_scan_size = '1TB'"""


class Packed:
    def __init__(self, work: Workspace) -> None:
        self.work = work

    def count_items(self) -> int:
        baskets = self._store_lists()
        lines = self.work.rows("count/packed/lines")[0][0]
        self._store("counts1", "items", repeats=lines < self.work.contents.line_count)
        return baskets

    def count_pairs(self) -> int:
        run = self.work.contents
        if self._cost(2, run.joins) < self._pairs():
            return self.count(2)
        self._store_frequent_ranks()
        baskets = int(GATHERED_PAIRS * run.baskets / (self._pairs() + 1)) + 1
        self._store("heads", "heads", scratch=True, baskets=baskets)
        self._store("packed_pairs", "pairs", shared=True, bulky=True)
        self.work.release("heads")
        return int(self.work.rows("count/packed/pair_count")[0][0])

    def count(self, k: int) -> int:
        if not self.work.has("bitsets"):
            self._store_frequent_ranks()
            self._store("bitsets", "bitsets", scratch=True, k=k, width=BLOCK)
        return self._store(f"counts{k}", "count", k=k, shared=True)

    def beats(self, setm_rows: float, candidates: int) -> bool:
        """Whether a pass ends sooner than SETM has joined the pairs, and made so many rows."""
        k = len(self.work.contents.passes) + 1
        return self._cost(k, candidates) < PAIRS_PER_SETM_ROW * (self._pairs() + setm_rows)

    def _pairs(self) -> float:
        """About how many pairs of frequent items the baskets have in all."""
        run = self.work.contents
        lines = run.occurrences if len(run.passes) == 1 else run.line_count
        return lines**2 / run.baskets / 2

    def _cost(self, k: int, candidates: int) -> float:
        """Of counting with bitsets, in pairs. Finding an item's first is like reading four."""
        blocks = float(self.work.rows("count/packed/blocks", width=BLOCK)[0][0])
        return PAIRS_PER_BITSET * candidates * k * (blocks + 4)

    def _store_lists(self) -> int:
        self.work.create("ranks", "count/packed/ranks", scratch=True)
        return self._store("lists", "lists", scratch=True)

    def _store_frequent_ranks(self) -> None:
        if not self.work.has("lists"):
            self._store_lists()
        if not self.work.has("frequent_ranks"):
            self.work.create("frequent_ranks", "count/packed/frequent_ranks", scratch=True)

    def _store(self, part: str, step: str, **values: Any) -> int:
        work = self.work
        shares = SHARES if work.contents.line_count >= FEWEST_SHARED else 1
        with work.engine.transaction():
            work.engine.execute(_PLANNING)
            return work.create(part, f"count/packed/{step}", shares=shares, **values)
