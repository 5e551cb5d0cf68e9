"""Seeded random baskets: every method, on every engine, against the oracle."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

import duckdb
import pytest

import miner
from miner.dialects.duckdb import DuckDBDialect
from miner.settings.values import comparable
from tests import oracle
from tests.results import COUNTERS, METHODS, ON_THE_FLY, PAPER, choosing, itemsets_of, rules_of


def extensions(baskets, frequent):
    """As `oracle.passes`, for the methods that make their candidates on the fly."""
    every = {tuple(sorted(part)): n for part, n in oracle.counts(baskets).items()}
    frequent = {tuple(sorted(part)) for part in frequent}
    for k in range(2, max(map(len, frequent)) + 2):
        made = {c: n for c, n in every.items() if len(c) == k and {c[:-1], c[-1:]} <= frequent}
        yield {}, made, {c: n for c, n in made.items() if c in frequent}


@pytest.mark.parametrize(
    ("method", "seed"),
    [
        *(pytest.param(*case, marks=pytest.mark.slow) for case in product(METHODS, [0, 2])),
        *product([*METHODS, *PAPER], [1]),
    ],
)
def test_every_pass_and_rule(db, method, seed):
    chance = random.Random(f"{db.engine} {method} {seed}")
    baskets = oracle.random_baskets(chance, "abcdefgh" if seed % 2 else range(-3, 12, 2))
    min_count, confidence = chance.randint(1, 4), chance.choice([0, 0.4, 0.75, 1])
    run = miner.mine(
        **db.baskets(baskets), min_count=min_count, min_confidence=confidence, **choosing(method)
    )

    frequent = oracle.itemsets(baskets, min_count)
    assert run.baskets == len(baskets)
    assert itemsets_of(run) == frequent
    assert rules_of(run) == oracle.rules(frequent, confidence)

    def view(name, k, last):
        items = ", ".join(f"item{n}" for n in range(1, k + 1))
        return {row[:-1]: row[-1] for row in db.sql(f"select {items}, {last} from sales_{name}{k}")}

    funnel = []
    on_the_fly = method in ON_THE_FLY
    passes = extensions(baskets, frequent) if on_the_fly else oracle.passes(baskets, min_count)
    for k, (pruned, candidates, level) in enumerate(passes, 2):
        assert view("pruned", k, "missing") == {
            c: ", ".join(map(str, s)) for c, s in pruned.items()
        }
        assert view("c", k, "support_count") == candidates
        assert view("l", k, "support_count") == level
        funnel.append((len(pruned) + len(candidates), len(pruned), len(candidates), len(level)))
    stored = "select joined, pruned, candidates, frequent from sales_passes where k > 1 order by k"
    assert db.sql(stored) == funnel


def test_the_views_agree_with_each_other(db):
    baskets = oracle.random_baskets(random.Random(1))
    miner.mine(**db.baskets(baskets), min_count=3)
    frequent = oracle.itemsets(baskets, 3)

    lines = {(n, item) for n, basket in enumerate(oracle.clean(baskets), 1) for item in basket}
    assert sorted(db.sql("select basket, item from sales_baskets")) == sorted(lines)
    items = Counter(item for _, item in lines)
    expected = {(item, n, n / len(baskets)) for item, n in items.items()}
    assert set(db.sql("select item, support_count, support from sales_items")) == expected

    members = defaultdict(list)
    for key, item in db.sql("select itemset_id, item from sales_itemset_items order by item"):
        members[key].append(item)
    listed = db.sql("select itemset_id, items, size, support_count from sales_itemsets")
    assert {frozenset(members[key]): count for key, _, _, count in listed} == frequent
    assert all((", ".join(members[key]), len(members[key])) == (t, n) for key, t, n, _ in listed)

    side = defaultdict(list)
    for *key, item in db.sql("select rule_id, side, item from sales_rule_items order by item"):
        side[tuple(key)].append(item)
    found = set()
    for key, whole, *texts in db.sql(
        "select rule_id, itemset_id, antecedent, consequent from sales_rules"
    ):
        left, right = side[key, "antecedent"], side[key, "consequent"]
        assert texts == [", ".join(left), ", ".join(right)]
        assert sorted(left + right) == members[whole]
        found.add((frozenset(left), frozenset(right)))
    assert found == set(oracle.rules(frequent, 0.5))


@pytest.mark.slow
@pytest.mark.parametrize("method", [*COUNTERS, "aprioritid", "ais"])
def test_wide_baskets_need_several_words_and_split_the_tree(method):
    chance = random.Random(method)
    baskets = [chance.sample(range(150), chance.choice([3, 8, 70])) for _ in range(25)]
    run = miner.mine(baskets, min_count=3, max_len=3, no_rules=True, method=method)
    assert itemsets_of(run) == oracle.itemsets(baskets, 3, max_len=3)


LAYOUTS = [("n", "n"), ("n", "hash(n, item)"), ("'k' || n", "hash(n, item)")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "layout"),
    [*product(["hashtree", "vertical"], LAYOUTS), *product(["aprioritid", "ais"], LAYOUTS[:1])],
)
def test_many_batches_in_little_memory(method, layout):
    """Baskets straddle batches and spill to disk, and the candidates take several scans."""
    key, order = layout
    connection = duckdb.connect()
    connection.execute(
        f"create table sales as select {key} as basket, item from ("
        "select n // 7 as n, cast(hash(n) % 45 as integer) as item from range(300000) as t (n)"
        f") order by {order}"
    )
    options = {"db": connection, "basket": "basket", "item": "item", "min_count": 70}
    expected = itemsets_of(miner.mine("sales", method="setm", no_rules=True, **options))
    assert max(map(len, expected)) == 3
    run = miner.mine("sales", method=method, memory_limit="1MB", no_rules=True, **options)
    assert itemsets_of(run) == expected


def test_setm_with_more_candidates_than_a_basket_has_items(db):
    chance = random.Random(3)
    baskets = [chance.sample(range(24), 3) for _ in range(400)]
    run = miner.mine(**db.baskets(baskets), min_count=1, method="setm", no_rules=True)
    assert "leave it last" in run.sql()
    assert itemsets_of(run) == oracle.itemsets(baskets, 1)


def test_keys_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(DuckDBDialect, "hash", lambda db, key: f"hash(hash({key}) % 3)")
    baskets = oracle.random_baskets(random.Random(2))
    run = miner.mine(baskets, min_count=2, method="vertical")
    assert "count/feed/hashed" in run.sql()
    assert itemsets_of(run) == oracle.itemsets(baskets, 2)


def test_a_comparable_threshold_divides_the_ratios_as_the_exact_one_does():
    chance = random.Random(0)
    ratios = [Fraction(above, below) for below in range(1, 31) for above in range(below + 1)]
    for _ in range(200):
        threshold = Fraction(chance.randint(0, 10**6), 10**6)
        assert comparable(threshold, 30) == min(ratio for ratio in ratios if ratio >= threshold)
