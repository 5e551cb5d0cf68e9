"""Baskets written in each layout and format give the itemsets of the naive oracle."""

import csv
import gzip
import json
from pathlib import Path
from random import Random

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import miner
from tests import oracle
from tests.results import COUNTERS, itemsets_of, spelt

ITEMS = ["042", "42", "NA", "a", "p,q", 'say "hi"', "it's", "é;ü", "50% \\ 😀", "b c"]


def lines(baskets, chance):
    rows = [[f"0{n}", item] for n, basket in enumerate(baskets) for item in basket or [None]]
    chance.shuffle(rows)
    return ["order", "item"], rows, {"basket": "order", "item": "item"}


def joined(baskets, chance):
    rows = [[str(n), "|".join(basket)] for n, basket in enumerate(baskets)]
    return ["n", "items"], rows, {"layout": "baskets", "item": "items", "separator": "|"}


def onehot(baskets, chance):
    yes, no = chance.choice([("1", "0"), ("TRUE", "FALSE"), ("yes", "no"), ("3", "-1")])
    items = list(map(RENAMED["onehot"], ITEMS))
    rows = [[yes if item in b else no for item in ITEMS] for b in baskets]
    return items, rows, {"layout": "onehot"}


def attributes(baskets, chance):
    rows = [[str(n), *(i if i in b else None for i in ITEMS)] for n, b in enumerate(baskets)]
    return ["n", *(f"c{n}" for n in range(10))], rows, {"layout": "attributes", "basket": "n"}


LAYOUTS = {layout.__name__: layout for layout in (lines, joined, onehot, attributes)}
RENAMED = {
    "onehot": lambda item: item.replace("😀", "☺"),  # MySQL has no emoji in names
    "attributes": lambda item: f"c{ITEMS.index(item)}={item}",
}


def delimited(name, opener=open, encoding="utf-8", **dialect):
    def write(names, rows):
        with opener(name, "wt", encoding=encoding, newline="") as file:
            csv.writer(file, **dialect).writerows([names, *rows] if names else rows)
        return name

    return write


def arrow(names, rows):
    columns = zip(*rows, strict=True)
    return pa.table([pa.array(column, pa.string()) for column in columns], names)


def parquet(names, rows):
    pq.write_table(arrow(names, rows), "a.parquet")
    return "a.parquet"


def json_lines(names, rows):
    records = [dict(zip(names, row, strict=True)) for row in rows] if names else rows
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    return "a.jsonl"


def excel(names, rows):
    book = openpyxl.Workbook()
    for row in [names, *rows] if names else rows:
        book.active.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


FORMATS = {
    "csv": delimited("a.csv"),
    "csv from Excel": delimited("a.csv", encoding="utf-16", delimiter=";", quoting=csv.QUOTE_ALL),
    "tsv.gz": delimited("a.tsv.gz", gzip.open, delimiter="\t"),
    "jsonl": json_lines,
    "excel": excel,
    "parquet": parquet,
    "arrow": arrow,
    "pandas": lambda names, rows: pd.DataFrame(rows, columns=names),
    "polars": lambda names, rows: pl.from_arrow(arrow(names, rows)),
}


def some_baskets(chance, least=0):
    return [chance.sample(ITEMS, chance.randint(least, 4)) for _ in range(chance.randint(15, 30))]


def check(baskets, source, layout, options):
    run = miner.mine(source, min_count=2, no_rules=True, method="setm", **options)
    renamed = [list(map(RENAMED.get(layout, str), basket)) for basket in baskets]
    assert (run.baskets, itemsets_of(run)) == (len(baskets), oracle.itemsets(renamed, 2))


def check_layout(layout, write, seed, **where):
    chance = Random(f"{layout} {seed}")
    baskets = some_baskets(chance)
    names, rows, options = LAYOUTS[layout](baskets, chance)
    check(baskets, write(names, rows), layout, options | where)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("format", FORMATS)
def test_each_layout_in_each_format(layout, format):
    check_layout(layout, FORMATS[format], format)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_from_a_table(db, layout):
    def table(names, rows):
        db.table("sales", ", ".join(f"{db.quote(name)} varchar(99)" for name in names), rows)
        return "sales"

    check_layout(layout, table, db.engine, db=db.url)


@pytest.mark.parametrize("odd", ["0007", "7'", '7"', "7\n7", "7\\"])
def test_digits_stay_text_in_each_engine(db, odd):
    run = miner.mine([["007", "7"], ["7", odd]], db=db.url, min_count=1, max_len=1, no_rules=True)
    assert itemsets_of(run) == oracle.itemsets([["007"], ["7"], ["7"], [odd]], 1)


def test_a_file_into_each_engine(db):
    check_layout("attributes", FORMATS["csv"], db.engine, db=db.url)


@pytest.mark.parametrize("format", [*list(FORMATS)[:5], "generator"])
def test_ragged_rows(format):
    baskets = some_baskets(Random(format), least=1)
    write = FORMATS.get(format, lambda _, rows: iter(rows))
    settled = {"delimiter": ","} if format == "csv" else {}  # an item holds a bare semicolon
    check(baskets, write(None, baskets), "", {"layout": "baskets", **settled})


def test_fimi():
    chance = Random(0)
    baskets = [chance.sample(range(9), chance.randint(1, 5)) for _ in range(30)]
    check(baskets, delimited("a.dat", delimiter=" ")(None, baskets), "", {})


@pytest.mark.parametrize("method", COUNTERS)
def test_equal_values_in_two_columns(db, method):
    db.table("homes", "pets char(3), car char(3)", [("yes", "no"), ("no", "yes"), ("yes", "yes")])
    run = miner.mine("homes", db=db.url, layout="attributes", min_count=2, method=method)
    assert itemsets_of(run) == {frozenset(["pets=yes"]): 2, frozenset(["car=yes"]): 2}


@pytest.mark.parametrize("method", COUNTERS)
def test_quantities_in_a_onehot_table(db, method):
    db.table("carts", "a integer, b integer", [(4, 1), (0, 1), (-2, 0)])
    run = miner.mine("carts", db=db.url, layout="onehot", min_count=1, method=method)
    assert (run.baskets, itemsets_of(run)) == (3, spelt("a:1 b:2 ab:1"))


def test_a_bad_value_stops_a_run_and_leaves_none(db):
    db.table("carts", "a varchar(9), b varchar(9)", [("1", "0"), ("1", "maybe")])
    with pytest.raises(miner.InputError, match="'b' holds 'maybe'"):
        miner.mine("carts", db=db.url, layout="onehot")
    bad = delimited("a.csv")(["order", "item"], [[1, "a"]] * 30_000 + [[1, "a", "b"]])
    with pytest.raises(miner.InputError, match="Row 30,002"):
        miner.mine(bad, db=db.url, basket="order", item="item")
    assert db.objects() <= {"carts", "miner_catalogue", "miner_runs"}
