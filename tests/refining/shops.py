"""Random order lines, and a run's results in the terms of `naive`."""

import random
from functools import partial

import miner
from tests import oracle
from tests.refining import naive
from tests.results import sides

# Two that differ in case only, and the empty text beside NULL, are all segments of their own.
SEGMENTS = ("north", "North", "", None)
# Three levels, two parents for b, two ways from b to the top, and a branch that nobody buys.
EDGES = [("a", "X"), ("b", "X"), ("b", "Y"), ("c", "Y"), ("X", "Z"), ("Y", "Z"), ("q", "W")]


def lines(seed, segments=SEGMENTS, items="abcdef", most=24):
    """Every segment numbers its baskets from 0. There are repeats, refunds and NULLs throughout."""
    chance, rows = random.Random(seed), []
    for segment in segments:
        for key, basket in enumerate(oracle.random_baskets(chance, items, most)):
            rows += [(segment, key, item) for item in basket or [None]]
        rows.append((segment, None, items[0]))
    chance.shuffle(rows)
    return [(*row, chance.choice([None, -2.5, 0.25, 1, 3, 10.5])) for row in rows]


def stored(db, rows, item="varchar(60)"):
    """Stores the lines and the taxonomy, and returns what mines them."""
    columns = f"store varchar(20), basket integer, item {item}, amount double precision"
    db.table("sales", columns, rows)
    db.table("tree", "child varchar(20), parent varchar(20)", EDGES)
    return partial(miner.mine, "sales", db=db.url, basket="basket", item="item")


def key(rule):
    return rule["segment"], *sides(rule)


def itemsets(listing):
    rows = list(listing)
    found = {(row["segment"], frozenset(row["items"])): row["support_count"] for row in rows}
    assert len(found) == len(rows)
    return found


def check_rules(listing, expected):
    rows = list(listing)
    assert len(rows) == len({row["rule_id"] for row in rows}) == len(expected)
    assert set(map(key, rows)) == set(expected)
    for row in rows:
        for column, value in expected[key(row)].items():
            assert naive.same(row[column], value), (key(row), column, row[column], value)


def check_related(listing, expected):
    columns = ("segment", "item", "related_item", "rank", "support_count")
    assert [tuple(row[name] for name in columns) for row in listing] == expected


def check(run, expected):
    assert run.baskets == sum(expected.baskets.values())
    assert itemsets(run.itemsets()) == expected.itemsets
    check_rules(run.rules(), expected.rules)
