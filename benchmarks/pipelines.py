"""Times each script, the dbt models and Trino on T10I4D100K, and checks them against a live run.

    python -m benchmarks.pipelines                    # every engine but Trino
    python -m benchmarks.pipelines trino --copies 10  # also with each basket ten times

It needs what `make test-all` installs, and for Trino what `make test-trino` does.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory
from typing import Any

import click

import miner
from benchmarks.databases import SERVERS, load, rows
from benchmarks.workloads import WORKLOADS
from miner.settings.exporting import DBT_DIALECTS, SCRIPT_DIALECTS
from tests import cluster, servers
from tests.databases import Db
from tests.pipelines import dbt, dbt_project, run_script

WORKLOAD = WORKLOADS["T10I4D100K"]
JOB: dict[str, Any] = {"basket": "basket", "item": "item", "min_support": WORKLOAD.support}
JOB |= {"max_len": 8}  # the size of its largest itemset
_SHUFFLED = """
    select regexp_extract(query, 'step=(pass \\d+|\\w+)', 1), sum(output_bytes)
    from system.runtime.tasks join system.runtime.queries using (query_id)
    where query like '/* sqlminer %{}%'
    group by 1 order by min(tasks.created)"""


@contextmanager
def _database(engine: str, folder: Path) -> Iterator[Db]:
    if engine == "trino":
        with cluster.available(), cluster.schema("iceberg", f"timed_{token_hex(4)}") as url:
            yield Db(engine, url)
    elif engine in SERVERS:
        with servers.running(engine, durable=True) as admin:
            rows(admin, "create database timed")
            yield Db(engine, str(admin.url.set(drivername=engine, database="timed")))
    else:
        yield Db(engine, f"{'sqlite:///' * (engine == 'sqlite')}{folder}/timed.{engine}")


def _answer(db: Db, name: str, copies: int = 1) -> set[tuple[Any, ...]]:
    found = db.sql(f"select items, '', support_count from {name}_itemsets")
    found += db.sql(f"select antecedent, consequent, support_count from {name}_rules")
    return {(left, right, count / copies) for left, right, count in found}


def _ways(db: Db, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is named as its views are."""
    yield "live", lambda: miner.mine("lines", db=db.url, name="live", method="sql", **JOB)
    script = miner.export_sql("lines", dialect=db.engine, name="script", **JOB)
    yield "script", lambda: run_script(db, script)
    if db.engine in DBT_DIALECTS:
        dbt_project(db, folder)
        (folder / "models" / "order_lines.sql").write_text("select * from lines")
        output = folder / "models" / "dbt"
        miner.export_dbt("order_lines", dialect=db.engine, name="dbt", output=output, **JOB)
        yield "dbt", lambda: dbt(folder, "build")


def _copied(db: Db, copies: int) -> Callable[[], object]:
    numbers = " union all ".join(f"select {n} as n" for n in range(copies))
    lines = f"select basket * {copies} + n as basket, item from {db.quote('lines')}"
    db.sql(f"create table copies as {lines}, ({numbers}) as numbers")
    return lambda: miner.mine("copies", db=db.url, name="larger", method="sql", **JOB)


def _traffic(db: Db, run: miner.Run) -> None:
    seconds = {f"pass {p.k}": f", {p.seconds:.1f} s" for p in run.record.contents.passes}
    for stage, sent in db.sql(_SHUFFLED.format(run.record.prefix)):
        click.echo(f"  {stage}: {sent / 1e6:.1f} MB sent{seconds.get(stage, '')}")


@click.command(help=__doc__)
@click.argument("engines", nargs=-1, type=click.Choice(SCRIPT_DIALECTS))
@click.option("--copies", type=click.IntRange(2), help="Also time a live run on so many copies.")
def main(engines: tuple[str, ...], copies: int | None) -> None:
    expected = None
    for engine in dict.fromkeys(["duckdb", *(engines or sorted({*SCRIPT_DIALECTS} - {"trino"}))]):
        with TemporaryDirectory() as folder, _database(engine, Path(folder)) as db:
            load(WORKLOAD, db.url)
            larger = [("larger", _copied(db, copies))] if copies else []
            for name, work in [*_ways(db, Path(folder)), *larger]:
                start, done = time.perf_counter(), work()
                click.echo(f"{engine}, {name}: {time.perf_counter() - start:.1f} s")
                if isinstance(done, CompletedProcess) and done.returncode:
                    raise click.ClickException(done.stdout + done.stderr)
                if engine == "trino" and isinstance(done, miner.Run):
                    _traffic(db, done)
                answer = _answer(db, name, copies if copies and name == "larger" else 1)
                if answer != (expected := expected or answer):
                    raise click.ClickException("Its answer is not that of a live run on DuckDB.")


if __name__ == "__main__":
    main()
