"""Text for people. Whatever is in the data is shown, and never obeyed by the terminal."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from miner.events import Event, Listener, Working

# Control characters, and those that reorder text.
_OBEYED = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_WIDE = 10_000  # a file or a pipe has no width to wrap at


def plain(text: str) -> str:
    r"""
    >>> print(plain("red\x1b[31m"))
    red\x1b[31m
    """
    return _OBEYED.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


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


def draw(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], file: IO[str] | None = None
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for n, column in enumerate(columns):
        numbers = any(type(row[n]) in (int, float) for row in rows)
        table.add_column(
            Text(cell(column)),
            justify="right" if numbers else "left",
            no_wrap=numbers,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(Text(cell(*pair)) for pair in zip(row, columns, strict=True)))
    file = file or sys.stdout
    Console(file=file, width=None if file.isatty() else _WIDE).print(table)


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
