"""Every filter of the listings, against the same filter on the naive miner's result."""

import logging
import random
from collections import Counter
from fractions import Fraction

import pytest

import miner
from miner.listings.filters import LOWEST_FIRST, MEASURES
from tests.refining import naive, shops

OPTIONS = {"by": "store", "min_count": 3, "min_confidence": 0.4, "value": "amount"}
FILTERS = {
    "containing": ["a", ["b", "d"], "A"],
    "antecedent": ["c", ["a", "e"]],
    "consequent": ["b", ["d", "f"]],
    "segment": ["north", ["North", ""]],
    "size": [2, 3],
    "min_confidence": ["2/3", 1],
    "min_lift": [1, 1.5],
    "non_redundant": [True],
    "one_per_itemset": [True],
    "limit_per_segment": [1, 4],
    "limit": [1, 7],
    "sort": [measure for measure in MEASURES if measure != "p_value"],
}


def several(value):
    return set(value if isinstance(value, list) else [value])


def firsts(keys, group, most):
    seen = Counter()
    return [key for key in keys if seen.update([group(key)]) or seen[group(key)] <= most]


def picked(rules, listed, sort="confidence", **wanted):
    """`listed` gives the order the rounding of the measures, which `check` has compared."""

    def passes(segment, left, right):
        rule = rules[segment, left, right]
        holders = {"containing": left | right, "antecedent": left, "consequent": right}
        return (
            all(several(wanted.get(name, [])) <= items for name, items in holders.items())
            and (segment or "") in several(wanted.get("segment", segment or ""))
            and wanted.get("size") in (None, len(left | right))
            and rule["confidence"] >= Fraction(wanted.get("min_confidence", 0))
            and rule["lift"] >= Fraction(wanted.get("min_lift", 0))
        )

    def place(key):
        row = listed[key]
        score = (row[sort] or 0) * (1 if sort in LOWEST_FIRST else -1)
        ties = -row["confidence"], -row["lift"], -row["support_count"], row["rule_id"]
        return row[sort] is None, score, *ties

    kept = naive.non_redundant(rules) if wanted.get("non_redundant") else rules
    keys = sorted((key for key in kept if passes(*key)), key=place)
    if wanted.get("one_per_itemset"):
        keys = firsts(keys, lambda key: (key[0], key[1] | key[2]), 1)
    keys = firsts(keys, lambda key: key[0], wanted.get("limit_per_segment", len(keys)))
    return keys[: wanted.get("limit")]


