"""Random shops with segments, labels and a taxonomy, and what the oracle makes of them."""

import random
from dataclasses import dataclass
from fractions import Fraction

from tests import oracle

PARENTS = {"a": "ab", "b": "ab", "ab": "top", "x": "top"}
LABELS = {"a": "apple", "c": "it's \\ 100% <b>ç</b>", "d": "twin", "e": "twin"}
SEGMENTS = ("north", None)


def shop(seed, items="abcdefx"):
    """{segment: baskets}"""
    chance = random.Random(seed)
    return {segment: oracle.random_baskets(chance, items) for segment in SEGMENTS}


def store(db, name, segments):
    """Both segments use the same keys."""
    rows = [
        (segment, key, item)
        for segment, baskets in segments.items()
        for key, basket in enumerate(baskets, 1)
        for item in basket or [None]
    ]
    db.table(name, "store varchar(9), basket integer, item varchar(9)", rows)


def everything(db):
    """The options of `mine` that change what a basket holds, or how it is shown."""
    db.table("tree", "child varchar(9), parent varchar(9)", PARENTS.items())
    db.table("names", "item varchar(9), label varchar(40)", LABELS.items())
    columns = {"db": db.url, "basket": "basket", "item": "item", "by": "store"}
    return columns | {"taxonomy": "tree", "labels": "names", "exclude": "x"}


def above(item):
    return {PARENTS[item], *above(PARENTS[item])} if item in PARENTS else set()


def as_mined(baskets):
    """With `everything`."""
    kept = [basket - {"x"} for basket in oracle.clean(baskets)]
    return [basket.union(*map(above, basket)) for basket in kept]


def rules(baskets, min_count, min_confidence):
    frequent = oracle.itemsets(baskets, min_count)
    frequent = {s: n for s, n in frequent.items() if not any(above(item) & s for item in s)}
    return oracle.rules(frequent, min_confidence)


def shown(items):
    return tuple(sorted(LABELS.get(item, item) for item in items))


def count(baskets, items):
    return sum(set(items) <= set(basket) for basket in baskets)


@dataclass
class Measures:
    x: int
    support: Fraction | None
    confidence: Fraction | None
    lift: Fraction | None

    def floats(self):
        shares = (self.support, self.confidence, self.lift)
        return self.x, *(None if share is None else float(share) for share in shares)


def measures(baskets, left, right):
    x, a, c, n = (count(baskets, items) for items in ({*left, *right}, left, right, ()))
    ratios = ((x, n), (x, a), (x * n, a * c))
    return Measures(x, *(Fraction(*ratio) if ratio[1] else None for ratio in ratios))


def measures_in(row, prefix=""):
    return tuple(row[prefix + name] for name in ("support_count", "support", "confidence", "lift"))
