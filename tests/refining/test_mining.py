"""Each option of `mine` against the naive miner, alone and combined."""

import random

import pytest

import miner
from tests.refining import naive, shops
from tests.results import COUNTERS, arrows, rules_of, sides

FEATURES = {
    "segments": {"by": "store", "min_support": 0.15},
    "taxonomy": {"taxonomy": "tree"},
    "antecedent": {"antecedent": ["a", "c", "d", "f", "X"]},
    "consequent": {"consequent": ["a", "b", "e", "f", "Y"]},
    "lift": {"min_lift": 1.25},
    "alpha": {"alpha": 0.9},
    "value": {"value": "amount"},
    "exclude": {"exclude": ["c", "Z"]},
    "short": {"max_len": 3, "max_consequent": 1},
}
COMBINED = ["segments taxonomy value", "antecedent consequent alpha", " ".join(FEATURES)]


def compare(db, seed, features, method):
    options = {"min_count": 3, "min_confidence": 0.4}
    for feature in features:
        options |= FEATURES[feature]
    rows = shops.lines(seed)
    if "alpha" in features:  # more of the same baskets, so that some rules are significant
        rows = [(s, b and b + 100 * n, i, v) for s, b, i, v in rows for n in range(8)]
        options["min_count"] *= 8
    run = shops.stored(db, rows)(method=method, **options)
    expected = naive.mine(rows, edges=shops.EDGES if "taxonomy" in features else (), **options)
    shops.check(run, expected)
    shops.check_rules(run.rules(non_redundant=True), naive.non_redundant(expected.rules))
    shops.check_related(run.related(top=2), naive.related(expected, 2))
    assert dict(db.sql("select segment, baskets from sales_segments")) == expected.baskets
    return expected


@pytest.mark.slow
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(("seed", "feature"), list(enumerate(FEATURES)))
def test_alone(db, seed, feature):
    assert compare(db, seed, [feature], COUNTERS[seed % len(COUNTERS)]).rules


@pytest.mark.parametrize(
    ("features", "method"), list(zip(COMBINED, ["vertical", "sql", "setm"], strict=True))
)
def test_combined(db, features, method):
    assert compare(db, 1, features.split(), method).rules


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_random_combinations(db, seed):
    chance = random.Random(seed)
    features = [feature for feature in FEATURES if chance.random() < 0.4]
    compare(db, 100 + seed, features, COUNTERS[seed % len(COUNTERS)])


def test_measures_at_their_edges(db):
    """z is in every basket, a never comes without b, and a and c go against each other."""
    baskets = ["abz", "abz", "abcz", "bcz", "cz", "cz", "bz", "z"]
    rows = [(None, n, item, None) for n, basket in enumerate(baskets) for item in basket]
    options = {"min_count": 1, "min_confidence": 0}
    expected = naive.mine(rows, **options)
    run = shops.stored(db, rows)(**options)
    shops.check(run, expected)
    for measure in ("conviction", "certainty", "zhang", "odds_ratio", "phi", "chi_squared"):
        assert None in (rule[measure] for rule in expected.rules.values())
        missing = [rule[measure] is None for rule in run.rules(sort=measure)]
        assert missing == sorted(missing)
    assert sides(next(iter(run.rules(sort="odds_ratio")))) in arrows("a>b a>bz az>b")
    best = [rule["itemset_id"] for rule in run.rules(sort="phi", one_per_itemset=True)]
    assert sorted(best) == sorted({rule["itemset_id"] for rule in run.rules()})


@pytest.mark.engines("duckdb")
@pytest.mark.slow
def test_measures_of_large_counts(db):
    """The product of four counts passes 64 bits."""
    db.sql(
        "create table sales as select n as basket, item from range(400000) as t (n), "
        "(values (2), (3), (6)) as i (item) where n % item = 0 or n % 7 = 0"
    )
    run = miner.mine("sales", db=db.url, basket="basket", item="item", min_lift=1.000000001)
    assert run.rules().count()
    for rule in run.rules():
        counts = [rule[f"{name}_count"] for name in ("support", "antecedent", "consequent")]
        for name, value in naive.measures(*counts, run.baskets).items():
            assert naive.same(rule[name], value), name


def test_redundant_beside_a_subset_that_is_not_adjacent(db):
    """abc→z is better than ab→z, ac→z and bc→z, and no better than a→z."""
    baskets = ["abcz", "abcz", "abc", "ab", "ac", "bc", *6 * ["az"]]
    run = miner.mine(**db.baskets(baskets), min_count=1, consequent="z")
    assert set(rules_of(run)) == arrows("a>z ab>z ac>z bc>z abc>z")
    assert set(rules_of(run, non_redundant=True)) == arrows("a>z bc>z")
    assert db.sql("select count(*) from sales_non_redundant_rules") == [(2,)]


def test_patterns_and_notes_on_unknown_items(db):
    baskets = 2 * [["pasta", "Pesto", "pesto", "50%", "500", "bag"]]
    run = miner.mine(
        **db.baskets(baskets),
        exclude=["bag", "bags"],
        antecedent=["psta", "bag", "500"],
        antecedent_like="p_sto",
        consequent_like=["50\\%", "P%"],
        max_len=2,
    )
    found = {(*left, *right) for left, right in rules_of(run)}
    assert found == {(left, right) for left in ("pesto", "500") for right in ("50%", "Pesto")}
    assert run.notes[-3:] == [
        "--exclude: there is no item 'bags'. Did you mean 'bag'?",
        "--antecedent: the run has no item 'psta'. Did you mean 'pasta'?",
        "--antecedent: the run has no item 'bag'. It is excluded.",
    ]


def test_every_option_when_no_rule_is_left(db):
    mine = shops.stored(db, [("north", n, item, 1) for n in range(3) for item in "ad"])
    run = mine(by="store", taxonomy="tree", value="amount", alpha=0.05, min_count=2)
    assert run.itemsets(size=2).count() == 3
    assert not db.sql("select p_value, excess_value from sales_rules")
    assert not list(run.rules(sort="excess_value", limit_per_segment=2))
