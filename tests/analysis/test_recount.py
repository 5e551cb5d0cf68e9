"""`validate` and `diff`, and the counting that they share."""

import csv
import io
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import miner
from miner.analysis.book import at_least
from miner.analysis.other_baskets import copied
from miner.analysis.stored import settings_of
from miner.store.views import Views
from tests import oracle
from tests.analysis import shops
from tests.results import command, sides


def key(row):
    return row["segment"], tuple(sorted(row["antecedent"])), tuple(sorted(row["consequent"]))


def changes(old, new, segment):
    """What `diff` should list for two sets of baskets."""
    before, after = shops.rules(old, 4, 0.6), shops.rules(new, 4, 0.6)
    for rule in before.keys() | after.keys():
        was, now = shops.measures(old, *rule), shops.measures(new, *rule)
        if rule not in before or rule not in after:
            change = "new" if rule in after else "gone"
        elif was.confidence != now.confidence:
            change = "stronger" if now.confidence > was.confidence else "weaker"
        else:
            continue
        yield change, (segment, *map(shops.shown, rule)), was.floats(), now.floats()


def listed(diff):
    return Counter(
        (row["change"], key(row), shops.measures_in(row, "old_"), shops.measures_in(row, "new_"))
        for row in diff
    )


@pytest.mark.slow
def test_with_every_option(db):
    old, new = shops.shop(1), shops.shop(2, "acdefgx")
    shops.store(db, "spring", old)
    shops.store(db, "summer", new)
    options = shops.everything(db) | {"min_count": 4, "min_confidence": 0.6}
    spring = miner.mine("spring", **options)
    old, new = ({s: shops.as_mined(b) for s, b in each.items()} for each in (old, new))

    objects = db.objects()
    expected = Counter()
    for segment, baskets in old.items():
        for rule in shops.rules(baskets, 4, 0.6):
            was, now = shops.measures(baskets, *rule), shops.measures(new[segment], *rule)
            holds = now.support >= Fraction(4, len(baskets)) and now.confidence >= Fraction(3, 5)
            expected[(segment, *map(shops.shown, rule)), was.floats(), now.floats(), holds] += 1
    found = spring.validate("summer")
    assert expected == Counter(
        (key(row), shops.measures_in(row, "mined_"), shops.measures_in(row), row["holds"])
        for row in found
    )
    assert 0 < found.summary["holds"] == sum(n for each, n in expected.items() if each[-1])
    assert [row["rule_id"] for row in found] == [row["rule_id"] for row in spring.rules()]
    with pytest.raises(miner.InputError, match="no row meets --where"):
        spring.validate("summer", where="basket < 0")
    assert db.objects() == objects

    miner.mine("summer", **options)
    expected = Counter(each for s in old for each in changes(old[s], new[s], s))
    assert listed(miner.diff(spring, "summer", db=db.url)) == expected
    assert {change for change, *_ in expected} == {"new", "gone", "stronger", "weaker"}
    segments = miner.diff("north", "", db=db.url, name="spring")
    assert listed(segments) == Counter(changes(old["north"], old[None], None))


def test_across_databases_and_types_of_item():
    old = [[9, 10]] * 4 + [[9, 3]] * 4
    new = [["9", "10"]] * 3 + [["9", "x"]] * 4
    diff = miner.diff(miner.mine(old, min_count=4), miner.mine(new, min_count=4), change="gone")
    now = {(*row["antecedent"], *row["consequent"]): row["new_support_count"] for row in diff}
    assert now == {("9", "10"): 3, ("10", "9"): 3, ("9", "3"): 0, ("3", "9"): 0}
    assert diff.summary == {"new": 2, "gone": 4, "stronger": 0, "weaker": 0, "unchanged": 0}


def test_a_change_is_compared_exactly():
    old, new = (miner.mine([["a", "b"]] * n + [["a"]] * (10 - n), min_count=1) for n in (6, 7))
    assert miner.diff(old, new, min_change=0.1).summary["stronger"] == 1
    assert miner.diff(old, new, min_change="0.1000000000000000000001").summary["stronger"] == 0
    assert not at_least(np.array([2**62 - 1]), np.array([2**62]), Fraction(2**62, 2**62 + 1))[0]


def test_runs_with_no_baskets_or_no_rules():
    full = miner.mine([["a", "b"]] * 2, min_count=2)
    bare = miner.mine([["a", "b"], ["a"]], min_count=2, keep="results")
    diff = miner.diff(full, bare)
    assert [(row["change"], row["new_support"]) for row in diff] == [("gone", None)] * 2
    assert "--keep results" in diff.notes()[0]
    nothing = miner.mine([["a"]], min_count=2)
    assert miner.diff(nothing, nothing).to_arrow().column_names == diff.to_arrow().column_names
    assert miner.diff(nothing, full).summary["new"] == 2
    assert bare.validate([["a"]]).count() == nothing.validate([["a"]]).count() == 0
    assert full.validate([["b"], ["c"]]).summary["untested"] == 1


