"""Sources that are Python objects."""

import sqlite3
from datetime import date

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.sources.helpers import LINES, read, refusal

COLUMNS = {"order": [1, 1, 2, 3], "item": ["a", "b", "a", None]}
FRAMES = {
    "pandas": pd.DataFrame,
    "pandas with categories": lambda c: pd.DataFrame(c).astype({"item": "category"}),
    "pandas with the key as index": lambda c: pd.DataFrame(c).set_index("order"),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
    "arrow stream": lambda c: pa.table(c).to_reader(2),
    "relation of another connection": lambda c: duckdb.connect().from_arrow(pa.table(c)),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_frames(kind):
    assert read(FRAMES[kind](COLUMNS), **LINES) == [[], ["a"], ["a", "b"]]


def test_a_relation_of_the_same_connection_leaves_nothing():
    connection = duckdb.connect()
    relation = connection.sql("select 1 as order, 'a' as item")
    assert read(relation, connection, **LINES) == [["a"]]
    assert connection.sql("show all tables").fetchall() == []


def test_onehot_frames_keep_their_column_names():
    frame = pd.DataFrame({"a": [True, False], "A": [np.nan, 2], 7: [1, 0]})
    assert read(frame, layout="onehot") == [["7", "a"], ["A"]]
    sparse = frame[["a"]].astype(pd.SparseDtype(bool, False))
    assert read(sparse, layout="onehot") == [[], ["a"]]
    assert str(sparse.dtypes["a"]).startswith("Sparse")


def test_a_rare_type_in_a_column_of_objects():
    frame = pd.DataFrame({"order": 1, "item": [7] * 5000 + ["007"] + [7] * 5001})
    assert read(frame, **LINES) == [["007", "7"]]


@pytest.mark.parametrize(
    ("baskets", "expected"),
    [
        ([[2, 10], (), {3}, None], [[], [], [2, 10], [3]]),
        ([["a", None, float("nan"), ""], ["NA"]], [["NA"], ["a"]]),
        ([[1, "", float("nan")]], [[1]]),
        ([[date(2024, 1, 5)]], [[date(2024, 1, 5)]]),
        (np.array([[1, 2], [2, 3]]), [[1, 2], [2, 3]]),
        (pd.Series([["a"], ["b"]]), [["a"], ["b"]]),
        (pl.Series([["a"], []]), [[], ["a"]]),
        (pa.array([["a"], []]), [[], ["a"]]),
    ],
)
def test_lists_of_baskets(baskets, expected):
    assert read(baskets) == expected


def test_a_long_generator_whose_first_baskets_are_empty():
    found = read([n] if n >= 70_000 else [] for n in range(70_002))
    assert (len(found), found[-2:]) == (70_002, [[70_000], [70_001]])


def test_a_generator_runs_on_the_callers_thread():
    connection = sqlite3.connect(":memory:")
    assert read(connection.execute("select 'a', 'b'")) == [["a", "b"]]
    connection.close()


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (["ab", "cd"], {}, "not str: 'ab'"),
        ([{"order": 1}], {}, "data frame"),
        ([[1, "1"]], {}, "several types (int, str)"),
        ([[1]] * 70_000 + [["1"]], {}, "several types"),
        ([[1]] * (1 << 16) + [["1"]], {}, "several types"),
        ([[("a", 1)]], {}, "convert them to str"),
        ([[["a"]]], {}, "not a collection"),
        ([[2**70]], {}, "convert them to str"),
        ([], {}, "empty"),
        ({1: ["a"]}, {}, "values()"),
        (42, {}, "not int"),
        ([["a"]], {"item": "x"}, "--item does not apply"),
        ([["a"]], {"layout": "onehot"}, "--layout does not apply"),
        (pd.DataFrame(), LINES, "cannot be read"),
        (pa.table({"order": [1], "item": [["a"]]}), LINES, "--layout baskets"),
    ],
)
def test_bad_objects(source, options, cause):
    assert cause in refusal(source, **options)
