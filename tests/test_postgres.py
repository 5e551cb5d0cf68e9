"""The quick ways on PostgreSQL, which only larger or odder inputs take."""

import random
import re
from collections import Counter
from itertools import combinations
from secrets import token_hex

import pytest
import sqlalchemy as sa

import miner
from tests import oracle
from tests.databases import Db
from tests.results import itemsets_of
from tests.test_safety import role

pytestmark = pytest.mark.engines("postgresql")

KEYS = {
    "integer": "n % 9000 - 4000",
    "text": "case when n % 2 = 0 then 'k' else 'K' end || n % 9000 / 2",
    "uuid": "cast(md5(cast(n % 9000 as text)) as uuid)",
}


def scattered(db, key="integer", item="{}"):
    """Enough lines for branches. Each basket is all over the table, with gaps and repeats."""
    number = "nullif(cast(ln(2 + abs(hashint4(n)) % 20000) * 9 as integer), 80)"
    db.sql(f"""
        create table sales as
        select case when n % 101 > 0 then {KEYS[key]} end as basket,
            {item.format(number)} as item, n % 3 as store
        from generate_series(1, 54000) as n""")
    db.sql("analyze sales")
    return {"source": "sales", "db": db.url, "basket": "basket", "item": "item", "min_count": 25}


def expected(db, where="true", least=25):
    baskets = f"select array_agg(item) from sales where basket is not null and {where}"
    return oracle.itemsets([items for (items,) in db.sql(f"{baskets} group by basket")], least)


def steps(run):
    return set(re.findall(r"(?m)^-- [\w ]+: (\S+) \(", run.sql()))


@pytest.mark.parametrize("method", ["sql", "vertical"])
@pytest.mark.parametrize(
    ("key", "item"), [("integer", "{}"), ("text", "'i' || {}"), ("uuid", "date '2026-01-01' + {}")]
)
def test_a_table_is_read_in_stretches(db, method, key, item):
    run = miner.mine(**scattered(db, key, item), method=method, no_rules=True)
    assert run.sql().count("ctid <") == 2
    assert itemsets_of(run) == expected(db)
    assert max(map(len, itemsets_of(run))) > 2
    assert db.sql("select baskets from miner_runs") == [(9000,)]
    assert "Skipped 534 rows with no basket key." in run.notes


@pytest.mark.parametrize("method", ["bitmap", "vertical"])
def test_segments_in_stretches_through_psycopg2(db, method):
    sales = scattered(db) | {"db": db.url.replace("://", "+psycopg2://"), "min_count": 10}
    run = miner.mine(**sales, by="store", method=method, no_rules=True)
    for store in range(3):
        assert itemsets_of(run, segment=str(store)) == expected(db, f"store = {store}", 10)


def test_rows_that_come_after_the_table_was_measured_are_read(db):
    sales = scattered(db)

    def grow(event):
        if getattr(event, "step", None) == "prepare/store":
            db.sql("insert into sales select n, 500 from generate_series(10001, 13000) as n")

    run = miner.mine(**sales, max_len=1, progress=grow)
    assert itemsets_of(run)[frozenset([500])] == 3000


def test_the_users_sql_is_run_once(db):
    sales = scattered(db)
    sample = "basket in (select basket from sales group by 1 having basket is not null "
    run = miner.mine(**sales, where=f"{sample} order by random() limit 100)", max_len=1)
    assert "ctid" not in run.sql()
    assert db.sql("select baskets from miner_runs") == [(100,)]


def test_a_grant_on_some_columns_is_enough(db):
    sales = scattered(db)
    grantee, limited = role(db)
    db.sql(
        f"grant select (basket, item, store) on sales to {grantee}",
        f"grant create on schema public to {grantee}",
    )
    assert itemsets_of(miner.mine(**sales | {"db": limited.url})) == expected(db)


def test_a_view_and_a_table_with_children_are_read_whole(db):
    sales = scattered(db)
    db.sql(
        "create table child () inherits (sales)",
        "insert into child select basket, 500, store from sales where item < 60",
        "create view seen as select * from sales",
    )
    whole = expected(db)
    assert frozenset([500]) in whole
    for source in ("sales", "seen"):
        assert itemsets_of(miner.mine(**sales | {"source": source}, no_rules=True)) == whole


