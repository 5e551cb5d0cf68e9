"""Names, replacement, --keep, the limits and dropping."""

import pytest

import miner
from tests.results import command, itemsets_of, rules_of, spelt

BASKETS = ["abcd", "abcd", "abc", "ad", "e"]
CATALOGUE = {"miner_catalogue", "miner_runs"}


@pytest.fixture
def sales(db):
    return db.baskets(BASKETS)


def run_ids(db):
    return {name.split("_")[1] for name in db.objects() - CATALOGUE if name.startswith("miner_")}


def test_a_new_run_replaces_the_old_and_drops_no_view(db, sales):
    first = miner.mine(**sales, min_count=2, keep="all")
    assert db.sql("select count(*) from sales_l4") == [(1,)]
    second = miner.mine(**sales, min_count=3, name="SALES")
    assert itemsets_of(second) == spelt("a:4 b:3 c:3 d:3 ab:3 ac:3 ad:3 bc:3 abc:3")
    assert set(first.views) <= db.objects()
    for view in ("l4", "c4", "pruned4", "r1", "r2", "r3"):
        assert db.sql(f"select * from sales_{view}") == []
    assert run_ids(db) == {second.record.run_id}
    assert db.sql("select name, status, baskets, min_count from miner_runs") == [
        ("sales", "complete", 5, 3)
    ]
    with pytest.raises(miner.InputError, match="replaced"):
        list(first.rules())


def test_views_have_the_same_columns_whatever_the_result(db, sales):
    def columns(run):
        return {
            v: miner.query(f"select * from {v}", db.url).to_arrow().column_names for v in run.views
        }

    empty = columns(miner.mine(**sales, min_count=9))
    full = columns(miner.mine(**sales, min_count=2, by="basket", alpha=0.5, value="1"))
    assert empty == full


def test_drop_leaves_only_the_users_objects(db, sales):
    db.table("sales_notes", "note integer", [(1,)])
    miner.mine(**sales, min_count=2, keep="all")
    miner.mine(**sales, min_count=2, name="other")
    with pytest.raises(miner.InputError, match="--name"):
        miner.drop(db.url)
    miner.drop(db.url, "Sales")
    assert [row["name"] for row in miner.runs(db.url)] == ["other"]
    assert rules_of(miner.open_run(db.url))
    miner.drop(db.url, "other")
    assert db.objects() == {"sales", "sales_notes", *CATALOGUE}


@pytest.mark.parametrize("taken", ["sales_items", "sales_l17", "miner_runs", "miner_catalogue"])
def test_a_name_that_collides_with_the_users_table_is_refused(db, sales, taken):
    db.table(taken, "mine integer", [(7,)])
    with pytest.raises(miner.InputError, match=f"{taken} exists"):
        miner.mine(**sales)
    assert db.objects() == {"sales", taken}
    assert db.sql(f"select * from {taken}") == [(7,)]


def test_a_view_that_the_user_has_put_in_place_of_one_of_ours_is_theirs(db, sales):
    miner.mine(**sales, min_count=2)
    db.sql("drop view sales_items", "create view sales_items as select item from sales")
    with pytest.raises(miner.InputError, match="sales_items"):
        miner.mine(**sales)
    miner.drop(db.url, "sales")
    assert db.objects() == {"sales", "sales_items", *CATALOGUE}


@pytest.mark.parametrize("names", [("shop", "shop_rule"), ("shop_partial", "shop")])
def test_two_runs_whose_views_could_collide(sales, names):
    miner.mine(**sales, name=names[0])
    with pytest.raises(miner.InputError, match=f"the run '{names[0]}'"):
        miner.mine(**sales, name=names[1])


def test_without_a_name_only_a_run_of_the_same_source_is_replaced(db, sales):
    miner.mine(**db.baskets(["xy"], "others"), name="sales", min_count=1)
    with pytest.raises(miner.InputError, match="mined from others"):
        miner.mine(**sales)
    miner.mine([["a"]], db=db.url)
    assert miner.mine(**sales | {"source": None}, query="select * from sales").name == "run"


