import random

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import hypergeom

import miner
from miner.mining.chance import fisher
from tests.refining import naive


def independent(seed, baskets=300):
    chance = random.Random(seed)
    shares = {item: chance.uniform(0.1, 0.6) for item in "abcdefghij"}
    return [[i for i, share in shares.items() if chance.random() < share] for _ in range(baskets)]


def test_p_values_are_exact():
    sizes = [(a, c, n) for n in range(2, 19) for a in range(1, n) for c in range(1, n)]
    tables = [(x, a, c, n) for a, c, n in sizes for x in range(a * c // n + 1, min(a, c) + 1)]
    exact = [float(naive.fisher(*table)) for table in tables]
    assert fisher(*np.array(tables).T) == pytest.approx(exact, rel=1e-11)


@pytest.mark.parametrize("n", [1000, 1_000_000, 100_000_000])
def test_p_values_of_many_baskets(n):
    chance = np.random.default_rng(n)
    a, c = chance.integers(n // 100, n // 2, (2, 50))
    mean = a * c // n
    x = np.minimum(mean + 1 + chance.integers(0, 12 * np.sqrt(mean + 1)), np.minimum(a, c))
    expected = hypergeom.sf(x - 1, n, a, c)
    assert fisher(x, a, c, np.full(50, n)) == pytest.approx(expected, rel=1e-5, abs=0)


def test_independent_items_leave_nothing():
    """Each segment is tested on its own, so a hundred of them are a hundred trials."""

    rows = [
        {"trial": seed, "basket": n, "item": item}
        for seed in range(100)
        for n, basket in enumerate(independent(seed))
        for item in basket or [None]
    ]
    options = {"basket": "basket", "item": "item", "by": "trial", "min_confidence": 0.1}
    lines = pa.Table.from_pylist(rows)
    assert miner.mine(lines, **options).rules(limit_per_segment=1).count() == 100
    assert miner.mine(lines, **options, alpha=0.05).rules(limit_per_segment=1).count() <= 5


def test_a_planted_rule_is_found():
    baskets = [
        basket + ["z"] * ("a" in basket and n % 5 > 0) for n, basket in enumerate(independent(0))
    ]
    best = next(iter(miner.mine(baskets, min_count=10, alpha=0.05).rules(sort="p_value")))
    assert best["antecedent"] + best["consequent"] == ["z", "a"]
