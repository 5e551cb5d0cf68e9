"""What is particular to AprioriTid, the hybrid, AIS and SETM without pruning."""

import inspect
import json
from collections import defaultdict

import duckdb
import pytest

import miner
from miner.store.contents import Contents
from tests import oracle, test_cases
from tests.refining import naive, shops
from tests.results import ON_THE_FLY, PAPER, choosing, command, itemsets_of
from tests.test_lecture import table

PAPERS_BASKETS = [[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]]
WASTEFUL = ["12345", "123", "124", "134", "135", "234"]
# The candidates rise to pass 3 and then fall.
DEEP = list(map(list, [*3 * ["abcdefg"], "abcd", "aceg", "bh", "h"]))


def held(db, k):
    """The sets of `<name>_r<k>`, as {basket: "12 13"}."""
    items = ", ".join(f"item{n}" for n in range(1, k + 1))
    sets = defaultdict(list)
    for basket, *itemset in db.sql(f"select basket, {items} from sales_r{k} order by {items}"):
        sets[basket].append("".join(map(str, itemset)))
    return {basket: " ".join(itemsets) for basket, itemsets in sets.items()}


def methods_of(run):
    return [each["method"] for each in run.passes()]


def stop_after(k):
    def listener(event):
        if getattr(event, "k", None) == k + 1:  # sent just before the pass is saved
            raise KeyboardInterrupt

    return listener


def test_the_papers_example_of_aprioritid(db):
    run = miner.mine(**db.baskets(PAPERS_BASKETS), min_count=2, method="aprioritid", keep="all")
    assert held(db, 1) == {1: "1 3 4", 2: "2 3 5", 3: "1 2 3 5", 4: "2 5"}
    assert held(db, 2) == {1: "13", 2: "23 25 35", 3: "12 13 15 23 25 35", 4: "25"}
    assert held(db, 3) == {2: "235", 3: "235"}
    assert table(db, "c3", 3) == table(db, "l3", 3) == "235:2"
    assert "from AprioriTid's C-bar(3)" in run.sql()
    assert methods_of(run) == 3 * ["aprioritid"]


def test_aprioritid_keeps_its_tids_over_many_blocks():
    connection = duckdb.connect()
    connection.execute(
        "create table sales as select 'k' || n // 9 as basket, hash(n) % 12 as item "
        "from range(180000) as t (n)"
    )
    options = {"db": connection, "basket": "basket", "item": "item", "keep": "all", "max_len": 4}
    for method in ("setm", "aprioritid"):
        miner.mine("sales", name=method, method=method, no_rules=True, **options)
    digest = "select count(*), sum(hash(r)) from {}_r4 as r"
    own, expected = (
        connection.execute(digest.format(m)).fetchone() for m in ("aprioritid", "setm")
    )
    assert own == expected
    assert own[0] > 300_000


@pytest.mark.parametrize("method", ON_THE_FLY)
def test_the_papers_example_of_waste(db, method):
    """From L3 = 123 124 134 135 234, join and prune leave 1234. The basket 12345 gives five."""
    run = miner.mine(**db.baskets(WASTEFUL), min_count=2, keep="all", **choosing(method))
    assert table(db, "l3", 3) == "123:2 124:2 134:2 135:2 234:2"
    assert table(db, "c4 where not frequent", 4) == "1234:1 1235:1 1245:1 1345:1 2345:1"
    assert held(db, 4) == {1: "1234 1235 1245 1345 2345"}
    assert not list(run.pruned(4))
    last = db.sql("select joined, pruned, candidates, frequent from sales_passes where k = 4")
    assert last == [(5, 0, 5, 0)]


def test_explain_and_show_speak_of_no_join_on_the_fly(capsys):
    baskets = map(list, [*WASTEFUL, "6", "6"])
    run = miner.mine(baskets, db="shop.duckdb", min_count=2, method="ais")
    assert "Pass 4 counted it" in run.explain(list("1345")).message
    assert "never a candidate: its subset {1, 2, 3, 4}" in run.explain(list("12345")).message
    assert "never a candidate" in run.explain(list("16")).message
    shown = command(capsys, "passes", "--db", "shop.duckdb", "--show").out
    assert "C4 (run_c4), made on the fly" in shown
    assert "pruned" not in shown


