"""The questions about a run, where they meet its options and each other."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import miner
from tests.results import command, itemsets_of

COLUMNS = {"basket": "b", "item": "i"}


def frame(kind):
    return pa.table({"b": [1, 1, 2, 2], "i": pa.array([1, 20, 1, 20]).cast(kind)})


@pytest.mark.parametrize("kind", [pa.float64(), pa.decimal128(22, 2)], ids=str)
def test_a_number_is_the_same_item_in_any_type(db, kind):
    whole = miner.mine(frame(pa.int64()), db=db.url, name="whole", **COLUMNS)
    other = miner.mine(
        frame(kind), db=db.url, name="other", labels="select 1 a, 'one' b", **COLUMNS
    )
    assert whole.validate(frame(kind)).summary["holds"] == 2
    assert whole.diff(other).summary["unchanged"] == 2
    assert frozenset(["one", "20"]) in itemsets_of(other)
    for item in (1.0, Decimal("1.00"), np.int64(1)):
        assert [row["item"] for row in whole.recommend([item])] == [20]
    assert whole.rules(containing=np.array([1, 20])).count() == 2


def test_a_taxonomys_file_is_not_overwritten_or_read_again(capsys):
    tree = Path("tree.csv")
    tree.write_text("child,parent\na,letters\n")
    run = miner.mine(2 * [["a", "1"]], db="miner.duckdb", taxonomy=tree)
    assert command(capsys, "rules", "--output", tree).status == 2
    assert tree.read_text() == "child,parent\na,letters\n"
    tree.unlink()
    assert run.validate([["a", "1"]]).summary["holds"] == run.rules().count() == 4


def test_pairs_that_cannot_be_used_are_told():
    run = miner.mine([["a"]], labels="select 'z' a, 'y' b", taxonomy="select 'z' a, 'y' b")
    assert sum("names none of the items" in note for note in run.notes) == 2
    with pytest.raises(miner.InputError, match="name of a table or a file"):
        miner.mine([["a"]], labels={"a": "A"})


def test_recommendations_and_runs_cannot_share_a_name(db):
    baskets = 2 * [["a", "b"]]
    run = miner.mine(baskets, db=db.url, name="shop")
    with pytest.raises(miner.InputError, match="another --into"):
        run.recommend(baskets=[["a"]], into="shop")
    (row,) = run.recommend(baskets=[["a"]], into="offers")
    assert (row["antecedent"], row["consequent"]) == (["a"], ["b"])
    with pytest.raises(miner.InputError, match="another --name"):
        miner.mine(baskets, db=db.url, name="offers")


def test_a_run_without_rules_says_so():
    run = miner.mine(2 * [["a", "b"]], no_rules=True)
    for ask in (lambda: run.recommend("a"), lambda: run.validate([["a"]]), lambda: run.diff(run)):
        with pytest.raises(miner.InputError, match="--no-rules"):
            ask()
