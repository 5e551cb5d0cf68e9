"""Times explain, recommend, validate, diff and report on large runs.

python -m benchmarks.analysis [--db URL] [WORKLOAD...]
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import duckdb

import miner
from benchmarks.workloads import WORKLOADS
from miner.engines import Database, Table
from miner.store.outputs import drop_output

# The support and the confidence: 100,000 rules, a million rules, and a million baskets.
RUNS = {"T10I4D100K": ("0.002", "0.5"), "chess": ("0.75", "0.9"), "T10.I4.D1M": ("0.0025", "0.5")}
TABLE, SCORES = "analysed_lines", "analysed_scores"
BASKETS = 50


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(name: str, db: str | None, folder: Path) -> None:
    with duckdb.connect(shutil.copy(WORKLOADS[name].prepared(), folder / "source.duckdb")) as lines:
        baskets = f"select list(item) from lines group by basket order by basket limit {BASKETS}"
        carts = [items for (items,) in lines.sql(baskets).fetchall()]
        db = db or str(folder / f"{name}.duckdb")
        with Database(db).connect(write=True, create=True) as engine:
            engine.load(Table(TABLE), lines.sql("from lines").to_arrow_reader())
    try:
        ask(name, db, carts, folder / "report.html")
    finally:
        for run in ("analysed", "analysed_half"):
            miner.drop(db, run)
        with Database(db).connect(write=True) as engine:
            engine.drop("table", TABLE)
            drop_output(engine, SCORES)


def ask(name: str, db: str, carts: list[list[int]], page: Path) -> None:
    support, confidence = RUNS[name]
    mine = partial(miner.mine, TABLE, db=db, basket="basket", item="item", min_support=support)
    half = mine(name="analysed_half", where="basket % 2 = 0", min_confidence=confidence)
    run = mine(name="analysed", min_confidence=confidence)
    print(f"\n{name}: {run.baskets:,} baskets, {run.record.contents.rules:,} rules")
    random.Random(0).shuffle(carts[0])
    jobs: dict[str, Callable[[], object]] = {
        "explain": lambda: run.explain(carts[0][:3], then=carts[0][3:4]),
        "recommend, the first basket": lambda: list(run.recommend(carts[0])),
        "recommend, every basket, top 5": lambda: run.recommend(baskets=TABLE, into=SCORES, top=5),
        "validate": lambda: run.validate(TABLE).to_arrow(),
        "diff, from half the baskets": lambda: miner.diff(half, run).to_arrow(),
        "report": lambda: run.report(page),
    }
    for job, work in jobs.items():
        print(f"  {job:36}{seconds(work):8.3f} s", flush=True)
    later = [seconds(partial(lambda cart: list(run.recommend(cart)), cart)) for cart in carts]
    print(f"  {'recommend, a later basket (median)':36}{median(later):8.3f} s")
    print(f"  {'the size of the report':36}{page.stat().st_size / 1e6:8.3f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(RUNS))
    parser.add_argument("--db", help="the URL of a scratch database (default: a DuckDB file)")
    given = parser.parse_args()
    for name in set(given.workloads) - set(RUNS):
        parser.error(f"there is no workload {name}")
    for name in given.workloads or [name for name in RUNS if not WORKLOADS[name].is_missing]:
        with tempfile.TemporaryDirectory() as folder:
            measure(name, given.db, Path(folder))


if __name__ == "__main__":
    main()
