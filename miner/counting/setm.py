"""SETM: a row per basket and candidate, extended by a join in each pass, and grouped to count."""

from miner.counting.counter import COUNT_KEYS, OnTheFly
from miner.counting.in_sql import SqlCounter


class Setm(SqlCounter, OnTheFly):
    name = "setm"

    def count(self, k: int, candidates: int) -> None:
        self.extend_to(k, candidates)
        self.work.create(f"counts{k}", "count/setm/count", k=k, keys=COUNT_KEYS, shared=True)

    def count_extensions(self, k: int, room: int) -> int:
        work, template = self.work, "count/on_the_fly/count"
        self.extend_to(k - 1)
        items, *_, prefixes = (each.frequent for each in work.contents.passes)
        if prefixes * items > room:
            self.check_room(room, template, k=k)
        return work.create(f"counts{k}", template, k=k, keys=[f"without{k}, item{k}"], shared=True)

    def extend_to(self, k: int, candidates: int = 0) -> None:
        """Stores R(k), from the last one that is there."""
        self.prepare_pairs()
        self.store_frequent_lines()
        if k > 1 and not self.work.has(f"r{k}"):
            self.extend_to(k - 1)
            run = self.work.contents
            # A row is extended by its basket's items or by its itemset's candidates: the fewer.
            by_basket = candidates / run.passes[k - 2].frequent > run.line_count / run.baskets
            self.store_rows(f"r{k}", "count/setm/extend", ["itemset_id"], k=k, by_basket=by_basket)
            self.work.release(f"r{k - 1}")
