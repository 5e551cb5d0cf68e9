"""Input that could be read wrongly without any error: it is read right, or refused."""

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import miner
from tests.sources.helpers import LINES, RAGGED, read, read_with_notes, refusal, saved

CARTS = {"layout": "baskets", "item": "items"}


@pytest.mark.parametrize("kind", [set, frozenset, tuple, np.array, pd.Series])
def test_a_pandas_column_of_collections(kind):
    frame = pd.DataFrame({"items": pd.Series([kind(["a", "b, c"]), kind(["a"]), pd.NA, None])})
    assert read(frame, **CARTS) == read(frame) == [[], [], ["a"], ["a", "b, c"]]


def test_objects_that_are_no_baskets():
    mixed = pd.DataFrame({"order": 1, "item": "a", "items": [{"a"}, "b,c"]})
    assert "'items' cannot be read as baskets" in refusal(mixed, **CARTS)
    assert read(mixed, **LINES) == [["a"]]
    assert "Python objects" in refusal(pl.DataFrame({"items": [{"a"}]}), **CARTS)
    assert "'item' holds records" in refusal(pa.table({"order": [1], "item": [{"a": 1}]}), **LINES)


@pytest.mark.engines("postgresql")
def test_a_json_item(db):
    db.sql("create table sales (n integer, item json)")
    assert "'item' holds records or JSON" in refusal("sales", db.url, basket="n", item="item")


@pytest.mark.parametrize("kind", [np.array, list, lambda rows: np.array(rows, bool)])
def test_a_matrix_of_flags_is_not_taken_for_baskets(kind):
    assert 'layout="onehot"' in refusal(kind([[1, 0], [1, 1]]))


def test_a_matrix_with_its_layout():
    assert read(np.array([[1, 0], [1, 1]]), layout="onehot") == [["0"], ["0", "1"]]
    assert read(np.array([[1, 0], [1, 1]]), **RAGGED) == [[0, 1], [1]]


def parquet(name, **columns):
    pq.write_table(pa.table(columns), saved("", name))
    return name


def test_a_folder_never_replaces_a_stored_column():
    assert read(parquet("item=zz/a.parquet", order=[1], item=["real"]), **LINES) == [["real"]]
    assert read(parquet("run=1/a.parquet", milk=[1]), layout="onehot") == [["milk"]]


def test_partition_folders_are_columns():
    parquet("item=007/a.parquet", order=[1])
    parquet("item=7/a.parquet", order=[1])
    assert read("*/a.parquet", **LINES) == [["007", "7"]]
    assert read("item=007/a.parquet", **LINES) == [["007"]]


@pytest.mark.parametrize(
    "items", [[10**29, 10**29 + 1], [1.5, 2**53, 2**53 + 1], [-1, 2**64 - 2, 2**64 - 1]]
)
def test_long_numbers_in_json_stay_apart(items):
    lines = saved("".join(f'{{"order": 1, "item": {item}}}\n' for item in items), "a.jsonl")
    for found in read(lines, **LINES), read(saved(f"{items}\n{items}\n", "b.jsonl")):
        assert sorted(map(str, found[0])) == sorted(map(str, items))


def test_lists_as_other_programs_spell_them():
    spelt = {
        '{milk,"rye, \\"dark\\"",NULL,it\'s}': ["it's", "milk", 'rye, "dark"'],
        "['milk', \"it's, new\", None]": ["it's, new", "milk"],
        "[\"it's\", 'a]']": ["a]", "it's"],
        "{'a', 'b'}": ["a", "b"],
        "frozenset({'a'})": ["a"],
        "('a',)": ["a"],
        "(1, 2)": ["1", "2"],
        "[rye bread, milk]": ["milk", "rye bread"],
        '[1, "[a]"]': ["1", "[a]"],
        "{}": [],
        "set()": [],
        "[promo] milk,bread [x]": ["[promo] milk", "bread [x]"],
        "(new) tea,set": ["(new) tea", "set"],
    }
    pd.DataFrame({"items": list(spelt)}).to_csv("carts.csv")
    assert read("carts.csv", **CARTS) == sorted(spelt.values())


@pytest.mark.parametrize("text", ["['a' 'b']", "[1 2]", '["a", "b', "{'a': 1}", "[np.int64(1)]"])
def test_a_list_that_cannot_be_read(text):
    frame = pa.table({"items": [text]})
    assert f"'items' holds {text!r}" in refusal(frame, **CARTS)
    assert read(frame, separator=";", **CARTS) == [[text]]


