"""Any source, in any layout, as one SELECT of order lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from miner.engines import Engine
from miner.settings import Reading


@dataclass(frozen=True)
class Lines:
    """A SELECT of `basket1..n`, `item`, and `segment` and `value` where the options ask for them.

    It is run once. A basket without items has a row whose item is NULL.
    """

    engine: Engine  # where it runs: the user's database, or a scratch DuckDB that reads a file
    sql: str
    notes: list[str] = field(default_factory=list)  # what was read; complete once `open_lines` ends


@contextmanager
def open_lines(source: object, reading: Reading, engine: Engine) -> Iterator[Lines]:
    quote = engine.dialect.quote
    columns = [f"s.{quote(name)} as basket{n}" for n, name in enumerate(reading.basket, 1)]
    columns.append(f"s.{quote(reading.item[0])} as item")
    if reading.by:
        columns.append(f"s.{quote(reading.by)} as segment")
    yield Lines(engine, f"select {', '.join(columns)} from {quote(str(source))} as s")
