"""The level loop: join, prune, count, keep the frequent, until nothing is left to extend."""

import time
from functools import partial
from itertools import count

from miner.counting import Counters
from miner.events import Pass
from miner.mining.passes import count_candidates, store_frequent
from miner.store.workspace import Workspace


def apriori(work: Workspace, counters: Counters) -> None:
    for k in count(1):
        work.stage(f"pass {k}", partial(one_pass, counters=counters, k=k))
        run = work.contents
        # Only the join can tell that a pass would find nothing, and on the fly there is none.
        more = run.passes[-1].frequent if run.on_the_fly and k > 1 else run.joins
        if (k == len(run.passes) and not more) or k == work.settings.max_len:
            return


def one_pass(work: Workspace, counters: Counters, k: int) -> None:
    start, run = time.perf_counter(), work.contents
    method, candidates, pruned = count_candidates(work, counters, k)
    frequent = store_frequent(work, k)

    run.joins, run.occurrences, last_id = map(int, work.rows("candidates/forecast", k=k)[0])
    run.last_id = max(run.last_id, last_id)
    seconds = round(time.perf_counter() - start, 4)
    run.passes.append(Pass(k, method, candidates + pruned, pruned, candidates, frequent, seconds))
    work.emit(run.passes[-1])
