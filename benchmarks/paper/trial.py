"""One method on one data set, timed as a whole and pass by pass."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

import miner
from miner.events import Event, Listener, Working
from miner.store.journal import Journal

METHODS: dict[str, dict[str, Any]] = {
    "SETM": {"method": "setm", "no_prune": True},
    "AIS": {"method": "ais"},
    "Apriori": {"method": "hashtree"},
    "AprioriTid": {"method": "aprioritid"},
    "Hybrid": {"method": "hybrid"},
    "auto": {"method": "auto"},
}
# The paper's programs kept the counts and L(k) in memory, so these steps are not its work.
_STORING = ("load counts", "candidates/frequent", "candidates/forecast")
_ANSWER = "select count(*), sum(hash(items, support_count)) from run_itemsets"


@dataclass
class Level:
    """A pass."""

    k: int
    method: str
    candidates: int
    frequent: int
    held: int  # the size of C-bar(k): the sum of the candidates' counts, if it was asked for
    seconds: float  # to make the candidates and count them
    in_python: float  # of those, outside the database


@dataclass
class Trial:
    experiment: str
    series: str
    x: float  # what the experiment varies
    method: str
    whole: float | None = None  # seconds from the file to the stored itemsets; None if stopped
    levels: list[Level] = field(default_factory=list)
    answer: list[int] = field(default_factory=list)  # the number of itemsets, and their digest

    @property
    def case(self) -> tuple[str, str, float]:
        return self.experiment, self.series, self.x

    @property
    def counting(self) -> float | None:
        """Seconds to make and count the candidates, from pass 2 on."""
        return self.whole and sum(level.seconds for level in self.levels[1:])

    @property
    def in_python(self) -> float | None:
        """Of those, the seconds outside the database, and so without join and prune."""
        return self.whole and sum(level.in_python for level in self.levels[1:])

    def run(self, file: Path, cap: float, **options: Any) -> None:
        """Runs once more, and keeps the least of each time. It is stopped after `cap` seconds."""
        with duckdb.connect() as db, _capped(db, cap) as listener:
            start = time.perf_counter()
            run = miner.mine(
                file, db=db, name="run", basket="basket", item="item", progress=listener,
                no_rules=True, max_candidates=10**9, **METHODS[self.method], **options,
            )  # fmt: skip
            whole = time.perf_counter() - start
            if self.whole is None:
                levels = _levels(run, db if self.experiment == "passes" else None)
                self.levels, self.answer = levels, [n or 0 for n in db.execute(_ANSWER).fetchone()]
            for best, level in zip(self.levels, _levels(run), strict=True):
                best.seconds = min(best.seconds, level.seconds)
                best.in_python = min(best.in_python, level.in_python)
            self.whole = min(self.whole or whole, whole)


def _levels(run: miner.Run, db: duckdb.DuckDBPyConnection | None = None) -> list[Level]:
    with run.database.connect() as engine:
        steps = Journal(engine, run.record).steps()
    levels = []
    for each in run.record.contents.passes:
        own = [step for step in steps if step.stage == f"pass {each.k}"]
        seconds = each.seconds - sum(s.seconds for s in own if s.name.startswith(_STORING))
        in_python = each.seconds - sum(step.seconds for step in own)
        held = db and db.execute(f"select sum(support_count) from run_c{each.k}").fetchone()[0]
        sizes = each.candidates, each.frequent, held or 0
        levels.append(Level(each.k, each.method, *sizes, seconds, in_python))
    return levels


@contextmanager
def _capped(db: duckdb.DuckDBPyConnection, seconds: float) -> Iterator[Listener]:
    """Interrupts a run as Ctrl-C would, inside a statement or at its next step."""
    late = threading.Event()

    def stop() -> None:
        late.set()
        db.interrupt()

    def listener(event: Event) -> None:
        if late.is_set() and isinstance(event, Working):
            raise KeyboardInterrupt

    timer = threading.Timer(seconds, stop)
    timer.start()
    try:
        yield listener
    except KeyboardInterrupt, duckdb.InterruptException:
        if not late.is_set():
            raise
    finally:
        timer.cancel()
