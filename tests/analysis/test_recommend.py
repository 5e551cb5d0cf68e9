import json
import random
from collections import defaultdict
from fractions import Fraction

import pytest

import miner
from tests import oracle
from tests.analysis import shops
from tests.results import command, rules_of


def naive(rules, basket):
    """{item: the confidence of its best rule}"""
    best = defaultdict(float)
    for (left, right), (both, before, _) in rules.items():
        for item in right - basket if left <= basket else ():
            best[item] = max(best[item], float(Fraction(both, before)))
    return best


def check(rows, rules, basket):
    confidences = [row["confidence"] for row in rows]
    assert {row["item"]: row["confidence"] for row in rows} == naive(rules, basket)
    assert confidences == sorted(naive(rules, basket).values(), reverse=True)
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))


def test_one_basket_and_a_table_of_them(db):
    mined, carts = shops.shop(1), shops.shop(2)
    shops.store(db, "sales", mined)
    shops.store(db, "carts", carts)
    run = miner.mine("sales", min_count=3, min_confidence=0.4, **shops.everything(db))
    stored = defaultdict(list)
    for row in run.recommend(baskets="carts", into="offers"):
        del row["antecedent_id"], row["consequent_id"]
        stored[row["segment"], row["basket"]].append(row)
    assert stored

    for segment, baskets in carts.items():
        rules = shops.rules(shops.as_mined(mined[segment]), 3, 0.4)
        pairs = zip(oracle.clean(baskets), shops.as_mined(baskets), strict=True)
        for key, (basket, extended) in enumerate(pairs, 1):
            rows = list(run.recommend(basket, segment=segment or ""))
            check(rows, rules, extended)
            assert [row | {"basket": key} for row in rows] == stored[segment, key]

    objects = db.objects()
    db.sql("create view mine as select basket, item from offers")
    run.recommend(baskets="carts", into="Offers", segment="north", top=1, where="store = 'north'")
    firsts = {(key, rows[0]["item"]) for (s, key), rows in stored.items() if s and rows}
    assert set(db.sql("select * from mine")) == firsts
    with pytest.raises(miner.InputError, match="nowhere"):
        run.recommend(baskets="nowhere", into="offers")
    assert set(db.sql("select * from mine")) == firsts
    assert len(db.objects()) == len(objects) + 1

    for taken in ("carts", "CARTS", "mine", "sales_rules", "sales_l9", "miner_runs", "a.b"):
        with pytest.raises(miner.InputError, match="--into"):
            run.recommend(baskets="carts", into=taken)
    db.sql("drop view mine")
    miner.drop(db.url, "offers")
    assert not [name for name in db.objects() if name.startswith(("offers", "miner_output"))]
    db.sql("create table offers (x integer)")
    with pytest.raises(miner.InputError, match="the miner did not make it"):
        run.recommend(baskets="carts", into="offers")


def test_items_that_only_a_longer_consequent_offers():
    baskets = oracle.random_baskets(random.Random(7), range(6))
    run = miner.mine(baskets, min_count=2, min_confidence=0.2, min_lift=1.3)
    rules, longer = rules_of(run), 0
    carts = list(oracle.subsets(range(6), range(4)))
    for basket in carts:
        rows = list(run.recommend(basket))
        check(rows, rules, basket)
        longer += sum(len(row["consequent"]) > 1 for row in rows)
    assert longer
    stored = list(run.recommend(baskets=carts, into="offers"))
    assert [r["item"] for r in stored] == [r["item"] for c in carts for r in run.recommend(c)]


def test_a_run_with_no_rules():
    run = miner.mine([["a"]], min_count=2)
    assert run.recommend("a").count() == run.recommend(baskets=[["a"]], into="none").count() == 0


@pytest.mark.engines("postgresql")
def test_scores_are_private_whatever_the_defaults(db):
    db.sql("alter default privileges grant select on tables to public")
    miner.mine(**db.baskets([["a", "b"], ["a", "b"], ["a"]])).recommend(baskets="sales", into="out")
    readable = "has_table_privilege('public', oid, 'select')"
    named = "relname = 'out' or relname like 'miner_output%'"
    assert db.sql(f"select {readable} from pg_class where {named}") == [(False,)] * 2


def test_the_command(capsys):
    miner.demo("miner.duckdb")
    done = command(capsys, "recommend", "pasta", "psto", "--format", "json", "--top", 1)
    assert [row["item"] for row in json.loads(done.out)] == ["pesto"]
    assert "Did you mean 'pesto'?" in done.err
    assert command(capsys, "recommend", "--baskets", "order_lines", "--into", "offers").status == 0
    for wrong in ([], ["--into", "x"], ["--baskets", "order_lines"], ["pasta", "--where", "true"]):
        assert command(capsys, "recommend", *wrong).status == 2
