"""Finding a file, globs, standard input, JSON, Parquet and workbooks."""

import io
import tempfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from miner.settings import Reading
from miner.sources import identify
from tests.sources.helpers import LINES, RAGGED, read, read_with_notes, refusal, saved


def origin(source):
    return identify(source, Reading())


def test_a_file_is_one_source_however_it_is_named():
    file = Path(saved("a,b\n", "data/March.csv.gz")).absolute()
    found = origin("data/March.csv.gz")
    assert (found.name, found.in_database, found.again) == ("March", False, str(file))
    assert found.files == (file,)
    assert found.identity == origin(Path("data/../data/March.csv.gz")).identity


@pytest.mark.parametrize("name", ["sales", "shop.sales", '"sales.csv"'])
def test_a_table_is_not_taken_for_a_file(name):
    saved("a\n", "sales")
    assert origin(name).in_database


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("sale.csv", "Did you mean 'sales.csv'?"),
        ("*.parquet", "No file matches"),
        ("./", "is a folder"),
        ("https://example.invalid/a.csv", "cannot be a URL"),
        ("select * from sales", "--query"),
        ("x" * 300 + ".csv", "Cannot read"),
        ("", "not the name"),
        (None, "Give a source"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_source_that_is_not_there(source, cause):
    saved("a\n")
    assert cause in refusal(source)


def test_a_glob_matches_columns_by_name():
    saved("order,item\n1,a\n", "in/1.csv")
    saved("Title\nITEM;Order\nb;1\nc;2\n", "in/2.csv")
    assert read("in/*.csv", **LINES) == [["a", "b"], ["c"]]
    assert origin("in/*.csv").name == "in"
    saved("order,item,n\n1,a,2\n", "in/3.csv")
    assert "3.csv has other columns than 1.csv" in refusal("in/*.csv", **LINES)


def test_baskets_of_several_files_stay_apart():
    saved("a,b\n", "1.csv")
    saved("a;c\n", "2.csv")
    assert read("?.csv", **RAGGED) == [["a", "b"], ["a", "c"]]


def test_a_name_that_looks_like_a_glob_means_that_file():
    saved("x,y\n", "it's 1.csv")
    assert read(saved("a,b\n", "it's [1].csv"), **RAGGED) == [["a", "b"]]


def test_standard_input_leaves_no_copy(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1 2\r\n3\r\n")))
    assert read("-", input_format="fimi") == [["1", "2"], ["3"]]
    assert not list(tmp_path.iterdir())


def test_json_text_stays_text():
    lines = '{"order": 1, "item": "2024-1-5"}\n{"order": "x", "item": "2024-01-05"}\n{"order": 2}\n'
    assert read(saved(lines, "a.jsonl"), **LINES) == [[], ["2024-01-05"], ["2024-1-5"]]


def test_json_arrays_are_baskets():
    assert read(saved('["a", 1]\n[]\n', "a.jsonl")) == [[], ["1", "a"]]
    assert read(saved("[[1, 2], [3]]", "a.json")) == [[1, 2], [3]]


def test_parquet_files_of_different_types_lose_nothing():
    pq.write_table(pa.table({"order": [1], "item": [1]}), "1.parquet")
    pq.write_table(pa.table({"item": [1.25], "order": [1]}), "2.parquet")
    assert read("*.parquet", **LINES) == [[1, 1.25]]


def test_parquet_columns_that_differ_in_case():
    pq.write_table(pa.table({"a": [1], "A": [1]}), "a.parquet")
    assert read("a.parquet", layout="onehot") == [["A", "a"]]


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl", "a.xlsx"])
def test_a_file_that_is_not_what_its_name_says(name):
    assert f"Cannot read {name}" in refusal(saved("order,item\n1,a\n", name), **LINES)
    assert read(name, input_format="csv", **LINES) == [["a"]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def test_cells_are_read_as_they_were_typed():
    cells = [42, "042", 1.5, datetime(2024, 1, 5), " a\nb "]
    name = workbook(Notes=[["Read me"]], Sales=[[], ["Title"], [None, "order", "item"]])
    book = openpyxl.load_workbook(name)
    for cell in cells:
        book["Sales"].append([None, 1, cell])
    book.save(name)
    baskets, notes = read_with_notes(name, **LINES)
    assert baskets == [["042", "1.5", "2024-01-05", "42", "a\nb"]]
    assert "sheet 'Sales' of book.xlsx: header in row 3" in notes


def test_one_of_several_sheets_must_be_named():
    name = workbook(March=[["order", "item"], [1, "a"]], April=[["order", "item"], [1, "b"]])
    assert "--sheet. The sheets are: March, April" in refusal(name, **LINES)
    assert "Did you mean 'April'?" in refusal(name, sheet="Apirl", **LINES)
    assert read(name, sheet="april", **LINES) == [["b"]]
