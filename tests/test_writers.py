import csv
import io
import json
import os
import pty
import random
import resource
import subprocess
import sys
import threading
import tty
from datetime import date
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from miner.errors import InputError, MinerError
from miner.writers.file import replacing
from miner.writers.formats import FORMATS, write

OUT = Path("out")
INF = float("inf")


def exported(format, table=None, **columns):
    table = pa.table(columns) if table is None else table
    notes = write(table.to_batches(max_chunksize=40_000), format, OUT)
    if format == "parquet":
        return pq.read_table(OUT).to_pylist(), notes
    text = OUT.read_bytes().decode()
    if format == "csv":
        return list(csv.reader(io.StringIO(text, newline=""))), notes
    return json.loads(text, parse_float=Decimal, parse_constant=pytest.fail), notes


def one_row():
    return [pa.record_batch({"a": [1]})]


def test_json_is_exact():
    key = UUID(int=2**127 + 5)
    amount, wide = Decimal("12345678901234567890.123456789"), Decimal("1" * 50 + ".5")
    rows, notes = exported(
        "json",
        amount=[amount, None],
        wide=[wide, None],
        big=pa.array([2**64 - 1, None], pa.uint64()),
        day=[date(2024, 2, 29), None],
        key=pa.array([key.bytes, None], pa.uuid()),
        items=[['a"', "é\n"], None],
    )
    assert rows[0] == {
        "amount": amount,
        "wide": wide,
        "big": 2**64 - 1,
        "day": "2024-02-29",
        "key": str(key),
        "items": ['a"', "é\n"],
    }
    assert rows[1] == dict.fromkeys(rows[0])
    assert notes == []


@pytest.mark.parametrize("format", FORMATS)
def test_doubles_come_back_exact_and_in_order(format):
    draw = random.Random(0)
    values = [draw.random() * 10.0 ** draw.randint(-300, 300) for _ in range(50_000)]
    rows, _ = exported(format, x=values)
    found = [row[0] for row in rows[1:]] if format == "csv" else [row["x"] for row in rows]
    assert list(map(float, found)) == values


def test_json_spells_infinity_as_text_at_any_depth():
    inner = {"name": 'NaN" Infinity\\', "none": "", "values": [INF, -INF, 1.5]}
    rows, _ = exported("json", x=[INF, None], nested=[inner, None])
    spelt = inner | {"values": ["Infinity", "-Infinity", 1.5]}
    assert rows == [{"x": "Infinity", "nested": spelt}, {"x": None, "nested": None}]


def test_csv_quotes_only_where_needed_and_spells_lists_as_json():
    exported("csv", text=["a", 'b,"\n', "", None], items=[["x", "y"], [], None, ["é"]], n=[1] * 4)
    assert OUT.read_text() == (
        'text,items,n\na,"[""x"",""y""]",1\n"b,""\n",[],1\n"",,1\n,"[""é""]",1\n'
    )


def test_csv_keeps_a_row_that_is_one_null():
    assert exported("csv", a=[None, 1])[0] == [["a"], [""], ["1"]]


def test_csv_disarms_formulas_and_leaves_numbers():
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", '=HYPERLINK("x","y")']
    safe = ["-5", "+1.5e3", "a=b"]
    texts = pa.array(risky + safe).dictionary_encode()
    rows, (note,) = exported("csv", **{"=name": texts, "n": [-1.5] * len(texts)})
    assert [row[0] for row in rows] == ["'" + text for text in ["=name", *risky]] + safe
    assert {row[1] for row in rows[1:]} == {"-1.5"}
    assert "apostrophe, in 8 cells" in note
    for format in ("json", "parquet"):
        assert exported(format, a=["=1"]) == ([{"a": "=1"}], [])


