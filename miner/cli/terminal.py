"""Text for people. Whatever is in the data is shown, and never obeyed by the terminal."""

import math
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import zip_longest
from typing import IO, Any

from miner.events import Event, Listener, Working
from miner.writers import OBEYED

_GAP = "  "
_SIDES = ("antecedent", "consequent", "item", "related_item", "label", "related_label")


def plain(text: str) -> str:
    r"""
    >>> print(plain("red\x1b[31m"))
    red\x1b[31m
    """
    shown = OBEYED.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return shown.replace("\t", "\\t")


def tell(text: str) -> None:
    """A note or an error, on standard error."""
    print(plain(text), file=sys.stderr)


def say(text: str = "", file: IO[str] | None = None) -> None:
    """A result, on standard output."""
    print(plain(text), file=file)


def cell(value: Any, column: str = "") -> str:
    if isinstance(value, list):
        # An item with a comma is quoted, so that it reads as one.
        return ", ".join(f'"{c}"' if "," in c else c for c in map(cell, value))
    if isinstance(value, float) and math.isfinite(value):
        if value == sys.float_info.max:
            return "inf"
        return f"{value:,.2f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    if type(value) is int and re.search("count$|^(joined|pruned|candidates|frequent)$", column):
        return f"{value:,}"
    return "" if value is None else plain(str(value)).replace("\n", "\\n")


@dataclass(frozen=True)
class _Column:
    cells: list[str]  # the heading, then the rows
    width: int
    numbers: bool


def draw(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], file: IO[str] | None = None
) -> None:
    """A table, in the first layout that fits the terminal. Nothing is cut."""
    from rich.cells import cell_len
    from rich.console import Console

    file = file or sys.stdout
    room = Console(file=file).width if file.isatty() else sys.maxsize
    laid = []
    for n, name in enumerate(columns):
        cells = [cell(name), *(cell(row[n], name) for row in rows)]
        numbers = any(type(row[n]) in (int, float, Decimal) for row in rows)
        laid.append(_Column(cells, max(map(cell_len, cells)), numbers))

    sides = [each for each in laid if each.cells[0] in _SIDES]
    segment = [each for each in laid if each.cells[0] == "segment"]
    others = [each for each in laid if each not in sides + segment]
    if fitted := _fitted(laid, room, narrowest=24):
        lines = _table(fitted)
    elif len(sides) == 2 and (fitted := _fitted(others, room, narrowest=24)):
        lines = _stacked(segment + sides, fitted, room)
    elif fitted := _fitted(laid, room, narrowest=10):
        lines = _table(fitted)
    else:
        lines = _records(laid, room)
    for line in lines:
        print(line.rstrip(), file=file)


def _width(columns: list[_Column]) -> int:
    return sum(each.width + len(_GAP) for each in columns) - len(_GAP)


def _fitted(columns: list[_Column], room: int, narrowest: int) -> list[_Column]:
    """The columns with their longest texts narrowed to fit; none if that is not enough."""
    widest = min(room, max((each.width for each in columns), default=0))
    for most in range(max(widest, narrowest), narrowest - 1, -1):
        fitted = [c if c.numbers else replace(c, width=min(c.width, most)) for c in columns]
        if _width(fitted) <= room:
            return fitted
    return []


def _wrapped(text: str, width: int) -> list[str]:
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    if cell_len(text) <= width:
        return [text]
    return [line.plain.rstrip() for line in Text(text).wrap(Console(), width, overflow="fold")]


def _row(columns: list[_Column], n: int) -> Iterator[str]:
    from rich.cells import cell_len

    def padded(text: str, column: _Column) -> str:
        space = " " * (column.width - cell_len(text))
        return space + text if column.numbers else text + space

    for texts in zip_longest(*(_wrapped(c.cells[n], c.width) for c in columns), fillvalue=""):
        yield _GAP.join(map(padded, texts, columns, strict=True))


def _table(columns: list[_Column]) -> Iterator[str]:
    for n in range(len(columns[0].cells)):
        yield from _row(columns, n)
        if n == 0:
            yield "─" * _width(columns)


def _stacked(names: list[_Column], others: list[_Column], room: int) -> Iterator[str]:
    """Each rule on a line of its own, with its figures below."""
    for n, (*segment, left, right) in enumerate(zip(*(c.cells for c in names), strict=True)):
        yield from _wrapped(": ".join([*filter(None, segment), f"{left} → {right}"]), room)
        yield from (line.rjust(len(line) + room - _width(others)) for line in _row(others, n))
        if n == 0:
            yield "─" * room


def _records(columns: list[_Column], room: int) -> Iterator[str]:
    """A line for each value, where there are too many columns for a table."""
    names = [each.cells[0] for each in columns]
    width = max(min(max(map(len, names), default=0), room // 2), 1)
    left, rest = _Column(names, width, False), max(room - width - len(_GAP), 2)
    for values in zip(*(each.cells[1:] for each in columns), strict=True):
        yield "─" * room
        for n in range(len(names)):
            yield from _row([left, _Column(list(values), rest, False)], n)


@contextmanager
def progress() -> Iterator[Listener]:
    """Passes and notes go to standard error; on a terminal, so does the step under way."""
    if not sys.stderr.isatty():
        yield lambda event: None if isinstance(event, Working) else tell(str(event))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as live:
        task = live.add_task("starting", total=None)

        def show(event: Event) -> None:
            if isinstance(event, Working):
                live.tasks[0].total = None if event.done is None else 1.001  # never "finished"
                live.update(task, description=f"{event.stage}: {event.step}", completed=event.done)
            else:
                live.console.print(plain(str(event)), markup=False, highlight=False, emoji=False)

        yield show
