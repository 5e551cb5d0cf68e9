"""Times one contender on one case, in a process of its own."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.contenders import CONTENDERS, PEERS
from benchmarks.databases import fresh_copy, rows
from benchmarks.workloads import ROOT, WARM_UP, WORK
from miner.errors import LimitError

REPEAT_WITHIN = 1.5  # seconds: a job is not repeated once it has taken this long in all
PEER_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 3 // 4
_ANSWER = """
    select count(*), count(case when consequent_size = 1 then 1 end),
        coalesce(sum(case when consequent_size = 1 then support_count end), 0)
    from bench_rules"""


@dataclass(frozen=True)
class Job:
    contender: str
    engine: str
    url: str  # of the server, if there is one
    original: str
    warm_up: str  # the original of a tiny workload
    support: str
    confidence: str
    repeats: int
    cap: float  # seconds for one repeat


@dataclass
class Outcome:
    times: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    rules: int = 0
    answer: list[int] = field(default_factory=list)  # rules with one consequent, and their counts
    copy_seconds: float | None = None
    stopped: str = ""  # why there is no time
    failed: bool = False

    @property
    def seconds(self) -> float:
        return median(self.times) if self.times else float("inf")


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def wants_another(times: list[float], repeats: int) -> bool:
    return len(times) < repeats and sum(times) < REPEAT_WITHIN


def launch(job: Job) -> Outcome:
    with TemporaryDirectory(dir=WORK) as folder:
        command = [sys.executable, "-m", "benchmarks.job", json.dumps(asdict(job)), folder]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        saved = Path(folder, "outcome.json")
        outcome = Outcome(**json.loads(saved.read_text())) if saved.exists() else Outcome()
    if done.returncode == -signal.SIGALRM:
        return outcome if outcome.times else Outcome(stopped=f"over {job.cap:.3g} s")
    if job.contender in PEERS and any(s in done.stderr for s in ("MemoryError", "allocat")):
        return Outcome(stopped=f"over {PEER_MEMORY / 1e9:.0f} GB")
    if done.returncode:
        print(done.stderr, file=sys.stderr)
        return Outcome(stopped=f"failed ({done.returncode})", failed=True)
    return outcome


def _peak_bytes() -> int:
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage would include the peak of the parent
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _work(job: Job, folder: Path) -> None:
    contender, outcome = CONTENDERS[job.contender], Outcome()
    if job.contender in PEERS:
        resource.setrlimit(resource.RLIMIT_DATA, (PEER_MEMORY, PEER_MEMORY))
    with fresh_copy(job.warm_up, job.engine, job.url, folder) as db:
        for warm_up in contender.warm_ups():
            warm_up.run(db, job.engine, WARM_UP.support, WARM_UP.confidence)
    while wants_another(outcome.times, job.repeats) and not outcome.stopped:
        with fresh_copy(job.original, job.engine, job.url, folder) as db:
            signal.setitimer(signal.ITIMER_REAL, job.cap)  # ends the process, even inside C
            try:
                run = partial(contender.run, db, job.engine, job.support, job.confidence)
                outcome.times.append(timed(run))
            except LimitError as error:
                outcome.stopped = "over a limit"
                outcome.failed = job.contender != "all-consequents"
                print(error, file=sys.stderr)
            signal.setitimer(signal.ITIMER_REAL, 0)
            if len(outcome.times) == 1:
                outcome.peak_bytes = _peak_bytes()
                outcome.rules, *outcome.answer = map(int, rows(db, _ANSWER)[0])
                if job.contender == "auto":
                    copy = "create table copied_rules as select * from bench_rules"
                    outcome.copy_seconds = timed(partial(rows, db, copy))
        (folder / "outcome.json").write_text(json.dumps(asdict(outcome)))


if __name__ == "__main__":
    _work(Job(**json.loads(sys.argv[1])), Path(sys.argv[2]))