@pytest.mark.parametrize("format", FORMATS)
def test_any_type_and_repeated_names(format):
    table = duckdb.sql(
        "select 1 as x, 2 as x, interval 3 day as span, union_value(a := 1) as either, null, "
        "map {'a': 1} as m, 'a'::blob, [1, 2]::int[2], time '10:00', now(), 5::bignum"
    ).to_arrow_table()
    table = table.append_column("half", pa.array([1.5], pa.float16()))
    table = table.append_column("wide", pa.array([[Decimal("1" * 50)]]))
    table = table.append_column("hollow", pa.array([{}]))
    rows, notes = exported(format, table)
    if format == "csv":
        assert [row[:3] for row in rows] == [["x", "x", "span"], ["1", "2", "3 days"]]
    else:
        assert [rows[0][name] for name in ("x", "x_1", "span", "half")] == [1, 2, "3 days", 1.5]
        assert "'x_1'" in notes[0]


def test_no_rows():
    empty = [pa.record_batch({"a": pa.array([], pa.int64())})]
    for format, text in {"csv": "a\n", "json": "[]\n"}.items():
        write(empty, format, OUT)
        assert OUT.read_text() == text
    write(empty, "parquet", OUT)
    assert pq.read_table(OUT).schema == empty[0].schema
    write([*empty, *one_row(), *empty, *one_row()], "json", OUT)
    assert json.loads(OUT.read_text()) == [{"a": 1}] * 2


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    tty.setraw(device)
    yield screen, Path(os.ttyname(device))
    os.close(screen)
    os.close(device)


@pytest.mark.parametrize("format", ["csv", "json"])
def test_a_terminal_is_shown_escapes(format, terminal):
    screen, path = terminal
    text = "a\x1b[2J\x9b\r\u202eend"
    write([pa.record_batch({"\x1bc": [text]})], format, path)
    shown = ""
    while not shown.endswith(('end"\n', "]\n")):
        shown += os.read(screen, 1000).decode()
    assert shown.replace("\n", "").isprintable()
    assert format == "csv" or json.loads(shown) == [{"\x1bc": text}]


def test_parquet_is_refused_on_a_terminal(terminal):
    with pytest.raises(InputError, match="--output"):
        write(one_row(), "parquet", terminal[1])


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_leaves_the_old_file(format):
    def failing():
        yield from one_row()
        raise KeyboardInterrupt

    OUT.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(failing(), format, OUT)
    assert [(path, path.read_text()) for path in Path().iterdir()] == [(OUT, "old")]


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_that_cannot_grow_is_a_clear_error(format):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(MinerError, match="Cannot write out: File too large"):
            exported(format, n=range(20_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(Path().iterdir())


def test_protected_files_are_safe_by_any_name():
    database = Path("shop.duckdb")
    database.write_text("data")
    Path("soft").symlink_to(database)
    Path("hard").hardlink_to(database)
    for path in (database.absolute(), Path("soft"), Path("hard")):
        with pytest.raises(InputError, match="would destroy"):
            write(one_row(), "csv", path, [database])
    assert database.read_text() == "data"


def test_a_bad_place_is_named():
    with pytest.raises(InputError, match=r"no folder .*missing"):
        write(one_row(), "csv", Path("missing/out.csv"))
    with pytest.raises(InputError, match="directory"):
        write(one_row(), "csv", Path())


def test_a_link_and_a_mode_are_kept():
    OUT.touch(0o600)
    Path("link").symlink_to(OUT)
    with replacing(Path("link")) as file:
        file.write(b"new")
    assert Path("link").is_symlink()
    assert (OUT.read_text(), OUT.stat().st_mode & 0o777) == ("new", 0o600)


def test_parquet_goes_through_a_pipe():
    os.mkfifo(OUT)
    received = []
    reader = threading.Thread(target=lambda: received.append(OUT.read_bytes()), daemon=True)
    reader.start()
    write(one_row(), "parquet", OUT)
    reader.join()
    assert pq.read_table(pa.BufferReader(received[0])).to_pylist() == [{"a": 1}]


def test_standard_output_is_added_to():
    script = (
        "import pathlib, pyarrow as pa; from miner.writers.formats import write\n"
        "for path in None, pathlib.Path('/dev/stdout'):\n"
        "    write([pa.record_batch({'a': [1]})], 'csv', path)"
    )
    OUT.write_text("before\n")
    with OUT.open("a") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert OUT.read_text() == "before\na\n1\na\n1\n"
