"""Times the options that refine a run, each listing's first page, and a query on each view.

    python -m benchmarks.refining                      # DuckDB, about a million rules
    python -m benchmarks.refining --db URL --support 0.88 --support 0.85

With two sizes, the times should grow no faster than the number of rules. It leaves runs whose
names start with `timed` in the database of --db, so give it a scratch one.
"""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import duckdb

import miner
from benchmarks.workloads import DATA
from miner.engines import Database

OPTIONS: list[dict[str, Any]] = [
    {"consequent": "58"},
    {"antecedent_like": "5%"},
    {"min_lift": 1.05},
    {"alpha": 0.05},
    {"labels": "select distinct item, concat('square ', item) as label from timed_items"},
    {"taxonomy": "select '1' as child, 'top' as parent"},
    {"value": "1"},
]
LISTINGS = [
    "rules",
    "rules --sort phi",
    "rules --containing 58",
    "rules --antecedent 58 --consequent 52",
    "rules --size 4 --min-lift 1.01 --min-confidence 0.95",
    "rules --one-per-itemset",
    "rules --limit-per-segment 5",
    "rules --non-redundant",
    "itemsets",
    "itemsets --closed",
    "itemsets --maximal",
    "related",
]


def report(label: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    result = work()
    shown = repr(result) if isinstance(result, miner.Run) else ""
    print(f"{time.perf_counter() - start:7.2f} s  {label}  {shown}".rstrip(), flush=True)


def command(db: str, name: str, words: str) -> None:
    arguments = [sys.executable, "-m", "miner", *words.split(), "--db", db, "--name", name]
    subprocess.run(arguments, check=True, capture_output=True)


def read(db: str, select: str) -> None:
    with Database(db).connect() as engine:
        engine.arrow(select)


def many_rules(db: str, support: str, folder: Path) -> None:
    lines = folder / "chess.parquet"  # --value needs a row per item
    chess = miner.mine(DATA / "chess.dat.gz", name="chess", max_len=1)
    with chess.database.connect() as engine:
        engine.execute(f"copy chess_baskets to {engine.dialect.string(str(lines))}")
    usual = {"basket": "basket", "item": "item", "min_support": support, "min_confidence": 0.9}
    mine = partial(miner.mine, lines, db=db, **usual)
    mine(name="timed")  # also loads the counters
    for options in [{}, *OPTIONS]:
        report(f"mine {' '.join(options)}", partial(mine, name="timed2", **options))
    for words in LISTINGS:
        report(f"miner {words}", partial(command, db, "timed", words))
    for view in miner.open_run(db, "timed").views:
        if not re.search(r"[a-z]([135-9]|\d\d)$", view):
            report(f"select * from {view}", partial(read, db, f"select * from {view}"))


def retail(db: str) -> None:
    file = DATA / "online_retail.parquet"
    mine = partial(miner.mine, db=db, name="timed3", basket="InvoiceNo", item="StockCode")
    report("mine online_retail, all pairs", partial(mine, file, min_count=2, max_len=2))
    for words in ("related", "related 22423"):
        report(f"miner {words}", partial(command, db, "timed3", words))
    for view in ("related where rank <= 5", "c2"):
        select = f"select * from timed3_{view}"
        report(select, partial(read, db, select))


def segments(db: str, folder: Path) -> None:
    """A hundred copies of the same baskets have the same itemsets apart as together."""
    file = folder / "stores.parquet"
    groceries = miner.mine(DATA / "groceries.csv", layout="baskets", name="shop", max_len=1)
    lines = miner.query("select basket, item from shop_baskets", groceries.database.given)
    copies = duckdb.from_arrow(lines.to_arrow()).query(
        "lines",
        "select store, store * 10000 + basket as basket, item from range(100) t(store), lines",
    )
    copies.write_parquet(str(file))
    mine = partial(miner.mine, file, db=db, name="timed4", basket="basket", item="item")
    for options in ({}, {"by": "store"}):
        report(f"mine 100 stores {' '.join(options)}", partial(mine, **options))


@click.command(help=__doc__)
@click.option("--db", help="A scratch database (default: a new DuckDB file).")
@click.option("--support", multiple=True, default=["0.75"], help="For chess.dat. Repeatable.")
def main(db: str | None, support: tuple[str, ...]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        target = db or str(folder / "timed.duckdb")
        for each in support:
            many_rules(target, each, folder)
        if db is None:
            retail(target)
            segments(target, folder)


if __name__ == "__main__":
    main()
