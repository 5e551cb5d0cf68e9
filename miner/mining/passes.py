"""How each pass gets its candidates and has them counted."""

from typing import NamedTuple

from miner.counting import Counters, TooManyPairs
from miner.mining import limits
from miner.settings.values import comparable
from miner.store.workspace import Workspace


class Counted(NamedTuple):
    method: str
    candidates: int
    pruned: int = 0


def count_candidates(work: Workspace, counters: Counters, k: int) -> Counted:
    try:
        if k <= 2:
            return first_pass(work, counters) if k == 1 else second_pass(work, counters)
        return (unpruned_pass if work.contents.on_the_fly else later_pass)(work, counters, k)
    except TooManyPairs:
        raise limits.too_many_candidates(work, k) from None


def first_pass(work: Workspace, counters: Counters) -> Counted:
    """C1 is every item. Counting it also gives N, and so the minimum count."""
    run = work.contents
    run.on_the_fly = work.settings.on_the_fly
    counter = counters.for_items()
    items = store_items(work, counter.count_items())
    run.baskets, least, counted = map(int, work.rows("prepare/totals")[0])
    run.min_count = None if run.segmented else least
    if (repeats := run.line_count - counted) and "ancestors" not in run.tables:
        work.note_repeats(repeats)
    return Counted(counter.name, items)


def second_pass(work: Workspace, counters: Counters) -> Counted:
    """C2 is all of L1 × L1, or on the fly the pairs that occur. Only those are stored."""
    run, pruned = work.contents, 0
    if work.has("ancestors"):
        pruned = work.create("lineage", "candidates/lineage", keys=["item1, item2"])
    counter = counters.for_pairs()
    run.stored_candidates = counter.count_pairs(work.settings.max_candidates)
    joined = run.stored_candidates if run.on_the_fly else run.joins
    return Counted(counter.name, joined - pruned, pruned)


def later_pass(work: Workspace, counters: Counters, k: int) -> Counted:
    run = work.contents
    room = work.settings.max_candidates - run.stored_candidates
    most = min(run.joins, limits.most_candidates(run.passes[-1].frequent, k))
    if most > room and work.more_than(room, "candidates/prune", k=k):
        raise limits.too_many_candidates(work, k)
    candidates = store_candidates(work, k)
    run.stored_candidates += candidates
    counter = counters.for_candidates(candidates)
    counter.count(k, candidates)
    return Counted(counter.name, candidates, run.joins - candidates)


def unpruned_pass(work: Workspace, counters: Counters, k: int) -> Counted:
    """The candidates are made as they are counted."""
    run, counter = work.contents, counters.for_extensions()
    candidates = counter.count_extensions(k, work.settings.max_candidates - run.stored_candidates)
    run.stored_candidates += candidates
    return Counted(counter.name, candidates)


def store_items(work: Workspace, baskets: int | None) -> int:
    """Stores C1, and N with the minimum count. `baskets` is N, where the counter came across it."""
    support, min_count = work.settings.floors
    work.create(
        "segments",
        "prepare/segments",
        keys=["segment_id"],
        shared=True,
        baskets=baskets,
        support=comparable(support),
        min_count=min_count,
    )
    return work.create("items", "prepare/items", keys=["item_id", "item"], shared=True)


def store_candidates(work: Workspace, k: int) -> int:
    keys = ["itemset_id", f"without{k}, item{k}"]
    return work.create(f"c{k}", "candidates/apriori_gen", k=k, keys=keys, shared=True)


def store_frequent(work: Workspace, k: int) -> int:
    keys = [f"without{k}, item{k}", ", ".join(f"item{n}" for n in range(1, min(k, 16) + 1))]
    keys = ["itemset_id", *(keys if k > 1 else keys[1:])]
    extended = k > 2 and work.contents.on_the_fly
    template = "candidates/frequent_extended" if extended else "candidates/frequent"
    return work.create(f"l{k}", template, k=k, keys=keys, shared=True)
