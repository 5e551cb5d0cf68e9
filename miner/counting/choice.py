"""Chooses the counter for each pass."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING

from miner.counting.bitmap import Bitmap
from miner.counting.counter import Counter, OnTheFly
from miner.counting.setm import Setm
from miner.store.workspace import Workspace

if TYPE_CHECKING:
    from miner.counting.aprioritid import AprioriTid
    from miner.counting.feed import Feed

NUMBA_START_SECONDS = 0.5
SPARSEST_ARRAY = 200  # cells in the array of pairs, for each pair that is counted there


class Counters(ExitStack):
    """`auto` takes SQL while that ends sooner than Numba would start, and then Python."""

    def __init__(self, work: Workspace) -> None:
        super().__init__()
        self.work = work
        method = work.settings.method
        self.method = "sql" if method == "auto" and work.engine.dialect.distributed else method
        self.setm = Setm(work)
        self._bitmap = Bitmap(work)
        self._in_sql: Counter | None = None

    @cached_property
    def _feed(self) -> Feed:
        self.work.progress("load the compiled counters (the first run compiles them)")
        from miner.counting.feed import Feed

        return self.enter_context(Feed(self.work))

    @cached_property
    def _tid(self) -> AprioriTid:
        feed = self._feed
        from miner.counting.aprioritid import AprioriTid

        return self.enter_context(closing(AprioriTid(self.work, feed)))

    def _named(self, method: str) -> Counter:
        if method in ("setm", "bitmap"):
            return self.setm if method == "setm" else self._bitmap
        if method == "aprioritid":
            return self._tid
        feed = self._feed
        from miner.counting.ais import Ais
        from miner.counting.hashtree import HashTree
        from miner.counting.vertical import Vertical

        if method == "vertical":
            return Vertical(self.work, feed)
        return (Ais if method == "ais" else HashTree)(self.work, feed)

    def _choose(self, rows: float, in_sql: Callable[[], Counter] | None = None) -> Counter:
        """`rows` is about how many the pass would join in SQL."""
        if self.method not in ("auto", "sql"):
            return self._named(self.method)
        started = "miner.counting.vertical" in sys.modules
        worth_it = started or rows / self.work.engine.rows_per_second > NUMBA_START_SECONDS
        if self.method == "auto" and worth_it:
            return self._named("vertical")
        return in_sql() if in_sql else self.setm

    def _best_in_sql(self, candidates: int) -> Counter:
        """Chosen once, since each method builds on its own tables of the pass before."""
        if self._in_sql is None:
            self._in_sql = self._bitmap if self._bitmap.beats_setm(candidates) else self.setm
        return self._in_sql

    def for_items(self) -> Counter:
        return self._choose(self.work.contents.line_count * 15)

    def for_pairs(self) -> Counter:
        run = self.work.contents
        pairs = run.occurrences**2 / run.baskets / 2
        cells = run.joins - 10**8  # so many are zeroed and read in no time
        if self.method == "auto" and cells > SPARSEST_ARRAY * pairs:
            return self.setm
        return self._choose(pairs * 3)

    def for_extensions(self) -> OnTheFly:
        counter = self._named(self.method)
        assert isinstance(counter, OnTheFly)
        return counter

    def for_candidates(self, candidates: int) -> Counter:
        if self.method == "hybrid":
            from miner.counting.hybrid import hybrid

            return hybrid(self._tid, candidates)
        run = self.work.contents
        rows = candidates * run.occurrences / run.passes[-1].frequent / 4
        counter = self._choose(rows, lambda: self._best_in_sql(candidates))
        if self.method == "auto" and counter.name == "vertical" and self._takes_tid(candidates):
            return self._tid
        return counter

    def _takes_tid(self, candidates: int) -> bool:
        """Chosen in pass 3, since AprioriTid builds on its own sets and lets the baskets go."""
        # Under --keep all it would send those sets to the database, which is slower than SQL.
        may_start = len(self.work.contents.passes) == 2 and self.work.settings.keep != "all"
        return bool(self._tid.k) or (may_start and self._tid.beats_vertical(candidates))