@pytest.mark.parametrize("name", ["Select", 'a "b" `c`; --', "100%", "größe", "x" * 40])
def test_any_name_is_a_name(db, sales, name):
    run = miner.mine(**sales, name=name, min_count=2, method="vertical")
    assert len(db.sql(f"select * from {db.quote(name.lower() + '_rules')}")) == len(rules_of(run))
    miner.drop(db.url, name)
    assert db.objects() == {"sales", *CATALOGUE}


def test_a_long_name_is_refused_and_a_long_source_is_shortened(db):
    sales = db.baskets(BASKETS, "s" * 60)
    with pytest.raises(miner.InputError, match="too long"):
        miner.mine(**sales, name="s" * 41)
    assert set(miner.mine(**sales).views) <= db.objects()


def test_keep_results(db, sales, capsys):
    expected = rules_of(miner.mine(**sales, min_count=2))
    run = miner.mine(**sales, min_count=2, keep="results")
    assert rules_of(run) == expected
    for view in ("baskets", "c2", "c3"):
        assert db.sql(f"select * from sales_{view}") == []
    gone = ("lines", "c3", "counts2", "packed_pairs", "ranked_pairs", "frequent_ranks")
    assert not {run.record.prefix + part for part in gone} & db.objects()
    outcome = command(capsys, "passes", "--show", "--db", db.url)
    assert outcome.status == 2
    assert "--keep results" in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("method", ["setm", "vertical"])
@pytest.mark.parametrize(
    ("limit", "passes"),
    [({"max_candidates": 5}, 1), ({"max_candidates": 9}, 2), ({"max_rules": 9}, 4)],
)
def test_a_limit_leaves_the_old_result_and_the_finished_passes(db, sales, method, limit, passes):
    old = rules_of(miner.mine(**sales, min_count=3))
    with pytest.raises(miner.LimitError, match=next(iter(limit)).replace("_", "-")):
        miner.mine(**sales, min_count=2, method=method, **limit)
    assert rules_of(miner.open_run(db.url)) == old
    assert sorted(row["status"] for row in miner.runs(db.url)) == ["complete", "stopped"]
    assert db.sql(f"select * from sales_partial_l{passes}")
    assert db.sql(f"select * from sales_partial_c{passes}")
    assert f"sales_partial_c{passes + 1}" not in db.objects()

    run = miner.resume(db.url, max_candidates=11, max_rules=50)  # just enough
    assert len(rules_of(run)) == 50
    assert db.sql("select * from sales_partial_l1") == []
    assert run_ids(db) == {run.record.run_id}


def test_pairs_that_do_not_occur_do_not_count_towards_the_limit(db):
    sales = db.baskets(5 * ["ab", "cd", "ef"])
    for method in ("setm", "vertical"):
        assert miner.mine(
            **sales, min_count=2, max_candidates=3, method=method
        ).record.contents.rules


@pytest.mark.parametrize("where", ["1 = 0", "item = 'nothing'"])
def test_an_empty_source_loses_nothing(db, sales, where):
    old = rules_of(miner.mine(**sales, min_count=2))
    before = db.objects()
    with pytest.raises(miner.InputError, match="no row meets --where"):
        miner.mine(**sales, where=where)
    assert (db.objects(), rules_of(miner.open_run(db.url))) == (before, old)


def test_a_newer_format_is_refused(db, sales):
    miner.mine(**sales)
    db.sql("update miner_catalogue set format_version = 99")
    for use in (lambda: miner.open_run(db.url), lambda: miner.mine(**sales)):
        with pytest.raises(miner.InputError, match="format 99"):
            use()


def test_the_printed_sql_runs_as_it_is(db, sales):
    script = miner.mine(**sales, min_count=2, method="sql").sql()
    assert "p.item1 = q.item1\n" in script
    before = db.objects()
    db.sql(*(step for step in script.split(";\n") if step.strip()))
    assert db.objects() == before
