"""A peer's whole job: the order lines out of the database, and a table of rules back in."""

import gc
import io
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from math import ceil
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.peers import Coded, Rules

type Miner = Callable[[Coded], Rules]

_COPIED_LINE = np.dtype([("head", "V6"), ("basket", ">i4"), ("length", "V4"), ("item", ">i4")])
_FOUND = pa.schema(
    [("consequent", pa.int32()), ("antecedent", pa.list_(pa.int32()))]
    + [(f"{part}_count", pa.int64()) for part in ("support", "antecedent", "consequent")]
)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Python's collector would walk millions of lists again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _rules(
    db: duckdb.DuckDBPyConnection, mine: Miner, support: Fraction, confidence: Fraction
) -> duckdb.DuckDBPyRelation:
    ((baskets,),) = db.sql("select count(distinct basket) from lines").fetchall()
    min_count = ceil(support * baskets)
    # A repeated line can only let too many items through, and the peer counts them again.
    db.execute(f"""
        create temp table codes as
        select item, cast(row_number() over () - 1 as integer) as code
        from (select item from lines group by item having count(*) >= {min_count})""")
    items = db.sql("select item from codes order by code").to_arrow_table()[0].combine_chunks()
    lists = db.sql("select list(code) from lines join codes using (item) group by basket")
    with _without_collection():
        # The peers compare floats, so they get a little slack, and the exact test comes after.
        coded = Coded(lists.to_arrow_table()[0], len(items), min_count, float(confidence) - 1e-9)
        found = pa.record_batch(list(mine(coded)), schema=_FOUND)
    head, body, *counts = found.columns
    decoded = [items.take(head), pa.ListArray.from_arrays(body.offsets, items.take(body.values))]
    db.register("found", pa.table([*decoded, *counts], _FOUND.names))
    return db.sql(f"""
        select *, 1 as consequent_size, support_count / {baskets} as support,
            support_count / antecedent_count as confidence,
            confidence * {baskets} / consequent_count as lift
        from found
        where support_count * {confidence.denominator}
            >= antecedent_count * {confidence.numerator}""")


def on_duckdb(db: Any, mine: Miner, support: Fraction, confidence: Fraction) -> None:
    _rules(db, mine, support, confidence).create("bench_rules")


def on_postgresql(db: Any, mine: Miner, support: Fraction, confidence: Fraction) -> None:
    """COPY both ways through psycopg2, whose loop over the rows is in C. The items are integers."""
    with closing(db.connection.cursor()) as cursor, duckdb.connect() as local:
        copied = io.BytesIO()
        cursor.copy_expert("copy lines to stdout (format binary)", copied)
        lines = np.frombuffer(copied.getbuffer()[19:-2], _COPIED_LINE)  # less header and trailer
        local.register("lines", pa.table({n: lines[n].astype("i4") for n in ("basket", "item")}))
        rules = _rules(local, mine, support, confidence).select(
            "* replace (translate(cast(antecedent as text), '[]', '{}') as antecedent)"
        )
        text = io.BytesIO()
        pyarrow.csv.write_csv(rules.to_arrow_table(), text)
        text.seek(0)
        cursor.execute("""
            create table bench_rules (
                consequent integer, antecedent integer[], support_count bigint,
                antecedent_count bigint, consequent_count bigint, consequent_size integer,
                support float8, confidence float8, lift float8
            )""")
        cursor.copy_expert("copy bench_rules from stdin (format csv, header)", text)
        db.connection.commit()
