"""Who is timed, and on what."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from benchmarks.workloads import MILLION, Workload


@dataclass(frozen=True)
class Ours:
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    extra_at: range | None = None  # for a job that no peer does: the sizes to time it at

    def enters(self, workload: Workload, engine: str, held_out: bool) -> bool:
        if self.extra_at is None:
            return True
        return engine == "duckdb" and not held_out and workload.baskets in self.extra_at

    def warm_ups(self) -> list[Ours]:
        return [Ours(self.name, {"method": method}) for method in ("vertical", "sql")]

    def run(self, db: Any, engine: str, support: str, confidence: str) -> None:
        import miner

        miner.mine(
            "lines",
            db=db,
            basket="basket",
            item="item",
            min_support=support,
            min_confidence=confidence,
            name="bench",
            **{"max_consequent": 1, **self.options},
        )


@dataclass(frozen=True)
class Peer:
    library: str
    algorithm: str = ""

    @property
    def name(self) -> str:
        return f"{self.library}-{self.algorithm}".strip("-")

    def enters(self, workload: Workload, engine: str, held_out: bool) -> bool:
        return engine == "duckdb" or (engine, self.library) == ("postgresql", "pyfim")

    def warm_ups(self) -> list[Peer]:
        return [self]

    def run(self, db: Any, engine: str, support: str, confidence: str) -> None:
        from benchmarks import export_route, peers

        route = export_route.on_duckdb if engine == "duckdb" else export_route.on_postgresql
        mine = partial(peers.LIBRARIES[self.library], algorithm=self.algorithm)
        route(db, mine, Fraction(support), Fraction(confidence))


_LISTED: tuple[Ours | Peer, ...] = (
    Peer("pyfim", "eclat"),
    Peer("pyfim", "fpgrowth"),
    Peer("rusket", "eclat"),
    Peer("rusket", "fpgrowth"),
    Peer("mlxtend", "fpgrowth"),
    Peer("efficient-apriori"),
    Ours("auto", {"method": "auto"}),
    Ours("sql", {"method": "sql"}),
    Ours("all-consequents", {"max_consequent": None}, range(MILLION + 1)),
    Ours("within-2GB", {"memory_limit": "2GB"}, range(MILLION + 1, 2**31)),
)
CONTENDERS = {contender.name: contender for contender in _LISTED}
PEERS = {peer.name: peer for peer in _LISTED if isinstance(peer, Peer)}
