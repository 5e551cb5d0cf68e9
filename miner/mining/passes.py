"""How each pass gets its candidates and has them counted. Each returns (method, candidates)."""

from miner.counting import Counters, TooManyPairs
from miner.mining import limits
from miner.settings.values import comparable
from miner.store.workspace import Workspace


def first_pass(work: Workspace, counters: Counters, k: int) -> tuple[str, int]:
    """C1 is every item. Counting it also gives N, and so the minimum count."""
    run = work.contents
    counter = counters.for_items()
    items = store_items(work, counter.count_items())
    run.baskets, least, counted = map(int, work.rows("prepare/totals")[0])
    run.min_count = None if run.segmented else least
    if (repeats := run.line_count - counted) and "ancestors" not in run.tables:
        work.note_repeats(repeats)
    return counter.name, items


def second_pass(work: Workspace, counters: Counters, k: int) -> tuple[str, int]:
    """C2 is all of L1 × L1, so only the pairs that occur are stored."""
    candidates = work.contents.joins
    if work.has("ancestors"):
        candidates -= work.create("lineage", "candidates/lineage", keys=["item1, item2"])
    counter = counters.for_pairs()
    try:
        work.contents.stored_candidates = counter.count_pairs(work.settings.max_candidates)
    except TooManyPairs:
        raise limits.too_many_candidates(work, k) from None
    return counter.name, candidates


def later_pass(work: Workspace, counters: Counters, k: int) -> tuple[str, int]:
    run = work.contents
    room = work.settings.max_candidates - run.stored_candidates
    most = min(run.joins, limits.most_candidates(run.passes[-1].frequent, k))
    if most > room and work.more_than(room, "candidates/prune", k=k):
        raise limits.too_many_candidates(work, k)
    candidates = store_candidates(work, k)
    run.stored_candidates += candidates
    counter = counters.for_candidates(candidates)
    counter.count(k, candidates)
    return counter.name, candidates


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
    return work.create(f"l{k}", "candidates/frequent", k=k, keys=keys, shared=True)
