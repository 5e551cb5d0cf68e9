"""Any source, in any layout, as one SELECT of order lines."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from miner.engines import Engine
from miner.errors import DatabaseError, InputError
from miner.settings import Reading
from miner.sources.attributes import Attributes
from miner.sources.command import command
from miner.sources.complaints import blamed
from miner.sources.files import FILE_OPTIONS, file_rows
from miner.sources.layouts import Baskets, Layout
from miner.sources.onehot import OneHot
from miner.sources.origin import STANDARD_INPUT, identify, is_select
from miner.sources.rows import Rows, Space
from miner.sources.tables import query_rows, select_rows, table_rows

_LAYOUTS: dict[str, tuple[type[Layout], tuple[str, ...]]] = {  # and the options not for it
    "lines": (Layout, ("separator", "bin", "missing")),
    "baskets": (Baskets, ("value", "bin", "missing")),
    "onehot": (OneHot, ("value", "separator", "bin", "missing")),
    "attributes": (Attributes, ("value", "separator")),
}


@dataclass(frozen=True)
class Lines:
    """A SELECT of `basket1..n`, `item`, and `segment` and `value` where the options ask for them.

    It is run once. A basket without items has a row whose item is NULL.
    """

    engine: Engine  # where it runs: the user's database, or a scratch DuckDB that reads a file
    sql: str
    notes: list[str]  # what was read; complete after `review`
    review: Callable[[str], None] | None = None
    """Checks the copy, given a table of its `(item, line_count)` with NULL and excluded items."""
    stretches: Sequence[str] = ()  # SELECTs that read the same rows between them, each row once


@contextmanager
def open_rows(source: object, reading: Reading, engine: Engine) -> Iterator[tuple[Rows, Space]]:
    """The source as it is. An error that blames its contents comes out as InputError."""
    with Space(reading, engine) as space:
        try:
            yield _rows(source, space), space
        except (DatabaseError, InputError) as error:
            blame = error if isinstance(error, InputError) else blamed(str(error), space.shown)
            if blame and space.hints and re.search("VARCHAR|convert string", str(blame)):
                blame = InputError("\n".join([str(blame).split("\n")[0], *space.hints]))
            if blame is None or blame is error:
                raise
            raise blame from None


@contextmanager
def open_lines(source: object, reading: Reading, engine: Engine) -> Iterator[Lines]:
    with open_rows(source, reading, engine) as (rows, space):
        yield lines_of(source, rows, space, engine)


def lines_of(source: object, rows: Rows, space: Space, copier: Engine) -> Lines:
    """`copier` is the engine that will hold the copy."""
    reading = space.reading
    name = reading.layout or rows.layout
    kind, not_for_it = _LAYOUTS[name]
    space.refuse(not_for_it, f"--layout {name}")
    layout = kind(rows, space)
    if name == "lines" and len(reading.item) > 1:
        raise InputError(
            "Order lines have one --item. For several, pass --layout attributes or baskets."
        )
    if lacks_columns(rows, reading):
        raise _ask_for_columns(source, rows, reading)
    sql, stretches = layout.select(), []
    if reading.where is not None or reading.value is not None:
        rows.engine.columns(sql)  # a mistake in the user's SQL shows before any work
    elif name == "lines" and rows.is_named:  # the user's SQL might not give each the same answer
        stretches = list(map(layout.select_where, rows.engine.stretches(rows.relation)))

    def review(counts: str) -> None:
        space.notes += layout.review(copier, counts)

    return Lines(rows.engine, sql, space.notes, None if name == "lines" else review, stretches)


def lacks_columns(rows: Rows, reading: Reading) -> bool:
    """Whether the layout needs a column that the options do not name."""
    layout = reading.layout or rows.layout
    if layout == "baskets":
        return not (reading.basket or reading.item) and len(rows.fields) > 1
    return layout == "lines" and not (reading.basket and reading.item)


def _rows(source: object, space: Space) -> Rows:
    origin = identify(source, space.reading)
    named = isinstance(source, str | os.PathLike)
    if named and not origin.in_database:
        return file_rows(origin.files or [STANDARD_INPUT], space)
    space.refuse(FILE_OPTIONS, "a source that is not a file")
    if space.reading.query is not None:
        return query_rows(space.reading.query, space.target)
    if named:
        return table_rows(str(source), space.target)
    if is_select(source):
        return select_rows(source, space.target)
    from miner.sources.frames import object_rows  # Arrow is slow to import

    return object_rows(source, space)


def _ask_for_columns(source: object, rows: Rows, reading: Reading) -> InputError:
    wanted = ["item"] if reading.layout == "baskets" else ["basket", "item"]
    options = dict.fromkeys(wanted, "COLUMN") | reading.given()
    keep = "Keep your --db, if you gave one. " * identify(source, reading).in_database
    return InputError(
        f"Name the column that holds the {' and the one that holds the '.join(wanted)}. "
        f"{rows.listed()}\n    {command('mine', source, options)}\n"
        f"{keep}If each row is a whole basket, pass --layout baskets, onehot or attributes. "
        "`miner profile` proposes the options."
    )
