"""`miner profile` tells the truth about a source, and proposes a command that works."""

import shlex
from pathlib import Path
from random import Random

import duckdb
import pyarrow as pa
import pytest

import miner
from miner.analysis.profile import profile
from tests import oracle
from tests.results import command


def test_the_counts_and_nothing_left_behind(db):
    rows = [(1, "a"), (1, "a"), (1, "A"), (1, "b"), (2, "a"), (2, ""), (3, None), (None, "a")]
    db.table("sales", "n integer, item varchar(9)", rows)
    found = profile("sales", db=db.url, basket="n", item="item")
    assert (found.baskets, found.items, found.lines) == (3, 3, 4)
    assert (found.repeats, found.missing_items, found.missing_keys) == (1, 2, 1)
    assert found.sizes == [(0, 0, 1), (1, 1, 1), (3, 3, 1)]
    assert found.commonest == [("a", 2), ("A", 1), ("b", 1)]
    assert [column.distinct for column in profile("sales", db=db.url).columns] == [3, 3]
    assert db.objects() == {"sales"}


def test_the_ladder_and_the_proposal():
    chance = Random(1)
    baskets = [["bag", *chance.choices(range(30), range(30), k=4)] for _ in range(300)]
    baskets = [list(map(str, basket)) for basket in baskets]
    found = profile(iter(baskets))
    assert found.everywhere == ["bag"]
    for level in found.ladder:
        frequent = {item for (item,) in oracle.itemsets(baskets, level.min_count, max_len=1)}
        sizes = [len(frequent.intersection(basket)) for basket in baskets]
        pairs = sum(size * (size - 1) // 2 for size in sizes)
        assert (level.frequent_items, level.pairs_to_count) == (len(frequent), pairs)
    assert 30 <= found.rules == len(list(miner.mine(baskets, **found.options).rules())) <= 1000


def test_an_exponential_source_gets_a_length():
    baskets = [list(range(40))] * 2
    found = profile(baskets)
    assert (found.options["max_len"], found.rules) == (2, 1560)


@pytest.mark.parametrize("baskets", [[["a"]], [[], []], [["a"], ["b"]]])
def test_a_source_without_rules(baskets):
    found = profile(baskets)
    miner.mine(baskets, **found.options)


def test_exclusions_are_applied():
    found = profile([["a", "post"], ["a", "b", "c", "post"]], exclude="post", max_basket_size=2)
    assert (found.baskets, found.commonest) == (1, [("a", 1)])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("qty,sku,order_id\n1,a,1\n1,b,1\n2,a,2", {"basket": ["order_id"], "item": "sku"}),
        ("user,day,item\n1,1,a\n1,1,a\n1,2,b", {"basket": ["user", "day"], "item": "item"}),
        ("x,y\n1,a\n1,b\n2,a", {"basket": "x", "item": "y"}),
        ("id,a,b\n1,yes,no\n2,no,no", {"layout": "onehot", "basket": "id"}),
        ('id,items\n1,"a,b"\n2,"a,c"', {"layout": "baskets", "basket": "id", "item": "items"}),
        ("a,b\nc\na,b,c", {"layout": "baskets"}),
        ("a,b,\nb,,\nb,a,c", {"layout": "baskets"}),
        ("who,sex,town\nx,f,p\ny,m,p\nz,m,q", {"layout": "attributes", "item": ["sex", "town"]}),
    ],
)
def test_the_columns_are_proposed(text, options):
    Path("a.csv").write_text(text)
    assert profile("a.csv").options == options


def test_a_column_of_lists_is_proposed():
    frame = pa.table({"id": [1, 2], "things": [["a"], ["b"]]})
    assert profile(frame).options == {"layout": "baskets", "basket": "id", "item": "things"}


def test_the_callers_temporary_table_and_transaction():
    connection = duckdb.connect()
    connection.execute("begin; create temp table t as select 1 as n, 'a' as item")
    assert profile("t", db=connection, basket="n", item="item").baskets == 1
    connection.execute("commit")


def test_no_password_in_the_command():
    found = profile([["a"]], db="postgresql://me:s3@cret@127.0.0.1/shop?password=cret")
    assert "--db postgresql://me@127.0.0.1/shop " in found.command


def test_the_command_ends_with_one_that_runs(capsys):
    Path("my sales.csv").write_text("order;item\n1;\x1b[31m[b]\n1;b\n2;\x1b[31m[b]\n2;b\n")
    for options in ([], ["--basket", "order", "--item", "item"]):
        shown = command(capsys, "profile", "my sales.csv", *options)
        assert (shown.status, "\x1b" in shown.out, "\\x1b[31m[b]" in shown.out) == (0, False, True)
        assert options or not Path("miner.duckdb").exists()
        assert command(capsys, *shlex.split(shown.out.splitlines()[-1])[1:]).status == 0
