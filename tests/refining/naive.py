"""Segments, taxonomies, constraints, measures, chance and values, each by its definition."""

import math
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction as F
from functools import cache

from tests import oracle


def over(above, below):
    if below == 0:
        return None if above == 0 else math.inf
    return above / below


@cache
def measures(x, a, c, n):
    """From the textbook's probabilities and the four cells, not from the miner's formulas."""
    both, left, right = F(x, n), F(a, n), F(c, n)
    confidence, leverage = both / left, both - left * right
    cells = [(x, left * right), (a - x, left * (1 - right)), (c - x, (1 - left) * right)]
    cells.append((n - a - c + x, (1 - left) * (1 - right)))
    varies = a < n and c < n
    elsewhere = F(c - x, n - a) if a < n else None  # the confidence without the antecedent
    return {
        "support": both,
        "confidence": confidence,
        "lift": confidence / right,
        "leverage": leverage,
        "conviction": over(1 - right, 1 - confidence),
        "jaccard": both / (left + right - both),
        "cosine": both / math.sqrt(left * right),
        "kulczynski": (confidence + both / right) / 2,
        "imbalance": abs(left - right) / (left + right - both),
        "all_confidence": min(confidence, both / right),
        "certainty": over(confidence - right, 1 - right),
        "zhang": None if a == n else (confidence - elsewhere) / max(confidence, elsewhere),
        "odds_ratio": over(F(cells[0][0] * cells[3][0]), cells[1][0] * cells[2][0]),
        "phi": leverage / math.sqrt(cells[0][1] * cells[3][1]) if varies else None,
        "chi_squared": sum((seen - n * p) ** 2 / (n * p) for seen, p in cells) if varies else None,
    }


@cache
def fisher(x, a, c, n):
    ways = sum(math.comb(a, k) * math.comb(n - a, c - k) for k in range(x, min(a, c) + 1))
    return F(ways, math.comb(n, c))


def ancestors(item, edges):
    parents = {parent for child, parent in edges if child == item}
    return parents.union(*(ancestors(parent, edges) for parent in parents))


@dataclass
class Expected:
    baskets: dict = field(default_factory=dict)  # by segment
    itemsets: dict = field(default_factory=dict)  # (segment, items): count
    rules: dict = field(default_factory=dict)  # (segment, antecedent, consequent): columns


def mine(lines, *, by=None, edges=(), exclude=(), min_support=0, min_count=1, **options):
    """`lines` are (segment, basket, item, value)."""
    segments = defaultdict(lambda: defaultdict(Counter))
    for segment, basket, item, value in lines:
        if basket is not None:
            values = segments[segment if by else None][basket]
            if item is not None and item not in exclude:
                for each in {item, *ancestors(item, edges)} - set(exclude):
                    values[each] += value or 0
    found = Expected()
    for segment, baskets in segments.items():
        found.baskets[segment] = len(baskets)
        least = max(min_count, F(str(min_support)) * len(baskets))
        frequent = oracle.itemsets(baskets.values(), least, options.get("max_len"))
        frequent = {
            items: count
            for items, count in frequent.items()
            if not any(ancestors(item, edges) & items for item in items)
        }
        found.itemsets |= {(segment, items): count for items, count in frequent.items()}
        for sides, columns in rules(frequent, list(baskets.values()), **options):
            found.rules[segment, *sides] = columns
    return found


def rules(frequent, baskets, *, min_confidence=0.5, min_lift=0, alpha=None, value=None, **only):
    n, singles = len(baskets), sum(len(items) == 1 for items in frequent)
    every = oracle.rules(frequent, min_confidence, only.get("max_consequent"))
    for (left, right), (x, a, c) in every.items():
        row = {"support_count": x, "antecedent_count": a, "consequent_count": c, "baskets": n}
        row |= {"antecedent_size": len(left), "consequent_size": len(right)} | measures(x, a, c, n)
        row |= dict.fromkeys(["p_value", "antecedent_value", "consequent_value", "excess_value"])
        if not (left <= set(only.get("antecedent", left)) and row["lift"] >= F(str(min_lift))):
            continue
        if not right <= set(only.get("consequent", right)):
            continue
        if alpha:
            size, row["p_value"] = len(left | right), fisher(x, a, c, n)
            possible = math.comb(singles, size) * (2**size - 2)
            if row["p_value"] * possible * 2 ** (size - 1) > F(str(alpha)):
                continue
        if value:
            holding = [basket for basket in baskets if left | right <= basket.keys()]
            sums = [sum(b[item] for b in holding for item in side) for side in (left, right)]
            row["antecedent_value"], row["consequent_value"] = sums
            row["excess_value"] = sum(sums) * (1 - 1 / row["lift"])
        yield (left, right), row


def non_redundant(rules):
    def beaten(segment, left, right):
        parts = oracle.subsets(left, range(1, len(left)))
        general = (rules.get((segment, part, right)) for part in parts)
        confidence = rules[segment, left, right]["confidence"]
        return any(rule and rule["confidence"] >= confidence for rule in general)

    return {key: row for key, row in rules.items() if not beaten(*key)}


def condensed(itemsets, *, closed):
    """The closed itemsets, or else the maximal."""
    return {
        (segment, items): count
        for (segment, items), count in itemsets.items()
        if not any(
            there == segment and items < larger and (n == count or not closed)
            for (there, larger), n in itemsets.items()
        )
    }


def related(found, top):
    """Rows of (segment, item, related item, rank, count)."""
    partners = defaultdict(list)
    for (segment, items), x in found.itemsets.items():
        for one, other in (sorted(items), sorted(items)[::-1]) if len(items) == 2 else ():
            a, c = (found.itemsets[segment, frozenset([item])] for item in (one, other))
            if (lift := F(x * found.baskets[segment], a * c)) > 1:
                partners[segment, one].append((-F(x, a), -lift, other, x))
    return [
        (*key, other, rank, x)
        for key in sorted(partners, key=lambda key: (key[0] is None, key[0] or "", key[1]))
        for rank, (_, _, other, x) in enumerate(sorted(partners[key])[:top], 1)
    ]


def same(found, expected):
    if expected is None or found is None:
        return found is expected
    if expected == math.inf:
        return found >= sys.float_info.max
    return math.isclose(found, expected, rel_tol=1e-9, abs_tol=1e-300)