@pytest.mark.parametrize("text", ["{a,b}", "['a', 'b']"])
def test_such_lists_in_a_table(db, text):
    db.table("carts", "items varchar(40)", [(text,), ("[promo] c",)])
    if db.engine == "duckdb":
        assert read("carts", db.url, **CARTS) == [["[promo] c"], ["a", "b"]]
    else:
        assert f"'items' holds {text!r}" in refusal("carts", db.url, **CARTS)


@pytest.mark.parametrize(
    ("options", "item"),
    [
        ({**RAGGED, "item": "a"}, "x\x1fy"),
        ({**RAGGED, "item": ["a", "b"]}, "x\x1fy"),
        ({"layout": "attributes"}, "a=x\x1fy"),
    ],
)
def test_a_control_character_never_splits_a_value(db, options, item):
    db.table("t", "a varchar(9), b varchar(9)", [("x\x1fy", None)])
    if db.engine in ("duckdb", "postgresql"):
        assert read("t", db.url, **options) == [[item]]
    else:
        assert "U+001F" in refusal("t", db.url, **options)
    db.table("u", "a varchar(9), b varchar(9)", [("\x1ex", None)])
    assert "U+001E" in refusal("u", db.url, **options)


@pytest.mark.parametrize("end", ["", " \n"], ids=["strict", "loose"])
def test_two_stray_quotes(end):
    name = saved('order,item\n1,"12 pizza\n1,x\n2,9 pizza"\n2,y\n' + end)
    assert "from '1,12 pizza' on. Pass --quote none" in refusal(name, **LINES)
    assert read(name, quote="none", **LINES) == [['"12 pizza', "x"], ['9 pizza"', "y"]]
    assert read(name, quote="double", **LINES) == [["12 pizza\n1,x\n2,9 pizza"], ["y"]]
    assert read(saved('order,item\n1,"a\nb"\n' + end), **LINES) == [["a\nb"]]


def test_two_stray_quotes_in_ragged_rows():
    name = saved('a,"b\nc"\n')
    assert "--quote none" in refusal(name, **RAGGED)
    assert read(name, quote="none", **RAGGED) == [['"b', "a"], ['c"']]


@pytest.mark.parametrize("header", ["order,item\n", '\ufeff"order","item"\r\n'])
def test_files_joined_end_to_end(header):
    name = saved(f"{header}1,a\n{header}2,item\n")
    baskets, notes = read_with_notes(name, **LINES)
    assert baskets == [["a"], ["item"]]
    assert "Left out 1 row of sales.csv repeating the header" in notes
    assert read(name, header=1, **RAGGED) == [["1", "a"], ["2", "item"]]


def test_a_row_of_flags_may_equal_a_numbered_header():
    assert read(saved("0,1\n0,1\n"), layout="onehot") == [["1"]]


@pytest.mark.parametrize("total", ["Total,,13", ',"Grand total:",13\n,,\n'])
def test_a_total_is_not_a_basket(total):
    name = saved(f"order,item,n\n1,a,13\n\n{total}")
    assert "--footer 1" in refusal(name, **LINES)
    assert read(name, footer=1, **LINES) == [["a"]]
    assert "leaves nothing" in refusal(name, footer=3, **LINES)


def test_total_may_be_an_item():
    assert read(saved("a\nTotal,milk\n"), **RAGGED) == [["Total", "milk"], ["a"]]
    assert read(saved("a\nTotal\n"), footer=0, **RAGGED) == [["Total"], ["a"]]


def test_a_row_of_group_names_above_the_header():
    name = saved("Who,,Trip\nsex,age,class\nf,9,1\n")
    assert "--header 2" in refusal(name, layout="attributes")
    assert read(name, layout="attributes", header=2) == [["age=9", "class=1", "sex=f"]]


@pytest.mark.parametrize("where", ["q > 5", "q = 10"])
def test_where_says_why_a_column_is_text(where):
    name = saved("order,item,q\n1,a,10\n2,c,n/a\n")
    message = refusal(name, where=where, **LINES)
    assert """holds 'n/a'. For its numbers, write try_cast("q" as double)""" in message
    assert read(name, where='try_cast("q" as double) > 5', **LINES) == [["a"]]


def test_a_merged_cell_holds_for_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in [[], [None, "order", "item"], [None, 1, "a"], [None, None, "b"], [None, 2, "a"]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save("book.xlsx")
    assert read("book.xlsx", **LINES) == [["a"], ["a", "b"]]


def test_profile_proposes_an_array_as_baskets():
    frame = pa.table({"b": [1, 2], "j": ["x", "y"], "a": [["p"], ["q"]]})
    assert miner.profile(frame).options == {"layout": "baskets", "item": "a"}


def test_a_tsv_that_was_saved_with_commas():
    assert read(saved("order,item\n1,a\n", "a.tsv"), **LINES) == [["a"]]
