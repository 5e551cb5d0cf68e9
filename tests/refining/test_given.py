"""Labels and taxonomies: where they come from, and what is wrong with them."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import miner
from tests.results import itemsets_of

NAMES = [(1, "tea"), (1, "tea "), (1, "Tea"), (2, "cup"), (3, "cup"), (4, " "), (4, None)]
NAMES += [(5, "pot"), (5, "kettle"), (None, "nothing"), (9, "unsold")]


def test_labels(db):
    db.table("names", "code integer, name varchar(20)", NAMES)
    sales = db.baskets([*2 * [[1, 2, 3]], *2 * [[4, 5]]])
    run = miner.mine(**sales, labels="names", consequent=["cup", 5], exclude="tea")
    shown = [(1, "tea"), (2, "cup"), (3, "cup"), (4, "4"), (5, "kettle")]
    assert db.sql("select item, label from sales_items order by item") == shown
    maximal = [["4", "kettle"], ["tea", "cup", "cup"]]
    assert [row["items"] for row in run.itemsets(maximal=True)] == maximal
    assert db.sql("select items from sales_itemsets where size = 3") == [("tea, cup, cup",)]
    assert list(run.itemsets(size=3).to_mlxtend()["itemsets"]) == [{"tea", "cup (2)", "cup (3)"}]

    rules = [(row["antecedent"], row["consequent"]) for row in run.rules(size=2)]
    assert sorted(rules) == [
        (["4"], ["kettle"]),
        *2 * [(["cup"], ["cup"])],
        *2 * [(["tea"], ["cup"])],
    ]
    assert db.sql(run.rules(containing="kettle").sql)[0][3:5] == ("4", "kettle")
    assert [run.rules(size=2, consequent=name).count() for name in ("cup", 2, "cu")] == [4, 2, 0]
    partners = [(row["related_item"], row["related_label"]) for row in run.related("tea")]
    assert partners == [(2, "cup"), (3, "cup")]
    assert "That is the label of '1'" in run.notes[-1]


def test_files_whose_values_stay_text(db):
    Path("values.csv").write_text("Code;Their name\n007;bond\n7;seven\n")
    pq.write_table(pa.table({"child": ["7", "x"], "parent": ["07", "07"]}), "tree.parquet")
    sales = db.baskets(2 * [["007", "7"]])
    run = miner.mine(**sales, labels="values.csv", taxonomy=Path("tree.parquet"))
    pairs = {frozenset(["bond", "seven"]): 2, frozenset(["bond", "07"]): 2}
    assert itemsets_of(run, size=2) == pairs
    assert any("values.csv" in note and "header in row 1" in note for note in run.notes)
    assert not [name for name in db.objects() if "given" in name]


@pytest.mark.parametrize(("parent", "kind"), [("10", int), ("'top'", str)])
def test_items_stay_integers_if_their_ancestors_are(db, parent, kind):
    taxonomy = f"select 1 as child, {parent} as parent union all select 2, {parent}; -- both"
    run = miner.mine(**db.baskets([[1, 3, 3], [2, 3]]), taxonomy=taxonomy)
    assert itemsets_of(run, size=2) == {frozenset([kind(3), kind(parent.strip("'"))]): 2}
    assert run.notes == ["Counted once: 1 row repeating an item in its basket."]


def test_an_item_with_its_ancestor_is_pruned(db):
    db.table("tree", "child varchar(9), parent varchar(9)", [("a", "b")])
    run = miner.mine(**db.baskets(2 * ["ac"]), taxonomy="tree")
    assert [(row["item1"], row["item2"]) for row in run.pruned(2)] == [("a", "b")]
    assert [(row["item1"], row["item2"]) for row in run.candidates(2)] == [("a", "c"), ("b", "c")]


def test_mistakes(db):
    sales = db.baskets(2 * ["ab"])
    db.table("loops", "child varchar(9), parent varchar(9)", zip("xabc", "abca", strict=True))
    Path("wide.csv").write_text("code,name,price\na,tea,1\n")
    for options, message in [
        ({"taxonomy": "loops"}, "--taxonomy has a cycle: a → b → c → a."),
        ({"taxonomy": "select 'a' as child, 'a' as parent"}, "cycle: a → a."),
        ({"taxonomy": "nowhere"}, "--taxonomy: .*nowhere"),
        ({"labels": "select item from sales"}, r"--labels: .*two columns, \(item, label\)"),
        ({"labels": "wide.csv"}, "--labels: .*has: code, name, price"),
        ({"labels": "wid.csv"}, "--labels: There is no file .* Did you mean 'wide.csv'"),
        ({"labels": "select * from sales; drop table sales"}, "--labels: "),
        ({"labels": " "}, "--labels: "),
    ]:
        with pytest.raises(miner.InputError, match=message):
            miner.mine(**sales, **options)
    assert {name for name in db.objects() if not name.startswith("miner_")} == {"sales", "loops"}
