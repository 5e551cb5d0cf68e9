"""Each peer library, from coded baskets to rules with one consequent, by its fastest input."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Coded:
    """The baskets that hold a frequent item, as lists of codes that may repeat."""

    baskets: pa.ChunkedArray
    items: int
    min_count: int
    confidence: float

    @property
    def support(self) -> float:
        """Half a basket below the threshold, where no library's rounding matters."""
        return (self.min_count - 0.5) / len(self.baskets)

    @cached_property
    def codes(self) -> Any:
        """One Python integer per item. pyfim crashes if they are freed while it works."""
        return np.arange(self.items).astype(object)

    def lists(self) -> Iterator[list[int]]:
        """Slices of shared integers: faster and smaller than Arrow's own `to_pylist`."""
        for chunk in self.baskets.chunks:
            flat = self.codes[chunk.values.to_numpy()].tolist()
            for start, end in pairwise(chunk.offsets.to_numpy().tolist()):
                yield flat[start:end]

    def matrix(self) -> Any:
        from scipy.sparse import csr_matrix

        lists = self.baskets.combine_chunks()
        codes = lists.values.to_numpy(zero_copy_only=False, writable=True)
        parts = (np.ones(len(codes), bool), codes, lists.offsets.to_numpy().copy())
        matrix = csr_matrix(parts, shape=(len(lists), self.items))
        matrix.sum_duplicates()
        return matrix


# Columns: consequent, antecedent, support_count, antecedent_count, consequent_count.
type Rules = Sequence[Any]


def _columns(rules: list[tuple[Any, ...]]) -> Rules:
    return [[rule[n] for rule in rules] for n in range(5)]


def pyfim(coded: Coded, algorithm: str) -> Rules:
    import fim

    thresholds = {"supp": -coded.min_count, "conf": 100 * coded.confidence}
    mine = getattr(fim, algorithm)
    return _columns(mine(coded.lists(), "r", zmin=2, report="abh", mode="o", **thresholds))


def _from_itemsets(itemsets: Any, association_rules: Callable[..., Any], coded: Coded) -> Rules:
    """These libraries cannot be asked for one consequent, so the other rules are dropped."""
    baskets, shares = len(coded.baskets), ["support", "antecedent support", "consequent support"]
    if itemsets.empty:
        return _columns([])
    rules = association_rules(
        itemsets, baskets, min_threshold=coded.confidence, return_metrics=shares
    )
    rules = rules[rules["consequents"].map(len) == 1]
    counts = [np.rint(rules[share].to_numpy(float) * baskets).astype(int) for share in shares]
    return [[item for (item,) in rules["consequents"]], rules["antecedents"].tolist(), *counts]


def rusket(coded: Coded, algorithm: str) -> Rules:
    import rusket

    itemsets = rusket.mine(coded.matrix(), coded.support, use_colnames=False, method=algorithm)
    return _from_itemsets(itemsets, rusket.association_rules, coded)


def mlxtend(coded: Coded, algorithm: str) -> Rules:
    import pandas as pd
    from mlxtend import frequent_patterns

    frame = pd.DataFrame(coded.matrix().toarray(), copy=False)
    itemsets = getattr(frequent_patterns, algorithm)(frame, min_support=coded.support)
    consequents, antecedents, *counts = _from_itemsets(
        itemsets, frequent_patterns.association_rules, coded
    )
    return [consequents, list(map(tuple, antecedents)), *counts]


def efficient_apriori(coded: Coded, algorithm: str) -> Rules:
    from efficient_apriori import apriori

    _, rules = apriori(list(coded.lists()), coded.support, coded.confidence, coded.items + 1)
    return _columns(
        [(r.rhs[0], r.lhs, r.count_full, r.count_lhs, r.count_rhs) for r in rules if not r.rhs[1:]]
    )


LIBRARIES = {
    "pyfim": pyfim,
    "rusket": rusket,
    "mlxtend": mlxtend,
    "efficient-apriori": efficient_apriori,
}
