"""Fisher's exact test, corrected for every rule that could have been found."""

from fractions import Fraction
from math import comb
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import gammaln

from miner.store.workspace import Workspace

_COUNTS = ("segment_id", "support_count", "antecedent_count", "consequent_count", "baskets")
type Counts = NDArray[np.int64]


def critical_value(alpha: Fraction, frequent_items: int, size: int) -> float:
    """The p-value that a rule of `size` items needs.

    Rules of two items share half of alpha, those of three a quarter, and so on. Each share is
    divided among all the rules of that size that the frequent items can make.

    >>> critical_value(Fraction(6, 100), frequent_items=3, size=2)
    0.005
    """
    possible = comb(frequent_items, size) * (2**size - 2)
    return float(alpha / 2 ** (size - 1) / possible) if possible else 0.0


def fisher(x: Counts, a: Counts, c: Counts, n: Counts) -> NDArray[np.float64]:
    """The chance that `a` and `c` of `n` baskets share `x` or more, for an `x` above the mean.

    SciPy's `hypergeom.sf` gives the same, but takes up to 50 µs for each table.

    >>> fisher(*np.array([[4], [4], [4], [8]])).round(6)  # 1 in 70
    array([0.014286])
    """
    k, left, right, rest = (each.astype(float) for each in (x, a, c, n - a - c))
    margins = gammaln(np.stack([a, n - a, c, n - c]) + 1).sum(axis=0)
    cells = gammaln(np.stack([x, a - x, c - x, n - a - c + x, n]) + 1).sum(axis=0)
    # Each term of the tail is a falling multiple of the last, so a few of them settle the sum.
    tail = np.ones(len(x))
    term: NDArray[Any] = tail.copy()
    active: NDArray[Any] = np.arange(len(x))
    while len(active):
        part = np.zeros(len(active))
        for _ in range(8):
            term *= (left - k) * (right - k) / ((k + 1) * (rest + k + 1))
            part += term
            k += 1
        tail[active] += part
        more = term > 1e-15 * tail[active]
        active, term, k, left, right, rest = (v[more] for v in (active, term, k, left, right, rest))
    return np.asarray(np.exp(margins - cells + np.log(tail)))


def store_p_values(work: Workspace, alpha: Fraction) -> None:
    """Stores `p_values` for the distinct counts of the rules, and the `levels` that they need."""
    sql = work.sql("rules/contingency")
    with work.step("rules/contingency", f"{sql};"):
        tables = work.engine.arrow(sql, pa.schema((name, pa.int64()) for name in _COUNTS))
        # In slices that fit the processor's cache.
        slices = (batch.columns[1:] for batch in tables.to_batches(8192))
        p_values = [fisher(*(column.to_numpy() for column in columns)) for columns in slices]
        tables = tables.append_column("p_value", pa.chunked_array(p_values, pa.float64()))
    work.load("p_values", tables.to_reader(), keys=[", ".join(_COUNTS[1:4])], scratch=True)

    levels = [
        {"segment_id": segment, "size": size, "critical": critical_value(alpha, items, size)}
        for segment, items in work.rows("rules/frequent_items")
        for size in range(2, work.contents.longest + 1)
    ]
    work.load("levels", pa.Table.from_pylist(levels).to_reader(), keys=["segment_id"], scratch=True)
