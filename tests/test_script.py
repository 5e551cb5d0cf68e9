"""`export sql`, run by each engine's own client, against a live run on DuckDB."""

import random
import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from secrets import token_hex

import pytest

import miner
from miner.settings.exporting import SCRIPT_DIALECTS
from tests import oracle
from tests.pipelines import OPTIONS, assert_like_live, make_shop, run_script
from tests.results import command

COLUMNS = {"basket": "basket", "item": "item"}
PLAIN = {"min_count": 4, "max_len": 3}


def script(db, source="shop", **options):
    return miner.export_sql(source, dialect=db.engine, **COLUMNS | options)


def run(db, source="shop", **options):
    done = run_script(db, script(db, source, **options))
    assert done.returncode == 0, done.stderr


def failure(db, **options):
    done = run_script(db, script(db, **options))
    assert done.returncode != 0
    return done.stderr


@pytest.mark.engines("duckdb")
def test_it_gives_the_oracles_rules(db):
    baskets = oracle.random_baskets(random.Random(3))
    db.baskets(baskets, "shop")
    run(db, **PLAIN)
    expected = oracle.rules(oracle.itemsets(baskets, **PLAIN), 0.5)
    found = db.sql("select antecedent, consequent, support_count from shop_rules")
    assert sorted(found) == sorted(
        (", ".join(sorted(a)), ", ".join(sorted(c)), n) for (a, c), (n, *_) in expected.items()
    )
    assert found


@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
@pytest.mark.slow
def test_it_leaves_the_views_of_a_live_run(db, options):
    make_shop(db)
    run(db, **options)
    live = assert_like_live(db, **options)
    assert set(live.views) <= db.objects()


@pytest.mark.slow
def test_it_can_run_again_on_other_rows_and_keeps_the_users_views(db):
    make_shop(db)
    text = script(db, min_support="10%", max_len=3)
    assert run_script(db, text).returncode == 0
    db.sql("create view mine as select antecedent from shop_rules")
    before = db.objects()
    db.sql("drop table shop", "drop table names")
    make_shop(db, seed=2)
    assert run_script(db, text).returncode == 0
    live = assert_like_live(db, seed=2, min_support="10%", max_len=3)
    assert db.objects() == before
    assert len(db.sql("select * from mine")) == live.rules().count() > 0


@pytest.mark.slow
def test_the_passes_show_whether_larger_itemsets_may_exist(db):
    db.baskets(["abc", "abc"], "shop")
    for max_len, cut_short in ((2, [(2,)]), (3, [])):
        run(db, max_len=max_len)
        assert db.sql("select k from shop_passes where cut_short") == cut_short


@pytest.mark.slow
def test_a_script_that_fails_leaves_the_last_result(db):
    make_shop(db)
    run(db, **PLAIN)
    assert "--fail-if-empty" in failure(db, min_count=999, max_len=3, fail_if_empty=True)
    assert "no baskets" in failure(db, where="price < 0", **PLAIN)
    assert "itme" in failure(db, item="itme", **PLAIN)
    assert_like_live(db, **PLAIN)
    run(db, **PLAIN)
    assert not [name for name in db.objects() if "__new_" in name]


@pytest.mark.slow
def test_it_replaces_no_view_that_a_script_did_not_make(db):
    make_shop(db)
    db.sql("create view shop_rules as select 7 as seven")
    assert "shop_rules exists" in failure(db, **PLAIN)
    assert db.sql("select * from shop_rules") == [(7,)]
    db.sql("drop view shop_rules", "create view shop_l4 as select 7 as seven")
    run(db, **PLAIN)
    assert "shop_l4 exists" in failure(db, max_len=4)
    assert db.sql("select * from shop_l4") == [(7,)]