@pytest.mark.parametrize(
    ("baskets", "memory", "expected"),
    [
        (DEEP, "1GB", 5 * ["hashtree"] + 2 * ["aprioritid"]),  # C4 is the size of C3
        (500 * DEEP, "1MB", 6 * ["hashtree"] + ["aprioritid"]),  # C-bar(5) is the first that fits
    ],
)
def test_the_hybrid_switches_once_the_candidates_fall_and_their_sets_fit(baskets, memory, expected):
    least = len(baskets) * 3 // len(DEEP)
    run = miner.mine(baskets, min_count=least, method="hybrid", memory_limit=memory, no_rules=True)
    assert methods_of(run) == expected
    assert itemsets_of(run) == oracle.itemsets(baskets, least)


def test_auto_takes_aprioritid_where_items_are_rare():
    baskets = 2 * [list(range(n, n + 6)) for n in range(0, 9000, 6)]
    miner.mine(DEEP, method="vertical")  # so that Numba is loaded
    run = miner.mine(baskets, min_count=2, max_len=4, no_rules=True)
    assert methods_of(run)[2:] == ["aprioritid", "aprioritid"]
    assert [each["frequent"] for each in run.passes()] == [1500 * n for n in (6, 15, 20, 15)]
    assert set(methods_of(miner.mine(DEEP))) == {"vertical"}


@pytest.mark.parametrize("method", ON_THE_FLY)
def test_the_limit_counts_the_wasted_candidates(db, method):
    """One frequent pair, and 20 frequent items that each meet it once."""
    baskets = [[0, 1, n] for n in range(2, 22)] + [[n] for n in range(2, 22)]
    sales = db.baskets(baskets) | {"min_count": 2}
    with pytest.raises(miner.LimitError, match=r"Pass 3 .* 60 stored .* another --method"):
        miner.mine(**sales, max_candidates=60, **choosing(method))
    assert len(db.sql("select * from sales_partial_c2")) == 41
    run = miner.resume(db.url, max_candidates=61)
    assert [each["candidates"] for each in run.passes()] == [22, 41, 20]


def with_every_option(db, method, stop=None, **more):
    rows = shops.lines(1)
    options = {"min_count": 3, "by": "store", "taxonomy": "tree", "value": "amount"}
    mine = shops.stored(db, rows)
    if stop:
        with pytest.raises(miner.Interrupted):
            mine(progress=stop_after(stop), **options, **more, **choosing(method))
        db.sql("drop table sales")
    run = miner.resume(db.url) if stop else mine(**options, **more, **choosing(method))
    expected = naive.mine(rows, edges=shops.EDGES, min_confidence=0.5, **options)
    shops.check(run, expected)
    return run


@pytest.mark.slow
@pytest.mark.parametrize("method", PAPER)
def test_resumed_with_every_option(db, method):
    run = with_every_option(db, method, stop=3, keep="all")
    for k in range(2, len(methods_of(run)) + 1):
        items = ", ".join(f"item{n}" for n in range(1, k + 1))
        counted = f"select segment, {items}, support_count from sales_c{k} where support_count > 0"
        rows = f"select segment, {items}, count(*) from sales_r{k} group by segment, {items}"
        assert set(db.sql(counted)) == set(db.sql(rows))
        frequent = f"select segment, {items} from sales_"
        assert set(db.sql(f"{frequent}c{k} where frequent")) == set(db.sql(f"{frequent}l{k}"))


@pytest.mark.slow
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("method", PAPER)
@pytest.mark.parametrize("stop", [None, 1, 2, 4])
def test_resumed_after_any_pass(db, method, stop):
    with_every_option(db, method, stop, keep="passes" if stop else "results")
    assert bool(db.sql("select * from sales_c3")) == bool(stop)


@pytest.mark.slow
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("method", PAPER)
def test_the_cases_with_known_answers(db, method):
    def mine(baskets=None, **options):
        if baskets is not None:
            db.sql("drop table if exists sales")
            mine.sales = db.baskets(baskets)
        return miner.mine(**mine.sales, **options, **choosing(method))

    cases = [
        case
        for name, case in vars(test_cases).items()
        if name.startswith("test_") and list(inspect.signature(case).parameters) == ["mine"]
    ]
    if method in ON_THE_FLY:  # it expects all of L1 × L1 as candidates
        cases.remove(test_cases.test_many_items_and_no_pairs)
    assert len(cases) > 10
    for case in cases:
        case(mine)


@pytest.mark.parametrize("method", ["auto", "ais", "hashtree"])
def test_no_prune_is_for_setm_alone(method):
    with pytest.raises(miner.InputError, match="--no-prune needs --method setm"):
        miner.mine([["a"]], method=method, no_prune=True)


def test_a_run_stored_before_these_methods_still_opens():
    stored = json.loads(Contents(baskets=4).dumps())
    del stored["on_the_fly"]
    assert Contents.loads(json.dumps(stored)) == Contents(baskets=4, on_the_fly=False)