def test_ctrl_c_while_the_baskets_stream_leaves_the_connection_usable(db):
    def interrupt(event):
        if getattr(event, "step", None) == "read the baskets":
            raise KeyboardInterrupt

    sales = scattered(db, "text")
    with db.alchemy().connect() as connection:
        with pytest.raises(miner.Interrupted):
            miner.mine(**sales | {"db": connection}, method="vertical", progress=interrupt)
        assert itemsets_of(miner.resume(connection)) == expected(db)


@pytest.mark.parametrize(("copies", "is_sorted"), [(1, True), (60, False)])
def test_every_pair_that_occurs_is_counted(db, copies, is_sorted):
    """Ranks, which go by count, are in another order than the items."""
    chance = random.Random(4)
    baskets = copies * [set(chance.choices(range(60), range(20, 80), k=4)) for _ in range(200)]
    run = miner.mine(**db.baskets(baskets), min_count=1, max_len=2, method="sql", no_rules=True)
    assert "count/packed/pairs" in steps(run)
    assert ("order by pair" in run.sql()) == is_sorted
    found = db.sql("select item1, item2, support_count from sales_c2 where support_count > 0")
    pairs = Counter(pair for basket in baskets for pair in combinations(sorted(basket), 2))
    assert sorted(found) == sorted((*pair, count) for pair, count in pairs.items())


def test_masks_of_several_words(db):
    """Item 0 is the rarest, and has 70 partners."""
    chance = random.Random(1)
    baskets = [[0, *chance.sample(range(1, 71), 4)] for _ in range(300)]
    baskets += 300 * [[n] for n in range(1, 71)]
    run = miner.mine(**db.baskets(baskets), min_count=2, method="bitmap", no_rules=True)
    assert {"count/packed/project", "count/bitmap/count"} <= steps(run)
    assert "word2" in run.sql()
    assert itemsets_of(run) == oracle.itemsets(baskets, 2)


def test_bitsets_take_over_where_masks_are_too_many(db):
    chance = random.Random(2)
    baskets = [chance.sample(range(24), 6) for _ in range(4000)]
    baskets += 12 * [[n] for n in range(100, 160)]
    run = miner.mine(**db.baskets(baskets), min_count=12, method="bitmap", no_rules=True)
    assert {"count/packed/project", "count/packed/count"} <= steps(run)
    assert itemsets_of(run) == oracle.itemsets(baskets, 12)


def test_a_repeated_item_that_is_not_frequent_is_no_partner(db):
    baskets = [*3 * [list("abc")], list("abczzzzzzzz"), *3 * [list(pair) for pair in ("de", "fg")]]
    run = miner.mine(**db.baskets(baskets), min_count=3, method="sql")
    assert itemsets_of(run) == oracle.itemsets(baskets, 3)
    assert db.sql("select count(*) from sales_c2 where support_count > 0") == [(5,)]


def test_more_frequent_items_than_letters_below_the_surrogates(db):
    db.sql("""
        create table sales as select n / 3 * 2 + copy as basket, n as item
        from generate_series(0, 59999) as n, generate_series(0, 1) as copy""")
    options = {"basket": "basket", "item": "item", "min_count": 2, "max_len": 2, "no_rules": True}
    run = miner.mine("sales", db=db.url, method="sql", **options)
    assert "count/packed/heads" in steps(run)
    pairs = (pair for n in range(0, 60000, 3) for pair in combinations(range(n, n + 3), 2))
    found = db.sql("select item1, item2, support_count from sales_l2")
    assert Counter(found) == Counter((*pair, 2) for pair in pairs)


@pytest.mark.parametrize("encoding", ["LATIN1", "EUC_JP"])
def test_a_database_that_is_not_in_utf8(db, encoding):
    name = f"old_{token_hex(4)}"
    made = f"encoding '{encoding}' locale 'C' locale_provider libc template template0"
    db.sql(f"create database {name} {made}")
    other = Db(db.engine, str(sa.make_url(db.url).set(database=name)))
    chance = random.Random(3)
    baskets = 2 * [chance.sample(range(300), 4) for _ in range(200)]
    run = miner.mine(**other.baskets(baskets), min_count=2, method="sql", no_rules=True)
    assert itemsets_of(run) == oracle.itemsets(baskets, 2)
