"""The lecture's examples, table for table, from the views."""

import pytest

import miner
from tests.results import METHODS, arrows, itemsets_of, rules_of, spelt

pytestmark = pytest.mark.parametrize("method", METHODS)


def table(db, view, k, last="support_count"):
    items = ", ".join(f"item{n}" for n in range(1, k + 1))
    rows = db.sql(f"select {items}, {last} from sales_{view} order by {items}")
    return " ".join("".join(map(str, row[:-1])) + f":{row[-1]}" for row in rows)


def test_support_and_confidence(db, method):
    sales = db.baskets(["ABC", "AC", "AD", "BEF"])
    run = miner.mine(**sales, min_support="50%", min_confidence="50%", method=method)
    assert itemsets_of(run) == spelt("A:3 B:2 C:2 AC:2")
    assert set(rules_of(run)) == arrows("A>C C>A")
    rules = db.sql("select antecedent, consequent, support, confidence from sales_rules order by 1")
    assert rules == [("A", "C", 0.5, 2 / 3), ("C", "A", 0.5, 1)]


def test_database_d(db, method):
    miner.mine(
        **db.baskets([[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]]), min_count=2, method=method
    )
    assert table(db, "c1", 1) == "1:2 2:3 3:3 4:1 5:3"
    assert table(db, "l1", 1) == "1:2 2:3 3:3 5:3"
    assert table(db, "c2", 2) == "12:1 13:2 15:1 23:2 25:3 35:2"
    assert table(db, "l2", 2) == table(db, "c2 where frequent", 2) == "13:2 23:2 25:3 35:2"
    assert table(db, "c3", 3) == table(db, "l3", 3) == "235:2"
    passes = db.sql("select k, joined, pruned, candidates, frequent from sales_passes order by k")
    assert passes == [(1, 5, 0, 5, 4), (2, 6, 0, 6, 4), (3, 1, 0, 1, 1)]
    counted_by = {name for (name,) in db.sql("select method from sales_passes")}
    assert counted_by <= {"auto": set(METHODS[2:]), "sql": {"setm", "bitmap"}}.get(method, {method})


def test_join_and_prune(db, method):
    miner.mine(**db.baskets(["abc", "abd", "acd", "ace", "bcd"]), min_count=1, method=method)
    assert table(db, "l3", 3) == "abc:1 abd:1 acd:1 ace:1 bcd:1"
    assert table(db, "pruned4", 4, "missing") == "acde:a, d, e"
    assert table(db, "c4", 4) == "abcd:0"


def test_keep_all_shows_the_candidates_in_each_basket(db, method):
    sales = db.baskets([[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]])
    miner.mine(**sales, min_count=2, method=method, keep="all")
    assert len(db.sql("select * from sales_r1")) == 12
    pairs = db.sql("select item1, item2 from sales_r2 where basket = 3 order by 1, 2")
    assert pairs == [(1, 2), (1, 3), (1, 5), (2, 3), (2, 5), (3, 5)]
    triples = db.sql("select basket, item1, item2, item3 from sales_r3 order by 1")
    assert triples == [(2, 2, 3, 5), (3, 2, 3, 5)]
