"""Reads a source as the miner does, and gives back plain Python."""

from pathlib import Path

import pytest

from miner.engines import Database
from miner.errors import InputError
from miner.settings import Reading
from miner.sources import open_lines

LINES = {"basket": "order", "item": "item"}
RAGGED = {"layout": "baskets"}


def read_with_notes(source=None, db=None, **options):
    with (
        Database(db).connect(write=True) as engine,
        open_lines(source, Reading.of(options), engine) as lines,
    ):
        names = [column.name for column in lines.engine.columns(lines.sql)]
        rows = [dict(zip(names, row, strict=True)) for row in lines.engine.rows(lines.sql)]
        counts = f"select item, count(*) as line_count from ({lines.sql}) as l group by item"
        if lines.review:
            lines.review(f"({counts}) as counts")
    baskets = {}
    for row in rows:
        key = tuple(value for name, value in row.items() if name.startswith("basket"))
        if None not in key:
            baskets.setdefault(key, set()).update({row["item"]} - {None, ""})
    return tidy(baskets.values()), " ".join(lines.notes)


def read(source=None, db=None, **options):
    return read_with_notes(source, db, **options)[0]


def refusal(source=None, db=None, **options):
    with pytest.raises(InputError) as raised:
        read(source, db, **options)
    return str(raised.value)


def tidy(baskets):
    return sorted(sorted(set(basket)) for basket in baskets)


def saved(content, name="sales.csv", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name
