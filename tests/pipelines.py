"""Runs exports through the real clients and dbt, and reads what they leave."""

import math
import os
import random
import subprocess
import sys
from pathlib import Path
from secrets import token_hex

import duckdb
import sqlalchemy as sa

import miner
from tests import oracle
from tests.databases import Db
from tests.servers import ROOT, program

DBT = Path(os.environ.get("MINER_DBT_HOME", ROOT / ".servers" / "dbt")) / "bin" / "dbt"
OPTIONS = {
    "plain": {"min_support": "7%", "min_confidence": "1/3", "max_len": 5},
    "refined": {
        **{"by": "store", "labels": "names", "value": "price * 2", "where": "shop.price < 9"},
        **{"exclude": "e", "max_basket_size": 5, "min_count": 2, "max_len": 3, "min_lift": 1.05},
        **{"antecedent_like": ["a%", "b", "B%", "c"], "consequent": ["apple {{", "b", "d", "A"]},
    },
    "nothing frequent": {"min_count": 999, "max_len": 3},
    "results": {"min_count": 3, "max_len": 2, "no_rules": True, "keep": "results"},
}


def run_script(db, script):
    """By the command in the script's header. MySQL's server is reached by MariaDB's client."""
    if db.engine == "trino":  # its client is a Java program that splits the script so
        for statement in script.split(";\n")[:-1]:
            try:
                db.sql(statement)
            except Exception as error:
                return subprocess.CompletedProcess([], 1, "", str(error))
        return subprocess.CompletedProcess([], 0, "", "")
    url = sa.make_url(db.url if "://" in db.url else f"duckdb:///{db.url}")
    server = [f"-h{url.host}", f"-P{url.port}", f"-u{url.username}", url.database]
    client = {
        "duckdb": ["duckdb", "-bail", url.database],
        "sqlite": ["sqlite3", "-bail", url.database],
        "postgresql": ["psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", "-", db.url],
    }.get(db.engine, ["mariadb", "--no-defaults", "--comments", *server])
    client[0] = program(client[0], Path(sys.executable).parent)
    return subprocess.run(client, input=script, capture_output=True, encoding="utf-8")


def dbt_project(db, folder):
    """An empty project whose target is this database."""
    url = sa.make_url(db.url if "://" in db.url else f"duckdb:///{db.url}")
    target = f"type: duckdb, path: '{url.database}'"
    if db.engine == "postgresql":
        target = f"type: postgres, host: {url.host}, port: {url.port}, user: {url.username}, "
        target += f"password: '', dbname: {url.database}, schema: public"
    Path(folder, "models").mkdir(parents=True)
    Path(folder, "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    profile = f"shop: {{target: dev, outputs: {{dev: {{{target}, threads: 2}}}}}}\n"
    Path(folder, "profiles.yml").write_text(profile)


def dbt(folder, *arguments):
    quiet = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1"}
    command = [program(str(DBT)), "--no-use-colors", "--no-version-check", *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | quiet, capture_output=True, text=True
    )


def rows_of(read, view):
    """Every row, with numbers rounded, in an order that no engine has a say in."""

    def plain(value):
        if isinstance(value, float):
            value = math.inf if value > 1e308 else float(f"{value:.9g}")
            return int(value) if value.is_integer() else value
        return int(value) if isinstance(value, bool) else value

    passes = "k, joined, pruned, candidates, frequent, cut_short"
    rows = read(f"select {passes if view.endswith('_passes') else '*'} from {view}")
    return sorted((tuple(map(plain, row)) for row in rows), key=repr)


def make_shop(db, seed=1):
    """Order lines with repeats, blanks, two stores and prices; and labels for some items."""
    chance = random.Random(seed)
    rows = [
        (n, item, ("north", None, "north")[n % 3], chance.randint(1, 9))
        for n, basket in enumerate(oracle.random_baskets(chance, "abcdeAB", most=90))
        for item in basket or [""]
    ]
    db.table("shop", "basket integer, item varchar(9), store varchar(9), price integer", rows)
    db.table("names", "code varchar(9), name varchar(20)", [("a", "apple {{"), ("B", "Brie's")])


def assert_like_live(db, seed=1, **options):
    """Every view of a live run of the shop on DuckDB has its like here, ids and all."""
    live = Db("duckdb", f"live-{token_hex(4)}.duckdb")
    make_shop(live, seed)
    run = miner.mine("shop", db=live.url, basket="basket", item="item", method="sql", **options)
    assert run.record.contents.itemsets or options["min_count"] > 99
    with duckdb.connect(live.url) as connection:
        for view in run.views:
            expected = rows_of(lambda sql: connection.execute(sql).fetchall(), view)
            assert rows_of(db.sql, view) == expected, view
    return run