@pytest.mark.slow
def test_it_leaves_no_higher_pass_of_an_older_result(db):
    db.baskets(["abcd", "abcd"], "shop")
    run(db, max_len=4)
    assert "Drop shop_l4, shop_c4" in failure(db, max_len=3)
    db.sql(*(f"drop view shop_{family}4" for family in ("l", "c", "pruned")))
    run(db, max_len=3)
    assert db.sql("select max(size) from shop_itemsets") == [(3,)]


@pytest.mark.parametrize(
    ("kind", "items", "spelt"),
    [
        ("integer", [2, 10], "2, 10"),
        ("decimal(6, 2)", [Decimal("2.50"), Decimal(10)], "2.5, 10"),
        ("date", [date(2026, 1, 2), date(2026, 1, 10)], "2026-01-02, 2026-01-10"),
    ],
)
@pytest.mark.slow
def test_items_keep_their_type_and_its_order(db, kind, items, spelt):
    rows = [("x", items[0]), ("x", items[1]), ("x", None), ("X", None), ("", items[0])]
    db.table("shop", f"basket varchar(9), item {kind}", rows)
    run(db, min_count=1, max_len=2)
    stored = [item for (item,) in db.sql("select distinct item from shop order by 1") if item]
    assert db.sql("select item1, item2, support from shop_l2") == [(*stored, 0.5)]
    assert db.sql("select items from shop_itemsets where size = 2") == [(spelt,)]


@pytest.mark.slow
def test_text_is_compared_exactly_whatever_the_collation(db):
    collation = {"duckdb": "collate nocase", "sqlite": "collate nocase"}.get(db.engine, "")
    items = ["A", "NaN", "a", "a ", "it's \\; --", "á", "😀", "😁"]
    db.table("shop", f"basket integer, item varchar(20) {collation}", [(1, i) for i in items])
    run(db, min_count=1, max_len=1, exclude=items.pop(4))
    assert [item for (item,) in db.sql("select item1 from shop_l1 order by itemset_id")] == items


@pytest.mark.engines("duckdb", "postgresql")
@pytest.mark.slow
def test_nan_is_no_item(db):
    db.table("shop", "basket integer, item float8", [(1, "NaN"), (1, -1.5), (2, "-NaN")])
    run(db, min_count=1, max_len=2)
    assert db.sql("select item, support from shop_items") == [(-1.5, 0.5)]


@pytest.mark.engines("mysql", "mariadb")
@pytest.mark.slow
def test_long_text_and_bytes_can_be_keys(db):
    db.sql("create table shop (basket binary(2), day text, item text)")
    db.sql("insert into shop values (x'ff01', 'a', 'p'), (x'fe01', 'a', 'p'), (x'fe01', 'A', 'q')")
    run(db, basket=["basket", "day"], min_count=1, max_len=2)
    assert db.sql("select baskets from shop_segments") == [(3,)]


@pytest.mark.engines("postgresql")
@pytest.mark.slow
def test_a_type_that_ignores_case_is_refused(db):
    db.sql("create extension citext")
    db.table("shop", "basket integer, item citext", [(1, "a"), (2, "A")])
    assert "ignores case" in failure(db, **PLAIN)


@pytest.mark.engines("postgresql")
@pytest.mark.slow
def test_default_privileges_do_not_expose_the_baskets(db):
    role, schema = f"reader_{token_hex(4)}", "Mining $$ 'x"
    make_shop(db)
    db.sql(f'create role {role}; create schema "{schema}"')
    db.sql(f"alter default privileges grant select on tables to {role}")
    run(db, schema=schema, **PLAIN)
    shown = db.sql(f"""
        select distinct relname, attname from pg_class as c join pg_attribute on attrelid = c.oid
        where has_table_privilege('{role}', c.oid, 'select') and relname ~ 'shop_'""")
    assert "shop_rules" in dict(shown)
    assert not [table for table, column in shown if column in ("basket", "basket_id")]


