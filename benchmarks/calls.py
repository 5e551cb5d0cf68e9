"""Times what else a user calls: whole commands, listings, exports and plain queries on views."""

import re
import subprocess
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb

import miner
from benchmarks.job import timed, wants_another
from benchmarks.workloads import DATA, WORK
from miner.writers.formats import FORMATS

type Call = tuple[str, Callable[[], object]]

# A small run, one with many items, and one of over a million rules; an item of each.
_RUNS = {
    "groceries.csv": ("--min-support 0.001", "yogurt"),
    "retail.dat.gz": ("--min-support 0.001", "39"),
    "chess.dat.gz": ("--min-support 0.72 --min-confidence 0.9", "58"),
}


def _command(folder: str, *arguments: str) -> None:
    program = Path(sysconfig.get_path("scripts"), "miner")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"miner {' '.join(arguments)} failed: {done.stderr}")


def _median(work: Callable[[], object], repeats: int) -> float:
    times: list[float] = []
    while wants_another(times, repeats):
        times.append(timed(work))
    return median(times)


def whole_commands(repeats: int) -> dict[str, float]:
    """Seconds from the start of the process to its end, each time in an empty folder."""

    def anew(*arguments: str) -> None:
        with TemporaryDirectory(dir=WORK) as folder:
            _command(folder, *arguments)

    commands = {"miner --help": ["--help"]}
    if (groceries := DATA / "groceries.csv").exists():
        arguments = ["mine", str(groceries.absolute()), "--layout", "baskets"]
        commands["miner mine groceries.csv --layout baskets"] = [*arguments, "--db", "miner.duckdb"]
    return {label: _median(partial(anew, *given), repeats) for label, given in commands.items()}


def _listings(folder: str, item: str) -> Iterator[Call]:
    listings = [["passes"], ["itemsets"], ["rules"], ["rules", "--containing", item]]
    listings += [["rules", "--sort", "confidence"], ["rules", "--sort", "lift"]]
    listings += [["rules", "--format", format, "--output", "out"] for format in FORMATS]
    for arguments in listings:
        label = " ".join("ITEM" if word == item else word for word in arguments)
        yield f"miner {label}", partial(_command, folder, *arguments, "--db", "miner.duckdb")


def _in_python(db: duckdb.DuckDBPyConnection) -> Iterator[Call]:
    import pandas  # noqa: F401  its import is not the miner's time

    def fetch(sql: str) -> object:
        return db.sql(sql).to_arrow_table()

    yield "run.rules().to_pandas()", lambda: miner.open_run(db, "run").rules().to_pandas()
    views = "select view_name from duckdb_views() where starts_with(view_name, 'run_') order by 1"
    for (view,) in db.sql(views).fetchall():
        label = re.sub(r"([3-9]|\d\d+)$", "<k>", view)
        for limit in (" limit 20", ""):
            yield f"select * from {label}{limit}", partial(fetch, f"select * from {view}{limit}")


def on_stored_runs(repeats: int) -> dict[str, dict[str, float]]:
    """Seconds by run and call. The views of passes 3 and up count as one, at their slowest."""
    results = {}
    for file, (options, item) in _RUNS.items():
        if not (DATA / file).exists():
            continue
        with TemporaryDirectory(dir=WORK) as folder:
            mine = ["mine", str((DATA / file).absolute()), "--layout", "baskets", "--name", "run"]
            _command(folder, *mine, "--db", "miner.duckdb", *options.split())
            seconds = {label: _median(work, repeats) for label, work in _listings(folder, item)}
            with duckdb.connect(Path(folder, "miner.duckdb"), read_only=True) as db:
                for label, work in _in_python(db):
                    seconds[label] = max(seconds.get(label, 0), _median(work, repeats))
                ((rules,),) = db.sql("select count(*) from run_rules").fetchall()
        results[f"{file.split('.')[0]}, {rules:,} rules"] = seconds
    return results
