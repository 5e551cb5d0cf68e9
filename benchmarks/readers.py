"""Times each reader at a usual size and at ten times it: `python -m benchmarks.readers [NAME…]`.

The time is that of storing the source's order lines in an in-memory DuckDB.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from miner.engines import Database, Table
from miner.settings import Reading
from miner.sources import open_lines

BASKETS, ITEMS, COLUMNS = 20_000, 10, 100  # ITEMS in a basket; COLUMNS in a one-hot table
Relation = duckdb.DuckDBPyRelation
type Writer = Callable[[Relation, Path], object]

_FLAGS = ", ".join(f"(hash(range, {n}) % 10 = 0)::int as item{n}" for n in range(COLUMNS))
_ITEM = "'item ' || hash(range, {}) % 1000"
_LIST = f"[{', '.join(_ITEM.format(n) for n in range(ITEMS))}]"
SHAPES: dict[str, tuple[str, dict[str, Any]]] = {
    "lines": (f"range as basket, unnest({_LIST}) as item", {"basket": "basket", "item": "item"}),
    "ragged": (f"array_to_string({_LIST}, ',')", {"layout": "baskets"}),
    "quoted": (f"""'"' || array_to_string({_LIST}, '","') || '"'""", {"layout": "baskets"}),
    "fimi": (f"replace(array_to_string({_LIST}, ' '), 'item ', '')", {}),
    "lists": (f"{_LIST} as items", {}),
    "onehot": (_FLAGS, {"layout": "onehot"}),
    "attributes": (
        ", ".join(f"hash(range, {n}) % 50 as column{n}" for n in range(ITEMS)),
        {"layout": "attributes", "bin": ["column0=4", "column1=10,20"]},
    ),
}


def _file(name: str, options: str = "", change: Callable[[bytes], bytes] = bytes) -> Writer:
    def write(rows: Relation, folder: Path) -> Path:
        path = folder / name
        rows.query("rows", f"copy rows to '{path}' {options}")
        path.write_bytes(change(path.read_bytes()))
        return path

    return write


def _excel(rows: Relation, folder: Path) -> Path:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [rows.columns, *rows.fetchall()]:
        sheet.append(row)
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


_BARE = "(format csv, header false, quote '', delimiter '|')"
READERS: dict[str, tuple[str, Writer]] = {
    "csv": ("lines", _file("a.csv")),
    "csv.gz": ("lines", _file("a.csv.gz")),
    "csv, UTF-16": ("lines", _file("a.csv", "", lambda text: text.decode().encode("utf-16"))),
    "csv, uneven": ("lines", _file("a.csv", "", lambda text: text + b" \n")),
    "jsonl": ("lines", _file("a.jsonl")),
    "parquet": ("lines", _file("a.parquet")),
    "excel": ("lines", _excel),
    "pandas": ("lines", lambda rows, _: rows.df()),
    "polars": ("lines", lambda rows, _: rows.pl()),
    "arrow": ("lines", lambda rows, _: rows.to_arrow_table()),
    "ragged csv": ("ragged", _file("a.csv", _BARE)),
    "ragged csv, quoted": ("quoted", _file("a.csv", _BARE)),
    "fimi": ("fimi", _file("a.dat", _BARE)),
    "array column": ("lists", _file("a.parquet")),
    "python lists": ("lists", lambda rows, _: [items for (items,) in rows.fetchall()]),
    "one-hot csv": ("onehot", _file("a.csv")),
    "one-hot parquet": ("onehot", _file("a.parquet")),
    "attributes csv": ("attributes", _file("a.csv")),
}


def seconds(reader: str, baskets: int) -> float:
    shape, write = READERS[reader]
    columns, options = SHAPES[shape]
    times = []
    with TemporaryDirectory() as folder, duckdb.connect() as maker:
        source = write(maker.sql(f"select {columns} from range({baskets})"), Path(folder))
        for _ in range(3):
            with Database().connect(write=True) as engine:
                start = time.perf_counter()
                with open_lines(source, Reading.of(options), engine) as lines:
                    engine.create(Table("lines"), lines.sql)
                times.append(time.perf_counter() - start)
    return min(times)


def main(readers: list[str]) -> None:
    print(f"| reader | {BASKETS * ITEMS:,} lines | {BASKETS * ITEMS * 10:,} lines | ratio |")
    print("|---|---|---|---|")
    for reader in readers or READERS:
        baskets = BASKETS // 10 if reader == "excel" else BASKETS  # a sheet ends at a million rows
        usual, large = seconds(reader, baskets), seconds(reader, baskets * 10)
        name = reader if baskets == BASKETS else f"{reader}, a tenth of the lines"
        print(f"| {name} | {usual:.2f} s | {large:.2f} s | {large / usual:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
