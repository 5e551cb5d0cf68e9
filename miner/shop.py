"""A small made-up shop, to try the miner on."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from miner.api import mine
from miner.engines import Database, Table
from miner.errors import InputError
from miner.events import Listener, log
from miner.run import Run

TABLE = "order_lines"
COLUMNS = ("order_id", "day", "store", "product", "quantity", "price")
ORDERS = 2000

_PRICES = {
    **{"apples": 2.4, "avocado": 1.3, "bananas": 1.1, "basil": 1.5, "beer": 6.0, "bread": 2.2},
    **{"butter": 2.8, "cereal": 3.4, "cheese": 4.2, "chips": 1.9, "chocolate": 1.8, "coffee": 5.5},
    **{"diapers": 9.5, "eggs": 2.9, "jam": 2.6, "limes": 0.9, "milk": 1.2, "parmesan": 4.8},
    **{"pasta": 1.4, "pesto": 2.7, "salsa": 2.3, "tomatoes": 2.1, "wine": 8.0, "wipes": 2.5},
}
# Why people come, as each product's chance of being bought then.
_ERRANDS = (
    {"pasta": 0.9, "pesto": 0.65, "parmesan": 0.5, "basil": 0.25, "wine": 0.2},
    {"bread": 0.85, "butter": 0.55, "jam": 0.4, "coffee": 0.35, "eggs": 0.3},
    {"milk": 0.9, "cereal": 0.6, "bananas": 0.45},
    {"chips": 0.85, "salsa": 0.65, "avocado": 0.4, "limes": 0.35, "beer": 0.4},
    {"diapers": 0.9, "wipes": 0.6, "beer": 0.45},
    {"wine": 0.8, "cheese": 0.7, "bread": 0.35},
)
_STORES = {
    "harbour": (3, 2, 1, 3, 1, 3),
    "station": (2, 4, 3, 1, 1, 1),
    "suburb": (2, 2, 3, 1, 3, 1),
}


def order_lines() -> Iterator[tuple[Any, ...]]:
    chance = random.Random(1994)
    for order in range(1, ORDERS + 1):
        day = date(2026, 1, 1) + timedelta((order - 1) * 181 // ORDERS)
        store = chance.choice(list(_STORES))
        bought = {product for product in _PRICES if chance.random() < 0.03}
        for errand in chance.choices(_ERRANDS, _STORES[store], k=chance.choice([1, 1, 1, 2])):
            bought |= {product for product, often in errand.items() if chance.random() < often}
        for product in sorted(bought) or ["milk"]:
            yield order, day, store, product, chance.choice([1, 1, 1, 2, 3]), _PRICES[product]


def demo(db: Any = None, *, schema: str | None = None, progress: Listener = log) -> Run:
    """Makes the table `order_lines`, unless an earlier demo did, and mines it as the run `demo`."""
    import pyarrow as pa

    database, lines = Database(db, schema), list(order_lines())
    with database.connect(write=True, create=True) as engine:
        engine.prepare_to_write()
        table = engine.qualified(TABLE)
        if TABLE not in engine.objects(TABLE):
            data = pa.table(list(map(list, zip(*lines, strict=True))), names=COLUMNS)
            engine.load(Table(TABLE, shared=True), data.to_reader())
        columns = tuple(column.name for column in engine.columns(f"select * from {table}"))
        if columns != COLUMNS or engine.value(f"select count(*) from {table}") != len(lines):
            raise InputError(f"There is a table {TABLE} that is not the demo's. Use another --db.")
    options = {"basket": "order_id", "item": "product", "min_support": "2%"}
    source = TABLE if schema is None else table
    return mine(source, db=database.given, schema=schema, name="demo", progress=progress, **options)
