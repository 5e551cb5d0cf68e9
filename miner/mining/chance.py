"""Fisher's exact test, corrected for every rule that could have been found."""

from fractions import Fraction
from math import comb

import pyarrow as pa
from scipy.stats import hypergeom

from miner.store.workspace import Workspace

_COUNTS = ("segment_id", "support_count", "antecedent_count", "consequent_count", "baskets")


def critical_value(alpha: Fraction, frequent_items: int, size: int) -> float:
    """The p-value that a rule of `size` items needs.

    Rules of two items share half of alpha, those of three a quarter, and so on. Each share is
    divided among all the rules of that size that the frequent items can make.

    >>> critical_value(Fraction(6, 100), frequent_items=3, size=2)
    0.005
    """
    possible = comb(frequent_items, size) * (2**size - 2)
    return float(alpha / 2 ** (size - 1) / possible) if possible else 0.0


def store_p_values(work: Workspace, alpha: Fraction) -> None:
    """Stores `p_values` for the distinct counts of the rules, and the `levels` that they need."""
    sql = work.sql("rules/contingency")
    with work.step("rules/contingency", f"{sql};"):
        tables = work.engine.arrow(sql, pa.schema((name, pa.int64()) for name in _COUNTS))
        x, a, c, n = (tables[name].to_numpy() for name in _COUNTS[1:])
        tables = tables.append_column(
            "p_value", pa.array(hypergeom.sf(x - 1, n, a, c), pa.float64())
        )
    work.load("p_values", tables.to_reader(), keys=[", ".join(_COUNTS[1:4])], scratch=True)

    levels = [
        {"segment_id": segment, "size": size, "critical": critical_value(alpha, items, size)}
        for segment, items in work.rows("rules/frequent_items")
        for size in range(2, work.contents.longest + 1)
    ]
    work.load("levels", pa.Table.from_pylist(levels).to_reader(), keys=["segment_id"], scratch=True)
