"""Association rules by brute force, in exact fractions. It shares nothing with the miner."""

from collections import Counter
from fractions import Fraction
from itertools import combinations


def subsets(items, sizes):
    return (frozenset(part) for size in sizes for part in combinations(items, size))


def clean(baskets):
    return [{item for item in basket if item not in (None, "")} for basket in baskets]


def counts(baskets, max_len=None):
    """Every itemset that occurs."""
    return Counter(
        part
        for basket in clean(baskets)
        for part in subsets(basket, range(1, (max_len or len(basket)) + 1))
    )


def itemsets(baskets, min_count, max_len=None):
    return {part: n for part, n in counts(baskets, max_len).items() if n >= min_count}


def rules(frequent, min_confidence, max_consequent=None):
    """{(antecedent, consequent): (count of both, of the antecedent, of the consequent)}"""
    return {
        (whole - right, right): (count, frequent[whole - right], frequent[right])
        for whole, count in frequent.items()
        for right in subsets(whole, range(1, min(len(whole) - 1, max_consequent or 99) + 1))
        if Fraction(count, frequent[whole - right]) >= Fraction(str(min_confidence))
    }


def passes(baskets, min_count):
    """For each pass from 2 on: (the pruned with their first missing subset, C, L)."""
    every = counts(baskets)
    level = sorted(tuple(part) for part, n in every.items() if len(part) == 1 and n >= min_count)
    while joined := [p + q[-1:] for p, q in combinations(level, 2) if p[:-1] == q[:-1]]:
        missing = {c: [s for s in combinations(c, len(c) - 1) if s not in level] for c in joined}
        counted = {c: every[frozenset(c)] for c in joined if not missing[c]}
        frequent = {c: n for c, n in counted.items() if n >= min_count}
        yield {c: gaps[0] for c, gaps in missing.items() if gaps}, counted, frequent
        level = sorted(frequent)


def random_baskets(chance, items="abcdefgh", most=40):
    """Skewed and correlated, with repeats, blanks and empty baskets."""
    patterns = [chance.sample(items, chance.randint(2, 5)) for _ in range(3)]
    baskets = []
    for _ in range(chance.randint(most // 3, most)):
        basket = [item for item in chance.choice([*patterns, []]) if chance.random() < 0.85]
        baskets.append(basket + chance.choices([*items, None], k=chance.randint(0, 3)))
    return baskets