def test_more_baskets_than_a_block_holds():
    chance = random.Random(0)
    kinds = oracle.random_baskets(chance)
    run = miner.mine(kinds, min_count=4)
    weights = [chance.randint(4000, 8000) for _ in kinds]
    many = [basket for basket, n in zip(kinds, weights, strict=True) for _ in range(n)]
    assert len(many) > 2 * 65536
    for row in run.validate(many):
        whole = frozenset.union(*sides(row))
        held = (n for basket, n in zip(kinds, weights, strict=True) if whole <= set(basket))
        assert row["support_count"] == sum(held)


def test_a_file_is_read_with_the_options_that_suit_it(db):
    Path("old.csv").write_text("key;thing\n1;7\n1;8\n2;7\n2;8\n3;7\n3;8\n3;9\n")
    options = {"basket": "key", "item": "thing", "delimiter": ";", "max_basket_size": 2}
    run = miner.mine("old.csv", db=db.url, **options)
    assert run.validate("old.csv").summary["baskets"] == 2
    db.baskets([[7, 8], [7], [7]])
    found = run.validate("sales", basket="basket", item="item")
    assert [row["verdict"] for row in found] == ["low_support", "low_confidence"]


def test_what_a_killed_command_left_is_cleared(db):
    run = miner.mine(**db.baskets([["a", "b"]] * 2))
    objects = db.objects()
    db.table(f"{run.record.prefix}other_lines", "basket integer", [])
    assert run.validate("sales").summary["holds"] == 2
    assert db.objects() == objects


@pytest.mark.engines("postgresql")
def test_the_copy_is_private_whatever_the_defaults(db):
    db.sql("alter default privileges grant select on tables to public")
    run = miner.mine(**db.baskets([["a", "b"]] * 2))
    readable = "select has_table_privilege('public', oid, 'select') from pg_class"
    with run.database.connect(write=True) as engine:
        views = Views(engine, run.record)
        with copied(views, "sales", settings_of(views)):
            assert set(db.sql(f"{readable} where relname like 'miner%other%'")) == {(False,)}


def test_ranges_that_were_fitted_are_refused():
    Path("ages.csv").write_text("age,kind\n1,a\n2,a\n8,b\n9,b\n")
    run = miner.mine("ages.csv", layout="attributes", bin="age=2")
    with pytest.raises(miner.InputError, match="--bin age=10,20,50"):
        run.validate("ages.csv")
    run = miner.mine("ages.csv", layout="attributes", bin="age=5,")
    assert run.validate("ages.csv").summary["holds"] == 4


def test_the_commands(capsys):
    miner.demo("miner.duckdb")
    columns = {"db": "miner.duckdb", "basket": "order_id", "item": "product"}
    early = miner.mine("order_lines", name="early", where="day < '2026-04-01'", **columns)
    rules = early.record.contents.rules
    same = command(capsys, "validate", "order_lines")
    assert f"{rules} of {rules} rules still hold" in same.out
    assert "The run's own --where was applied" in same.err
    later = command(capsys, "validate", "order_lines", "--where", "true", "--format", "csv")
    assert len(list(csv.DictReader(io.StringIO(later.out)))) == rules
    assert "in 2,000 baskets" in later.err
    assert " gone, " in command(capsys, "diff", "early", "demo").out
    assert command(capsys, "diff", "early", "demo", "--segment", "x").status == 2
    assert "Did you mean 'early'?" in command(capsys, "diff", "erly", "demo").err

    Path("later.csv").write_text("order_id,product\n1,pasta\n")
    assert "destroy" in command(capsys, "validate", "later.csv", "--output", "later.csv").err

    miner.drop("miner.duckdb", "early")
    with pytest.raises(miner.InputError, match="replaced or dropped"):
        early.validate("order_lines")


@pytest.mark.parametrize(
    ("kind", "one", "other"), [("date", "2026-01-01", "2026-02-01"), ("decimal(5, 2)", 1.25, 10)]
)
def test_items_and_keys_of_other_types(db, kind, one, other):
    db.table("sales", f"basket {kind}, item {kind}", [(one, one), (one, other), (other, one)])
    run = miner.mine("sales", db=db.url, basket="basket", item="item", min_count=1)
    (offer,) = run.recommend(one)
    assert run.explain(one, then=offer["label"]).in_result
    assert run.validate("sales").summary["holds"] == miner.diff(run, run).summary["unchanged"] == 2
    assert [row["item"] for row in run.recommend(baskets="sales", into="out")] == [offer["item"]]
