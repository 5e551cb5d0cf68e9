"""Keys and items of each type, compared exactly whatever the engine's collation."""

from datetime import date
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pytest

import miner
from tests import oracle
from tests.results import itemsets_of, spelt

pytestmark = pytest.mark.parametrize("method", ["sql", "vertical"])

LOOKALIKES = ["a", "A", "á", "a ", "😀", "😁", "NA", "NONE", "it's", "\\", "%s :x", "{{ k }}"]
VALUES = {
    "bigint": [-(2**63), 0, 2**63 - 1],
    "integer": [-5, 0, 700],
    "decimal(8, 2)": [Decimal("1.25"), Decimal("2.50"), Decimal("10.00")],
    "date": [date(1999, 12, 31), date(2026, 1, 2), date(2026, 2, 1)],
    "uuid": [UUID(int=n) for n in (3, 2**70, 2**127)],
}


def mine(db, **options):
    defaults = {"basket": "basket", "item": "item", "min_count": 1}
    return miner.mine("sales", db=db.url, **defaults | options)


def test_text_is_exact(db, method):
    loose = {"duckdb": "varchar collate nocase", "sqlite": "text collate nocase"}
    text = loose.get(db.engine, "varchar(20)")
    rows = [(key, item) for n, key in enumerate(LOOKALIKES) for item in LOOKALIKES[n : n + 2]]
    db.table("sales", f"basket {text}, item {text}", rows)
    run = mine(db, method=method, exclude="\\", exclude_like="N_")
    baskets = [set(LOOKALIKES[n : n + 2]) - {"\\", "NA"} for n in range(len(LOOKALIKES))]
    assert (run.baskets, itemsets_of(run)) == (len(baskets), oracle.itemsets(baskets, 1))
    assert all(first < second for first, second in db.sql("select item1, item2 from sales_l2"))
    for item in set().union(*baskets):
        assert itemsets_of(run, containing=item, size=1).keys() == {frozenset([item])}


@pytest.mark.parametrize("kind", VALUES)
def test_values_keep_their_type_and_order(db, method, kind):
    x, y, z = VALUES[kind]
    column = "char(36)" if kind == "uuid" and db.engine in ("mysql", "sqlite") else kind
    db.table("sales", f"basket {column}, item {column}", [(x, z), (x, x), (y, x), (y, z), (z, y)])
    run = mine(db, method=method)
    least, _, greatest = (item for (item,) in db.sql("select distinct item from sales order by 1"))
    assert db.sql("select item1, item2, support_count from sales_l2") == [(least, greatest, 2)]
    assert set(db.sql("select basket, item from sales_baskets")) == set(
        db.sql("select * from sales")
    )
    (rule,) = run.rules(antecedent=least)
    assert list(map(str, rule["consequent"])) in ([str(greatest)], [f"{greatest}.0"])


def test_a_compound_key_keeps_its_parts_apart(db, method):
    keys = [("a|b", "c"), ("a", "b|c"), ("a\\", "|b"), ("a\\|", "b")]
    rows = [(*key, item) for key, item in zip(keys, "wxyz", strict=True)]
    keyless = [("a", None, "w"), ("", "c", "w")]
    db.table("sales", "p varchar(9), q varchar(9), item varchar(9)", [*rows, rows[0], *keyless])
    run = mine(db, basket=["p", "q"], method=method)
    assert (run.baskets, itemsets_of(run)) == (4, spelt("w:1 x:1 y:1 z:1"))
    assert "Skipped 2 rows with no basket key." in run.notes


@pytest.mark.engines("duckdb", "postgresql")
def test_nan_is_no_item_and_no_key(db, method):
    rows = [(1, 0.5), (1, "NaN"), (2, "NaN"), ("NaN", 0.5)]
    db.table("sales", "basket double precision, item double precision", rows)
    run = mine(db, method=method)
    assert (run.baskets, itemsets_of(run)) == (2, {frozenset([0.5]): 1})


def test_large_baskets_leave_the_run_and_n(db, method):
    db.baskets(["ab", "aabx", "abc", []])
    run = mine(db, method=method, max_basket_size=2, exclude="x")
    assert (run.baskets, itemsets_of(run)) == (3, spelt("a:2 b:2 ab:2"))
    assert "Left out 1 basket of more than 2 items." in run.notes


def test_a_huge_item_is_refused(db, method):
    db.table("sales", "basket integer, item text", [(1, "é" * 2000), (1, "é" * 1999 + "e")])
    assert len(itemsets_of(mine(db, method=method))) == 3
    db.sql(f"insert into sales values (2, '{'x' * 2001}')")
    with pytest.raises(miner.LimitError, match="2,001 characters"):
        mine(db, method=method)


def test_the_type_of_the_items_may_change_between_runs(db, method):
    miner.mine([[1, 2]], db=db.url, min_count=1, method=method)
    miner.mine([["x", "y"]], db=db.url, min_count=1, method=method)
    assert db.sql("select item1, item2 from run_l2") == [("x", "y")]


@pytest.mark.parametrize(
    "keys",
    [
        pa.array([1729989000, 1729992600], pa.timestamp("s", "Europe/Berlin")),  # both 02:30 there
        pa.array([1, 2], pa.timestamp("ns")),
    ],
    ids=["zone", "nanoseconds"],
)
def test_times_from_a_frame_stay_apart(db, method, keys):
    frame = pa.table({"basket": keys, "item": ["a", "b"]})
    assert miner.mine(frame, db=db.url, basket="basket", item="item", method=method).baskets == 2


@pytest.mark.parametrize("kind", ["date", "uuid"])
def test_a_taxonomy_over_items_of_another_type(db, method, kind):
    item = VALUES[kind][0]
    column = "char(36)" if kind == "uuid" and db.engine in ("mysql", "sqlite") else kind
    db.table("sales", f"basket integer, item {column}", [(1, item), (2, None)])
    run = mine(db, method=method, taxonomy=f"select '{item}' as child, 'top' as parent")
    assert itemsets_of(run) == {frozenset([str(item)]): 1, frozenset(["top"]): 1}
