import json
import random
import sqlite3
from fractions import Fraction
from itertools import combinations

import pytest
import sqlalchemy as sa

import miner
from tests import oracle
from tests.analysis import shops
from tests.databases import Db
from tests.results import command, rules_of


def fate(baskets, items, min_count, max_len=None):
    """The reason for an itemset, by playing the passes through."""
    items = tuple(sorted(items))
    if not all(shops.count(baskets, [item]) for item in items):
        return "unknown_item"
    if max_len and len(items) > max_len:
        return "beyond_max_len"
    counted = len(items) == 1
    for pruned, candidates, _ in oracle.passes(baskets, min_count):
        if items in pruned:
            return "pruned"
        counted |= items in candidates
    if not counted:
        return "never_joined"
    return "frequent" if shops.count(baskets, items) >= min_count else "infrequent"


@pytest.fixture
def quick():
    """Where a question costs least."""
    sqlite3.connect("quick.sqlite").close()
    db = Db("sqlite", "sqlite:///quick.sqlite")
    engine = sa.create_engine(db.url)
    yield lambda baskets, **options: miner.mine(**db.baskets(baskets) | {"db": engine}, **options)
    engine.dispose()


@pytest.mark.parametrize(("seed", "max_len"), [(1, None), (2, 3), (5, None)])
def test_every_itemset(quick, seed, max_len):
    baskets = oracle.random_baskets(random.Random(seed), "abcdef")
    run = quick(baskets, min_count=5, max_len=max_len)
    reasons = set()
    for items in oracle.subsets("abcdef", range(1, 7)):
        answer, count = run.explain(items), shops.count(baskets, items)
        assert answer.reason == fate(baskets, items, 5, max_len)
        assert (answer.in_result, answer.support_count) == (answer.reason == "frequent", count)
        assert answer.examples == [n for n, b in enumerate(baskets, 1) if items <= set(b)][:5]
        assert (answer.admit is None) == (count == 0)
        if 0 < count < 5:
            assert answer.admit["min_count"] == count
        if answer.reason in ("pruned", "never_joined"):
            assert set(answer.subset) < items
            assert answer.subset_count == shops.count(baskets, answer.subset) < 5
        if answer.reason == "never_joined" and len(answer.subset) > 1:
            smaller = combinations(answer.subset, len(answer.subset) - 1)
            assert all(shops.count(baskets, part) >= 5 for part in smaller)
        reasons.add(answer.reason)
    assert reasons >= {"frequent", "infrequent", "never_joined"}


@pytest.mark.parametrize(
    "options",
    [
        {"min_confidence": "2/3", "min_lift": 1.1},
        {"min_confidence": 0.3, "antecedent": ["a", "b", "c"], "max_consequent": 2},
    ],
)
def test_every_rule(quick, options):
    baskets = oracle.random_baskets(random.Random(3), "abcde")
    run = quick(baskets, min_count=4, **options)
    stored = rules_of(run)
    assert stored
    for whole in oracle.subsets("abcde", range(2, 6)):
        for right in oracle.subsets(whole, range(1, len(whole))):
            left = whole - right
            truth, reason = shops.measures(baskets, left, right), fate(baskets, whole, 4)
            if reason == "frequent":
                faults = {
                    "low_confidence": truth.confidence < Fraction(str(options["min_confidence"])),
                    "low_lift": truth.lift < Fraction(str(options.get("min_lift", 0))),
                    "constraint": not left <= set(options.get("antecedent", left))
                    or len(right) > options.get("max_consequent", 9),
                    "rule": True,
                }
                reason = next(name for name, found in faults.items() if found)
            answer = run.explain(left, then=right)
            assert (answer.reason, answer.in_result) == (reason, (left, right) in stored)
            assert shops.measures_in(answer.to_dict()) == truth.floats()


def test_with_every_option(db):
    segments = shops.shop(4)
    shops.store(db, "sales", segments)
    run = miner.mine("sales", min_count=4, consequent_like="_", **shops.everything(db))
    chance = random.Random(0)
    for segment, raw in segments.items():
        baskets = shops.as_mined(raw)
        rules = shops.rules(baskets, 4, 0.5)
        for _ in range(4):
            right, *left = chance.sample(["ab", *"cdef"], chance.randint(2, 4))
            answer = run.explain(left, then=right, segment=segment or "")
            truth = shops.measures(baskets, left, [right])
            assert shops.measures_in(answer.to_dict()) == truth.floats()
            stored = (frozenset(left), frozenset([right])) in rules and right != "ab"
            assert answer.in_result == stored
            assert max(db.sql(answer.sql), key=lambda row: len(row[0]))[1] == truth.x

    def explain(*items):
        return run.explain(items, segment="north")

    assert explain("apple", shops.LABELS["c"]) == explain("a", "c")
    assert explain("a", "top").reason == "ancestor"
    excluded = explain("x")
    assert excluded.reason == "excluded"
    assert excluded.support_count == shops.count(segments["north"], "x")
    assert "Did you mean 'apple'?" in explain("aple").message
    with pytest.raises(miner.InputError, match="Name one of: d, e"):
        explain("twin")
    with pytest.raises(miner.InputError, match="Choose one with --segment: '', 'north'"):
        run.explain("a")


def test_the_advice_admits_the_rule():
    baskets = [[1, 2, 3]] * 2 + [[1, 2]] * 7 + [[3]] * 12
    options = {"min_support": 0.3, "max_len": 2, "consequent": 1, "alpha": 0.01, "min_lift": 2}
    answer = miner.mine(baskets, **options).explain([1, 2], then=3)
    assert answer.reason == "beyond_max_len"
    assert "--max-len 3 --min-count 2 --min-support 0.09523" in str(answer)
    assert miner.mine(baskets, **options | answer.admit).explain([1, 2], then=3).in_result


def test_chance():
    baskets = [["a", "b"]] * 30 + [["c"]] * 30 + [["a", "b", "c", "d"], ["c", "d"]] * 2
    run = miner.mine(baskets, min_count=2, alpha=0.05)
    assert run.explain("a", then="b").in_result
    answer = run.explain("d", then="c")
    assert (answer.reason, answer.admit) == ("not_significant", {"alpha": None})


def test_without_baskets_or_rules():
    run = miner.mine([["a", "b"], ["a", "b"], ["c"]], min_count=2, keep="results", no_rules=True)
    assert run.explain(["a", "b"]).in_result
    assert run.explain("a", then="b").reason == "no_rules"
    with pytest.raises(miner.InputError, match="--keep results, so its baskets are gone"):
        run.explain(["a", "c"])
    for items, options in [([], {}), ("a", {"then": "a"}), ("a", {"segment": "x"})]:
        with pytest.raises(miner.InputError):
            run.explain(items, **options)


def test_the_command(capsys):
    miner.mine([["a", "\x1b[31m"], ["a", "b"], ["a", "b"]], db="miner.duckdb", min_count=2)
    found = json.loads(command(capsys, "explain", "a", "--then", "b", "--format", "json").out)
    assert (found["in_result"], found["reason"], found["support_count"]) == (True, "rule", 2)
    done = command(capsys, "explain", "a", "\x1b[31m")
    assert done.status == 0
    assert "{\\x1b[31m, a} is not in the result" in done.out
    assert command(capsys, "explain", "a", "--output", "miner.duckdb").status == 2
