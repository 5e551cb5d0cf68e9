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
    is_extra: bool = False  # no peer does this job
    least_baskets: int = 0

    def enters(self, workload: Workload, engine: str, held_out: bool) -> bool:
        plain = engine == "duckdb" and not held_out and workload.baskets >= self.least_baskets
        return plain or not self.is_extra

    def warm_ups(self) -> list["Ours"]:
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

    def warm_ups(self) -> list["Peer"]:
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
    Ours("all-consequents", {"max_consequent": None}, is_extra=True),
    Ours("within-2GB", {"memory_limit": "2GB"}, is_extra=True, least_baskets=10 * MILLION),
)
CONTENDERS = {contender.name: contender for contender in _LISTED}
PEERS = {peer.name: peer for peer in _LISTED if isinstance(peer, Peer)}