def questions(seed, how_many):
    chance = random.Random(seed)
    for n in range(how_many):
        names = {list(FILTERS)[n % len(FILTERS)], *chance.sample(list(FILTERS), n // len(FILTERS))}
        yield {name: chance.choice(FILTERS[name]) for name in sorted(names)}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [5, 6])
def test_filters(db, seed):
    rows = shops.lines(seed, most=16)
    run, expected = shops.stored(db, rows)(**OPTIONS), naive.mine(rows, **OPTIONS)
    shops.check(run, expected)
    listed = {shops.key(row): row for row in run.rules()}
    comparing = {"one_per_itemset": True, "limit_per_segment": 3, "sort": "zhang"}
    fixed = [comparing, comparing | {"non_redundant": True}, {"limit_per_segment": 2, "limit": 5}]
    fixed.append({"containing": "a", "consequent": "b", "min_lift": 1, "one_per_itemset": True})
    for wanted in [*fixed, *questions(seed, 12 if seed == 5 else 60)]:
        listing, keys = run.rules(**wanted), picked(expected.rules, listed, **wanted)
        page, total = listing.page(4)
        assert (page.to_pylist(), total) == ([listed[key] for key in keys[:4]], len(keys)), wanted
        assert [row[0] for row in db.sql(listing.sql)] == [listed[k]["rule_id"] for k in keys]

    for closed in (True, False):
        listing = run.itemsets(closed=closed, maximal=not closed)
        assert shops.itemsets(listing) == naive.condensed(expected.itemsets, closed=closed)
        texts = [(row["itemset_id"], row["segment"], ", ".join(row["items"])) for row in listing]
        assert [row[:3] for row in db.sql(listing.sql)] == texts

    every = list(run.itemsets(sort="size"))
    assert every == sorted(every, key=lambda r: (-r["size"], -r["support_count"], r["itemset_id"]))
    pairs = [row for row in every if row["size"] == 2 and "a" in row["items"]]
    listing = run.itemsets(containing="a", size=2, limit_per_segment=2, sort="support_count")
    assert list(listing) == firsts(pairs, lambda row: row["segment"], 2)
    assert listing.page(1)[1] == listing.count() == len(list(listing))

    partners = naive.related(expected, 1)
    listing = run.related("b", top=1, segment=["", "north"])
    shops.check_related(listing, [row for row in partners if row[1] == "b" and row[0] != "North"])
    assert db.sql(listing.sql) == [tuple(row.values()) for row in listing]
    assert run.related(top=1).page(2)[1] == len(partners)

    members = {
        (row["rule_id"], side, item)
        for row in listed.values()
        for side in ("antecedent", "consequent")
        for item in row[side]
    }
    assert sorted(db.sql("select rule_id, side, item from sales_rule_items")) == sorted(members)


@pytest.mark.slow
def test_ties_fall_the_same_way_with_every_counter(db):
    sales = db.baskets(2 * ["abcd"] + ["e"])
    runs = [miner.mine(**sales, method=way, name=way) for way in ("setm", "vertical")]
    assert list(runs[0].rules(limit=30)) == list(runs[1].rules(limit=30))


def test_frames(db):
    run = miner.mine(**db.baskets([[1, 20], [1, 20], [20], [3]]), min_count=2)
    for listing in (run.rules, run.itemsets, run.related):
        full, empty = listing(), listing(segment="nowhere")
        assert full.to_polars().to_dicts() == full.to_arrow().to_pylist() == list(full)
        assert list(full.to_pandas()) == list(empty.to_pandas()) == empty.to_polars().columns
        assert (len(empty.to_pandas()), empty.count(), empty.page(5)[1]) == (0, 0, 0)
        assert "null" not in {str(kind) for kind in empty.to_arrow().schema.types}
    assert run.rules().to_polars()["antecedent"].to_list() == [[1], [20]]

    rules = run.rules().to_mlxtend()
    assert list(rules.iloc[0][:7]) == [frozenset([1]), frozenset([20]), 0.5, 0.75, 0.5, 1, 4 / 3]
    assert list(run.rules(size=9).to_mlxtend()) == list(rules)
    assert list(run.itemsets(size=2).to_mlxtend().iloc[0]) == [0.5, frozenset([1, 20])]
    assert run.itemsets(size=9).to_mlxtend().empty
    for other in (run.related(), miner.query("select * from sales_rules", db.url)):
        with pytest.raises(miner.InputError, match="Only itemsets and rules"):
            other.to_mlxtend()


def test_notes(caplog):
    run = miner.mine(2 * [["pasta", "pesto"]] + [["capers"]], min_count=2)
    assert run.rules(containing="pasta", min_confidence=0.5).notes() == []
    assert run.rules(antecedent="Pasta", consequent="capers", min_confidence=0.1).notes() == [
        "The run was mined with --min-confidence 0.5, and has no weaker rules.",
        "The run has no item 'Pasta'. Did you mean 'pasta'?",
        "'capers' is in too few baskets to be frequent. Lower --min-support to see it.",
    ]
    assert "It has no --by" in run.itemsets(segment="north").notes()[0]
    with caplog.at_level(logging.INFO, "miner"):
        assert not list(run.related("pestos"))
    assert caplog.messages == ["The run has no item 'pestos'. Did you mean 'pesto'?"]
    for wrong in ({"sort": "p_value"}, {"sort": "luck"}, {"limit": 0}, {"contains": "pasta"}):
        with pytest.raises(miner.InputError):
            run.rules(**wrong)
