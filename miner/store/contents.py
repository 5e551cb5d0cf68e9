"""What a run holds. It is saved after each stage, and is all that the views are made from."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

from miner.engines import Kind
from miner.events import Pass


@dataclass
class Contents:
    stages: list[str] = field(default_factory=list)  # those that are finished
    tables: list[str] = field(default_factory=list)  # without the run's prefix
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those read beside the source
    segmented: bool = False
    basket_kind: Kind = "other"
    item_kind: Kind = "other"
    keyed_lines: int = 0  # rows that have a key
    line_count: int = 0  # those of them that have an item to count
    item_ids: int = 0  # they run from 1 to this
    baskets: int = 0
    min_count: int | None = None  # None where it differs by segment
    passes: list[Pass] = field(default_factory=list)
    on_the_fly: bool = False  # there is no c<k>: counts<k> has the candidates, as in pass 2
    stored_candidates: int = 0
    joins: int = 0  # the rows that the join of the next pass would give
    occurrences: int = 0  # the sum of the counts in the last L(k)
    last_id: int = 0
    rule_tables: list[str] = field(default_factory=list)
    rule_columns: list[str] = field(default_factory=list)  # those that an option has filled
    rules: int = 0
    longest_consequent: int = 1

    @property
    def longest(self) -> int:
        """The size of the largest frequent itemset, or 1 if there is none."""
        return max((each.k for each in self.passes if each.frequent), default=1)

    @property
    def id_stride(self) -> int:
        """The first power of ten above every itemset's id, for making one number of two ids."""
        return int(10 ** len(str(self.last_id)))

    @property
    def packs_pairs(self) -> bool:
        """Whether the counts of pass 2 are stored several to a row, in place of `counts2`."""
        return "packed_pairs" in self.tables or "ranked_pairs" in self.tables

    @property
    def itemsets(self) -> int:
        return sum(each.frequent for each in self.passes)

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str) -> Self:
        values = json.loads(text)
        return cls(**values | {"passes": [Pass(**each) for each in values["passes"]]})
