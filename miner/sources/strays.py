"""The rows of a text file that are not data: a footer, and the header where it comes again."""

import csv
import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from miner.errors import InputError
from miner.settings import Reading
from miner.sources.headers import Shape, records
from miner.sources.rows import Space
from miner.sources.text import Text, mapped

_TOTAL = r"(?i)((grand |sub-?)?totals?|sum):?"


def without_footer(text: Text, space: Space) -> Text:
    rows = space.reading.footer
    if not rows:
        return text
    copy = replace(text, path=space.scratch_file())
    space.shown[copy.path] = text.name
    shutil.copyfile(text.path, copy.path)
    start, _ = _last_lines(text, rows)
    if not start:
        raise InputError(f"--footer {rows} leaves nothing of {text.name}.")
    os.truncate(copy.path, start)
    space.notes.append(f"Left out {rows:,} row{'s' * (rows > 1)} at the end of {text.name}.")
    return copy


def refuse_total(text: Text, shape: Shape) -> None:
    """A last row such as `Total,,13` would be a basket. But Total may be an item, too."""
    start, line = _last_lines(text, 1)
    with suppress(csv.Error):  # the end of a longer row
        cells = [cell for row in records(text, [line], shape.delimiter) for cell in row if cell]
        labelled = start and cells and re.fullmatch(_TOTAL, cells[0])
        if labelled and not any(cell[0].isalpha() for cell in cells[1:]):
            raise InputError(
                f"The last row of {text.name} looks like a total: {', '.join(cells)[:80]}. "
                "Pass --footer 1 to leave it out, or --footer 0 if it is data."
            )


def _last_lines(text: Text, count: int) -> tuple[int, str]:
    """Where the last lines that are not blank start, and the first of them."""
    with mapped(text.path) as data:
        start, line = len(data), b""
        while count and start:
            end, start = start, data.rfind(b"\n", 0, start - 1) + 1
            line = data[start:end]
            count -= bool(line.strip(b' \t\n\0,;|"'))
    return start, line.decode(errors="replace")


def repeated_header(text: Text, shape: Shape, reading: Reading) -> list[str] | None:
    """The header's cells if its line is found again, as in files that were joined end to end."""
    if not (reading.header or (shape.names and reading.header is None)):
        return None
    lines = iter(text.head())
    with suppress(csv.Error):
        list(islice(records(text, lines, shape.delimiter), shape.skip - 1))
        line = next(lines, "")
        cells = filled(next(records(text, [line], shape.delimiter), []))
        # A header such as `0,1` may well be a row of data, too.
        if len(cells) > 1 and any(map(str.isalpha, line)) and text.repeats(line):
            return cells
    return None


def filled(row: list[str]) -> list[str]:
    """Its cells that are not blank. A joined file may bring its byte-order mark along."""
    return [bare for cell in row if (bare := cell.lstrip("\ufeff").strip('"'))]
