"""A sheet of a workbook as delimited text, so that it is read like a CSV file."""

import csv
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, MergedCellsNotSupported

from miner.errors import InputError, suggest
from miner.settings import Reading
from miner.sources.complaints import readable
from miner.sources.headers import header_row
from miner.sources.rows import Space, folded
from miner.sources.text import Text, plain_bytes, shown


def sheet_text(path: Path, space: Space) -> Text:
    copy = space.scratch_file()
    try:
        with (
            readable(shown(path)),
            plain_bytes(path, space).open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
            copy.open("w", encoding="utf-8", newline="") as text,
        ):
            name = _chosen(book, space.reading, shown(path))
            # Merged cells take a second reading, so they are looked for only where there are gaps.
            if _write(_sheet(book, name), text, {}, space):
                with suppress(MergedCellsNotSupported):  # in .ods
                    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                    if below := _merged_down(sheet):
                        text.seek(0)
                        text.truncate()
                        _write(sheet, text, below, space)
    except CalamineError as error:
        raise InputError(f"Cannot read {shown(path)} as a workbook: {error}") from None
    space.shown[copy] = f"sheet {name!r} of {shown(path)}"
    return Text(copy, space.shown[copy], ",", is_sheet=True, quote="double")


def _write(
    sheet: CalamineSheet,
    text: IO[str],
    merged: dict[int, list[int]],
    space: Space,
) -> bool:
    """Tells whether any cell is empty. `merged` has each row's cells that continue those above."""
    writer, has_gaps = csv.writer(text, lineterminator="\n"), False
    above: list[Any] = []
    for n, row in enumerate(sheet.iter_rows() if sheet.height else ()):
        for column in merged.get(n, ()):
            if 0 <= column < len(above) and not space.names(str(above[column])):
                row[column] = above[column]
        has_gaps = has_gaps or "" in row
        writer.writerow(map(_cell, above := row))
    return has_gaps


def _merged_down(sheet: CalamineSheet) -> dict[int, list[int]]:
    """An order's number is often one cell beside all its lines, and is stored for the first."""
    merged: dict[int, list[int]] = {}
    (_, left), (last, _) = sheet.start or (0, 0), sheet.end or (0, 0)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom, last) + 1):
            merged.setdefault(row, []).append(column - left)
    return merged


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _chosen(book: CalamineWorkbook, reading: Reading, file: str) -> str:
    names, wanted = book.sheet_names, reading.sheet
    if wanted is not None:
        found = [name for name in names if folded(name) == folded(wanted)]
        problem = f"{file} has no sheet {wanted!r}.{suggest(wanted, names)}"
    elif len(names) == 1:
        return names[0]
    else:
        tops = {name: _sheet(book, name).to_python(nrows=100) for name in names}
        found = [name for name, rows in tops.items() if header_row(rows, reading) is not None]
        found = found or [name for name, rows in tops.items() if rows]
        problem = f"{len(found)} sheets of {file} could be meant. Name one with --sheet."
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
