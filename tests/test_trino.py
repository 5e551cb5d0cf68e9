"""What only a cluster has: workers, lake connectors, and no locks."""

import gzip
import re
from secrets import token_hex

import pyarrow as pa
import pytest

import miner
from miner.engines import Database, Table
from miner.engines.driver import DriverEngine
from miner.events import Pass
from tests import cluster, oracle
from tests.on_trino import COMMON
from tests.pipelines import OPTIONS, assert_like_live, make_shop, run_script
from tests.results import answer_of, expected, rules_of
from tests.servers import ROOT

pytestmark = pytest.mark.engines("trino")
BASKETS = ["abc", "abc", "ab", "cd"]
LAKES = ["iceberg", "hive"]


def test_the_list_of_common_tests_names_tests():
    for file, test in re.findall(r"(\S+)::(\w+)", COMMON):
        assert f"def {test}(" in (ROOT / "tests" / file).read_text()


def test_both_workers_count_and_no_basket_reaches_python(db, data, monkeypatch):
    row = next(row for row in expected(data) if row["file"].startswith("T10I4D100K"))
    baskets = gzip.decompress((data / row["file"]).read_bytes()).splitlines()
    lines = [{"basket": n, "item": int(i)} for n, b in enumerate(baskets) for i in b.split()]
    with Database(db.url).connect(write=True) as engine:
        engine.load(Table("lines"), pa.Table.from_pylist(lines).to_reader())

    name, counted, fetched, rows = f"x{token_hex(4)}", {}, [], DriverEngine.rows

    def look_at_the_tasks(event):  # soon, since Trino forgets them
        if isinstance(event, Pass):
            counted[event.k] = db.sql(f"""
                select node_id, sum(processed_input_rows)
                from system.runtime.tasks join system.runtime.queries using (query_id)
                where query like '/* sqlminer run={name} step=pass {event.k}: count/%'
                    and node_id <> 'coordinator'
                group by 1""")

    def counting_rows(engine, sql):
        fetched.extend(found := rows(engine, sql))
        return found

    monkeypatch.setattr(DriverEngine, "rows", counting_rows)
    monkeypatch.delattr(DriverEngine, "chunks")  # the only other way to fetch
    thresholds = {option: row[option] for option in ("min_support", "min_confidence")}
    given = {"basket": "basket", "item": "item", "progress": look_at_the_tasks, **thresholds}
    miner.mine("lines", db=db.url, name=name, **given)

    assert answer_of(db, name) == row["answer"]
    assert len(fetched) < 500
    for k in (1, 2, 3):
        shares = dict(counted[k])
        assert sorted(shares) == list(cluster.WORKERS)
        assert min(shares.values()) > len(lines) / 10, (k, shares)


@pytest.mark.parametrize("catalog", LAKES)
def test_a_lake_connector_stores_replaces_and_drops_a_run(db, catalog):
    make_shop(db)
    shop = {"source": "shop", "db": db.url, "basket": "basket", "item": "item"}
    miner.mine(**shop, max_len=1)
    miner.mine(**shop, **OPTIONS["refined"])
    assert_like_live(db, **OPTIONS["refined"])
    miner.drop(db.url, "shop")
    assert db.objects() == {"shop", "names", "miner_catalogue", "miner_runs"}


@pytest.mark.parametrize("catalog", LAKES)
def test_a_script_runs_twice_on_a_lake_connector(db, catalog):
    sales = db.baskets(BASKETS)
    del sales["db"]
    for count in (3, 2):
        done = run_script(
            db, miner.export_sql(**sales, dialect="trino", max_len=3, min_count=count)
        )
        assert done.returncode == 0, done.stderr
    assert db.sql("select count(*) from sales_itemsets") == [(len(oracle.itemsets(BASKETS, 2)),)]


def test_of_two_runs_at_once_the_last_to_finish_wins(db):
    sales = db.baskets(BASKETS)

    def overtake(event):
        if isinstance(event, Pass) and event.k == 2:
            miner.mine(**sales, min_count=3)

    miner.mine(**sales, min_count=2, progress=overtake)
    (standing,) = miner.runs(db.url)
    rules = oracle.rules(oracle.itemsets(BASKETS, 2), 0.5)
    assert rules_of(miner.open_run(db.url)) == rules
    assert db.sql("select count(*) from sales_rules") == [(len(rules),)]
    ours = {name for name in db.objects() if name.startswith("miner_")}
    assert {name.split("_")[1] for name in ours} == {"catalogue", "runs", standing["run_id"]}


def test_baskets_are_copied_to_another_schema_only_when_told(db):
    db.baskets(BASKETS)
    schema, other = db.url.rpartition("/")[2], f"mining_{token_hex(4)}"
    sales = {"source": f"{schema}.sales", "basket": "basket", "item": "item", "max_len": 1}
    with cluster.schema("memory", other) as url:
        with pytest.raises(miner.InputError, match=f"--schema memory.{other}"):
            miner.mine(**sales, db=url)
        assert miner.mine(**sales, db=url, schema=f"memory.{other}").baskets == 4


def test_the_compose_files_table(db):
    db.sql((ROOT / "docker" / "shop.sql").read_text().strip().removesuffix(";"))
    run = miner.mine("order_lines", db=db.url, basket="order_id", item="product")
    assert next(iter(run.related("pesto")))["related_item"] == "pasta"
