"""The level loop: join, prune, count, keep the frequent, until the join gives nothing."""

import time
from functools import partial
from itertools import count

from miner.counting import Counters
from miner.events import Pass
from miner.mining.passes import first_pass, later_pass, second_pass, store_frequent
from miner.store.workspace import Workspace


def apriori(work: Workspace, counters: Counters) -> None:
    for k in count(1):
        work.stage(f"pass {k}", partial(one_pass, counters=counters, k=k))
        is_last = k == len(work.contents.passes) and not work.contents.joins
        if is_last or k == work.settings.max_len:
            return


def one_pass(work: Workspace, counters: Counters, k: int) -> None:
    start, run = time.perf_counter(), work.contents
    count_candidates = {1: first_pass, 2: second_pass}.get(k, later_pass)
    method, candidates = count_candidates(work, counters, k)
    frequent = store_frequent(work, k)

    joined = run.joins if k > 1 else candidates
    run.joins, run.occurrences, last_id = map(int, work.rows("candidates/forecast", k=k)[0])
    run.last_id = max(run.last_id, last_id)
    seconds = round(time.perf_counter() - start, 4)
    run.passes.append(Pass(k, method, joined, joined - candidates, candidates, frequent, seconds))
    work.emit(run.passes[-1])
