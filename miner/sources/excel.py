"""A sheet of a workbook as delimited text, so that it is read like a CSV file."""

import csv
from datetime import datetime
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from miner.errors import InputError, suggest
from miner.sources.rows import Workspace, folded
from miner.sources.text import Text, plain_bytes, readable, shown


def sheet_text(path: Path, space: Workspace) -> Text:
    copy = space.scratch_file()
    try:
        with (
            readable(shown(path)),
            plain_bytes(path, space).open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
            copy.open("w", encoding="utf-8", newline="") as text,
        ):
            name = _chosen(book, space.reading.sheet, shown(path))
            sheet = book.get_sheet_by_name(name)
            rows = sheet.iter_rows() if sheet.height else ()
            csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    except CalamineError as error:
        raise InputError(f"Cannot read {shown(path)} as a workbook: {error}") from None
    space.shown[copy] = f"sheet {name!r} of {shown(path)}"
    return Text(copy, space.shown[copy], ",")


def _chosen(book: CalamineWorkbook, wanted: str | None, file: str) -> str:
    names = book.sheet_names
    if wanted is not None:
        found = [name for name in names if folded(name) == folded(wanted)]
        problem = f"{file} has no sheet {wanted!r}.{suggest(wanted, names)}"
    else:
        found = [name for name in names if len(names) == 1 or book.get_sheet_by_name(name).height]
        problem = f"{file} has {len(found)} sheets with data. Name one with --sheet."
    if len(found) != 1:
        raise InputError(f"{problem} The sheets are: {', '.join(names)}.")
    return found[0]


def _cell(value: object) -> object:
    """A workbook stores every number as a float, and a date as a time."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, datetime) and value.time() == datetime.min.time():
        return value.date()
    return value.replace("\r\n", "\n").replace("\r", "\n") if isinstance(value, str) else value
