"""Faults that other miners have had, on every method and engine."""

import json
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import miner
from tests.results import COUNTERS, arrows, command, everyday, itemsets_of, rules_of, sides, spelt


@pytest.fixture(params=everyday(COUNTERS, "bitmap", "vertical"))
def method(request):
    return request.param


@pytest.fixture
def mine(db, method):
    def run(baskets=None, **options):
        if baskets is not None:
            run.sales = db.baskets(baskets)
        return miner.mine(**run.sales, method=method, **options)

    return run


def rule(run, text):
    (found,) = (row for row in run.rules() if {sides(row)} == arrows(text))
    return found


def test_support_on_the_threshold(mine):
    assert itemsets_of(mine(7 * ["ab"] + 93 * ["c"], min_support=0.07)) == spelt(
        "a:7 b:7 ab:7 c:93"
    )


def test_confidence_on_the_threshold(mine):
    run = mine([*3 * ["ab"], "a", "c"], min_count=2, min_confidence=0.75)
    assert set(rules_of(run)) == arrows("a>b b>a")


def test_lift_on_the_threshold(mine):
    run = mine(3 * ["ab"] + ["a"] + 12 * ["b"] + 4 * ["c"], min_count=2, min_lift=1)
    assert set(rules_of(run)) == set(rules_of(run, min_lift=1)) == arrows("a>b")
    assert not rules_of(run, min_lift="1.000000001")


def test_repeated_item(mine):
    run = mine(["aaab", "bc", "bc"], min_count=2)
    assert itemsets_of(run) == spelt("b:3 c:2 bc:2")
    assert "2 rows repeating" in " ".join(run.notes)


def test_missing_items(mine):
    run = mine([["a", "b", None], ["a", None], ["b", ""], ["a", "b", ""]], min_count=2)
    assert (run.baskets, itemsets_of(run)) == (4, spelt("a:3 b:3 ab:2"))
    assert "Skipped 4 rows with no item." in run.notes


def test_baskets_left_empty(mine):
    run = mine(["ab", "ab", "c", [None], [None]], min_count=2)
    assert (run.baskets, rule(run, "a>b")["lift"]) == (5, 2.5)


def test_leading_zeros(db, method):
    Path("zeros.csv").write_text("basket,item\n01,042\n01,42\n1,042\n2,0042\n")
    run = miner.mine(
        "zeros.csv", db=db.url, basket="basket", item="item", min_count=1, method=method
    )
    expected = {("042",): 2, ("42",): 1, ("0042",): 1, ("042", "42"): 1}
    assert run.baskets == 3
    assert itemsets_of(run) == {frozenset(items): n for items, n in expected.items()}


@pytest.mark.slow
def test_many_items_and_no_pairs(mine):
    run = mine([[n // 2] for n in range(40_000)], min_count=2)
    assert run.itemsets().count() == 20_000
    assert [each["candidates"] for each in run.passes()] == [20_000, 199_990_000]


def test_an_exponential_answer(mine):
    with pytest.raises(miner.LimitError, match="--max-candidates"):
        mine(2 * [range(40)], min_support=1, max_candidates=5000)
    run = mine(min_support=1, max_len=2)
    assert (run.itemsets().count(), run.rules().count()) == (820, 1560)


@pytest.mark.slow
def test_an_exponential_answer_stops_at_the_default_limit():
    with pytest.raises(miner.LimitError, match=r"Pass 7 .* 20,000,000"):
        miner.mine(2 * [range(40)], min_support=1)


def test_no_hidden_length_cap(mine):
    assert mine(2 * [range(11)], min_support=1, no_rules=True).itemsets().count() == 2047


def test_conviction(db, mine):
    run = mine(["ab", "ab", "b", "c"], min_count=2)
    assert rule(run, "a>b")["conviction"] == (sys.float_info.max if db.is_mysql else float("inf"))
    assert rule(run, "b>a")["conviction"] == 1.5
    assert db.sql("select antecedent from sales_rules where conviction > 1000") == [("a",)]


def test_zero_over_zero(mine):
    found = rule(mine(["ab", "ab", "b", "b"], min_count=2), "a>b")
    assert (found["lift"], found["conviction"]) == (1, None)


def test_several_items_on_the_right(mine):
    assert len(rules_of(mine(["abc", "abc", "d"], min_count=2, min_confidence=1))) == 12
    assert len(rules_of(mine(min_count=2, min_confidence=1, max_consequent=1))) == 9


def test_a_constraint_on_the_right(mine):
    run = mine(["abz", "abz", "ab", "a", "z"], min_count=2, consequent="z")
    confidences = {key: Fraction(both, left) for key, (both, left, _) in rules_of(run).items()}
    assert set(confidences) == arrows("a>z b>z ab>z")
    assert sorted(confidences.values()) == [Fraction(1, 2), Fraction(2, 3), Fraction(2, 3)]


def test_nothing_frequent(db, method, capsys):
    db.baskets(["ab", "cd", "e", "f"])
    flags = f"--basket basket --item item --min-support 0.5 --method {method}".split()
    outcome = command(capsys, "mine", "sales", "--db", db.url, *flags)
    assert outcome.status == 0
    assert "25%" in outcome.err
    for view in miner.open_run(db.url).views:
        filled = view.removeprefix("sales_") in ("items", "baskets", "segments", "passes", "c1")
        assert bool(db.sql(f"select * from {view}")) == filled, view


def test_closed_and_maximal(mine):
    run = mine(2 * ["ab"] + 3 * ["bc"] + 2 * ["c"], min_count=2)
    assert itemsets_of(run, maximal=True) == spelt("ab:2 bc:3")
    assert itemsets_of(run, closed=True) == spelt("ab:2 bc:3 b:5 c:5")


def test_a_redundant_rule_on_a_tie(mine):
    run = mine(["abz", "ab", "az", "a", "b", "b"], min_count=1)
    assert arrows("ab>z a>z") <= set(rules_of(run))
    assert arrows("ab>z a>z") & set(rules_of(run, non_redundant=True)) == arrows("a>z")


def test_commas_in_items(db, mine, capfd):
    run = mine(2 * [["p,q", "r"]] + 3 * [["p", "q,r"]], min_count=2)
    assert len(itemsets_of(run)) == 6
    exported = json.loads(command(capfd, "itemsets", "--db", db.url, "--format", "json").out)
    assert [row["items"] for row in exported if row["size"] == 2] == [["p", "q,r"], ["p,q", "r"]]


@pytest.mark.parametrize("support", [0, -0.1, float("nan"), 5, "5", "150%", "lots"])
def test_support_out_of_range(support):
    with pytest.raises(miner.InputError, match="--min-support") as error:
        miner.mine([["a"]], min_support=support)
    assert ("5% or --min-count 5" in str(error.value)) == (support in (5, "5"))
