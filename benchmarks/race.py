"""Runs the contenders on each case, and spends little time on peers that are far behind."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from benchmarks.contenders import CONTENDERS, PEERS
from benchmarks.databases import SERVERS, original
from benchmarks.job import Job, Outcome, launch
from benchmarks.workloads import MILLION, WARM_UP, Workload

CAP_RATIO = 3  # a peer is stopped at this many times the fastest peer so far
LEAST_CAP = 2.0
LONGEST = 600.0
NEAR = 1.25  # to the other algorithm of its library
FAR = 2  # from the fastest peer


@dataclass
class Case:
    workload: Workload
    engine: str
    held_out: bool
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    @property
    def support(self) -> str:
        return self.workload.held_out if self.held_out else self.workload.support

    @property
    def title(self) -> str:
        return f"{self.workload.name} {float(self.support) * 100:g}%{' †' * self.held_out}"

    def fastest(self, library: str | None = None) -> Outcome:
        """The best outcome of a library's algorithms, or of all the peers."""
        names = (name for name, peer in PEERS.items() if library in (None, peer.library))
        found = [self.outcomes[name] for name in names if name in self.outcomes]
        return min(found, key=lambda o: (o.seconds, o.stopped == "skipped"), default=Outcome())

    @property
    def problems(self) -> list[str]:
        found = [f"{name}: {o.stopped}" for name, o in self.outcomes.items() if o.failed]
        answers = {name: tuple(o.answer) for name, o in self.outcomes.items() if o.times}
        if len(set(answers.values())) > 1:
            found.append(f"the answers (rules, sum of their counts) differ: {answers}")
        return [f"{self.title} on {self.engine}: {problem}" for problem in found]


def _is_behind(name: str, case: Case, earlier: Sequence[Case]) -> bool:
    """Whether a peer lost so clearly on this family of data that it need not run again."""
    now = case.workload
    alike = [
        other
        for other in earlier
        if (other.workload.family, other.engine) == (now.family, case.engine)
        and other.workload.baskets <= now.baskets
        and (other.workload == now if case.held_out else not other.held_out)
    ]
    if not alike or name not in alike[-1].outcomes:
        return False
    last = alike[-1]
    seconds, library = last.outcomes[name].seconds, PEERS[name].library
    # One of each library goes on to the largest, where the fastest of all may run out of memory.
    near = 1 if now.baskets > MILLION else NEAR
    if not last.outcomes[name].times or seconds > near * last.fastest(library).seconds:
        return True
    return case.held_out and seconds > FAR * last.fastest().seconds


def race(
    cases: Sequence[Case], entrants: Callable[[str], list[str]], repeats: int
) -> Iterator[Case]:
    """Fills in the outcomes of each case, one engine at a time, with that engine's entrants."""
    from tests import servers

    for engine in dict.fromkeys(case.engine for case in cases):
        with ExitStack() as stack:
            url = ""
            if engine in SERVERS:
                try:
                    url = str(stack.enter_context(servers.running(engine, durable=True)).url)
                except RuntimeError as error:
                    print(f"Left out {engine}: {error}", file=sys.stderr)
                    continue
            for n, case in enumerate(cases):
                if case.engine == engine:
                    _run(case, cases[:n], entrants(engine), repeats, url)
                    yield case


def _run(
    case: Case, earlier: Sequence[Case], contenders: Sequence[str], repeats: int, url: str
) -> None:
    workload, engine = case.workload, case.engine
    sources = original(workload, engine, url), original(WARM_UP, engine, url)
    for name in contenders:
        if not CONTENDERS[name].enters(workload, engine, case.held_out):
            continue
        if name in PEERS and _is_behind(name, case, earlier):
            case.outcomes[name] = Outcome(stopped="skipped")
            continue
        cap, reach = LONGEST, url
        if name in PEERS:
            cap = min(cap, max(LEAST_CAP, CAP_RATIO * case.fastest().seconds))
            reach = url.replace("+psycopg:", "+psycopg2:")
        job = Job(name, engine, reach, *sources, case.support, workload.confidence, repeats, cap)
        outcome = case.outcomes[name] = launch(job)
        said = outcome.stopped or f"{outcome.seconds:.2f} s, {outcome.rules:,} rules"
        print(f"{engine}, {case.title}, {name}: {said}", file=sys.stderr)