@pytest.mark.engines("duckdb", "mariadb")
@pytest.mark.slow
def test_it_runs_in_another_schema_from_a_query(db):
    schema = f"Mining {token_hex(4)}"
    db.baskets(["ab", "ab"], "shop")
    db.sql(f"create schema {db.quote(schema)}")
    for _ in range(2):
        run(db, None, query="select * from shop; -- all", schema=schema, name="q", max_len=2)
    assert db.sql(f"select count(*) from {db.quote(schema)}.q_rules") == [(2,)]
    assert db.objects() == {"shop"}


@pytest.mark.parametrize("dialect", SCRIPT_DIALECTS)
def test_the_header_says_what_it_replaces_and_it_drops_only_its_own(dialect):
    text = miner.export_sql("shop", dialect=dialect, **COLUMNS, max_len=4)
    header = text.split("\n\n")[0]
    views = re.findall(r"^create (?:or replace )?view (\w+)", text, re.MULTILINE)
    assert sorted(re.findall(r"\bshop_[a-z]\w+", header)) == sorted(views)
    assert re.search("-bail|ON_ERROR_STOP|--force|--ignore-errors", header)
    dropped = re.findall(r"^drop (?:table|index) (?:if exists )?(\w+)", text, re.MULTILINE)
    assert dropped
    assert all(name.startswith("miner_script_shop__") for name in dropped)
    assert "cascade" not in text


def test_the_header_says_what_was_asked_and_stays_a_comment():
    asked = {"min_support": "0.5%", "where": "1 = 1\r\nand 2 = 2\u2028", "max_len": 2}
    header = miner.export_sql("shop", dialect="sqlite", **COLUMNS, **asked).split("\n\n")[0]
    assert all(line.startswith("--") for line in header.splitlines())
    assert "--item item --min-support 0.5% --where '1 = 1" in header.replace("\n--", "")
    with pytest.raises(miner.InputError, match="carriage return"):
        miner.export_sql("shop", dialect="sqlite", **COLUMNS, **asked, exclude="x\r\ny")


@pytest.mark.engines("duckdb", "sqlite")
def test_it_is_never_written_over_a_database(db, capsys):
    db.baskets(["ab"], "shop")
    given = "export sql shop --dialect sqlite --basket basket --item item --max-len 2 --output"
    outcome = command(capsys, *given.split(), f"shop.{db.engine}")
    assert (outcome.status, "is a database" in outcome.err) == (2, True)
    assert db.objects() == {"shop"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("shop", "--max-len"),
        ("shop --max-len 99", "--max-len"),
        ("shop.csv --max-len 2", "Load the file"),
        ("shop --max-len 2 --labels shop.csv", "Load the file"),
        ("shop --max-len 2 --name a__b", "--name"),
        ("shop --max-len 2 --alpha 0.05", "--alpha"),
        ("shop --max-len 2 --taxonomy tree", "--taxonomy"),
        ("shop --max-len 2 --method hashtree", "--method"),
        ("shop --max-len 2 --layout onehot", "--layout"),
        ("shop --max-len 2 --keep all", "--keep"),
        ("shop --max-len 2 --max-rules 20000000", "--max-rules"),
        ("shop --max-len 2 --header 0", "--header"),
        ("shop --max-len 2 --db shop.duckdb", "connects to nothing"),
        ("other.shop --max-len 2", "--schema"),
    ],
)
def test_what_cannot_be_honoured_is_refused(capsys, arguments, cause):
    Path("shop.csv").write_text("basket,item\n1,a\n")
    given = f"export sql --dialect mysql --basket basket --item item {arguments}"
    outcome = command(capsys, *given.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_the_command_prints_the_script_and_touches_no_database(capsys):
    given = "export sql shop --dialect sqlite --basket basket --item item --max-len 2"
    outcome = command(capsys, *given.split())
    assert outcome.out == miner.export_sql("shop", dialect="sqlite", **COLUMNS, max_len=2)
    assert not list(Path().iterdir())
