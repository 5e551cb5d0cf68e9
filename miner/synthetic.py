"""Synthetic baskets, by the method of Agrawal and Srikant (VLDB 1994).

Each basket is filled from weighted patterns of items that are bought together, and each use of
a pattern loses some of its items.
"""

import gzip
import os
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from miner.engines import Database, Table
from miner.errors import DatabaseError, InputError, MinerError
from miner.settings.options import parsed
from miner.settings.values import count, number, share
from miner.writers.file import replacing
from miner.writers.formats import write

type Integers = NDArray[np.int32]

LINES = pa.schema([("basket", pa.int32()), ("item", pa.int32())])
_TEXT_FILES = (".csv", ".csv.gz", ".dat", ".dat.gz")
_BATCH_LINES = 1 << 19
_MOST_PATTERN_ITEMS = 2_000_000
_CORRUPTION_VARIANCE = 0.1
_MOST_CORRUPTION = 0.99  # at 1, a pattern would never give an item
_PATIENCE = 100  # draws that add nothing, before a basket is left short


class _Patterns(NamedTuple):
    starts: Integers
    members: Integers  # positions in `items`
    items: Integers  # those that are in some pattern
    weights: NDArray[np.float64]  # cumulative
    corruption: NDArray[np.float64]


def generate(
    output: str | os.PathLike[str],
    *,
    baskets: int = 100_000,
    basket_size: float = 10,
    pattern_size: float = 4,
    items: int = 1000,
    patterns: int = 2000,
    correlation: float = 0.5,
    corruption: float = 0.5,
    seed: int = 0,
    db: Any = None,
    schema: str | None = None,
) -> int:
    """Writes synthetic baskets, and returns the number of order lines.

    `output` is a .parquet or .csv file of (basket, item), a FIMI .dat file (the last two also
    as .gz), or the name of a new table in `db`. The same seed gives the same baskets in each.
    """
    baskets, items = parsed("baskets", count, baskets), parsed("items", count, items)
    basket_size = parsed("basket_size", lambda size: _mean(size, items), basket_size)
    random = np.random.default_rng(parsed("seed", _seed, seed))
    drawn = _draw_patterns(
        random,
        parsed("patterns", count, patterns),
        parsed("pattern_size", lambda size: _mean(size, items), pattern_size),
        items,
        float(parsed("correlation", share, correlation)),
        float(parsed("corruption", share, corruption)),
    )
    if basket_size > len(drawn.items):
        raise InputError(
            f"--basket-size {basket_size:g}: the patterns hold only {len(drawn.items)} items. "
            "Lower it, or raise --patterns or --pattern-size."
        )
    stream = _Baskets(random, drawn, baskets, basket_size)
    name = os.fspath(output)
    if name.lower().endswith(".parquet"):
        write(stream.order_lines(), "parquet", Path(name))
    elif name.lower().endswith(_TEXT_FILES):
        _write_text(stream, Path(name))
    else:
        _write_table(stream, name, db, schema)
    return stream.lines


def _mean(value: object, items: int) -> float:
    if not 1 <= (mean := number(value)) <= items:
        raise ValueError(f"give a number from 1 to {items:,}, the number of --items.")
    return float(mean)


def _seed(value: object) -> int:
    if not str(value).isdecimal():
        raise ValueError("give a whole number, 0 or more.")
    return int(str(value))


def _draw_patterns(
    random: np.random.Generator,
    patterns: int,
    mean_size: float,
    items: int,
    correlation: float,
    corruption: float,
) -> _Patterns:
    if patterns * mean_size > _MOST_PATTERN_ITEMS:
        raise InputError(f"--patterns times --pattern-size may be {_MOST_PATTERN_ITEMS:,} at most.")
    # Sizes are 1 + Poisson(mean − 1), here and for baskets: none is 0, and the mean is kept.
    sizes = np.minimum(1 + random.poisson(mean_size - 1, patterns), items)
    members: list[int] = []
    previous: list[int] = []
    for size, fraction in zip(sizes, random.exponential(correlation, patterns), strict=True):
        shared = random.permutation(previous)[: round(min(fraction, 1) * size)].tolist()
        fresh = random.choice(items, size, replace=False).tolist()
        previous = list(dict.fromkeys(shared + fresh))[:size]
        members += previous
    used, positions = np.unique(members, return_inverse=True)
    weights = np.cumsum(random.exponential(1, patterns))
    levels = random.normal(corruption, _CORRUPTION_VARIANCE**0.5, patterns)
    return _Patterns(
        np.cumsum([0, *sizes], dtype=np.int32),
        positions.astype(np.int32),
        used.astype(np.int32),
        weights / weights[-1],
        levels.clip(0, _MOST_CORRUPTION),
    )


@numba.njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _fill(
    random: np.random.Generator, patterns: _Patterns, wanted: int, mean_size: float, hand: Integers
) -> tuple[Integers, Integers, Integers]:
    """A batch of at most `wanted` baskets: their offsets, their items, and the items left over."""
    starts, members, items, weights, corruption = patterns
    lines = np.empty(_BATCH_LINES + len(items), np.int32)
    offsets = np.zeros(_BATCH_LINES + 1, np.int32)
    last_basket = np.full(len(items), -1, np.int32)
    held, basket, end = len(hand), 0, 0
    hand = np.concatenate((hand, np.empty(len(items), np.int32)))
    while basket < wanted and end < _BATCH_LINES:
        start, fruitless = end, 0
        full = start + 1 + random.poisson(mean_size - 1)
        while end < full and (fruitless < _PATIENCE or end == start):
            if held == 0:
                pattern = np.searchsorted(weights, random.random())
                for position in range(starts[pattern], starts[pattern + 1]):
                    hand[held] = members[position]
                    held += 1
                while held and random.random() < corruption[pattern]:
                    dropped = int(random.random() * held)
                    held -= 1
                    hand[dropped] = hand[held]
            new = 0
            for n in range(held):
                new += last_basket[hand[n]] != basket
            if end + new > full and end > start and random.random() < 0.5:
                break  # it does not fit, and stays in hand for the next basket
            fruitless = 0 if new else fruitless + 1
            for n in range(held):
                if last_basket[hand[n]] != basket:
                    last_basket[hand[n]] = basket
                    item, place = items[hand[n]], end
                    while place > start and lines[place - 1] > item:
                        lines[place] = lines[place - 1]
                        place -= 1
                    lines[place] = item
                    end += 1
            held = 0
        basket += 1
        offsets[basket] = end
    return offsets[: basket + 1], lines[:end], hand[:held]


class _Baskets:
    """Draws the baskets as they are read, and counts the order lines so far."""

    def __init__(
        self, random: np.random.Generator, patterns: _Patterns, baskets: int, mean_size: float
    ) -> None:
        self.lines = 0
        self._batches = self._draw(random, patterns, baskets, mean_size)

    def _draw(
        self, random: np.random.Generator, patterns: _Patterns, baskets: int, mean_size: float
    ) -> Iterator[tuple[int, Integers, Integers]]:
        done, hand = 0, np.empty(0, np.int32)
        while done < baskets:
            offsets, items, hand = _fill(random, patterns, baskets - done, mean_size, hand)
            self.lines += len(items)
            yield done + 1, offsets, items
            done += len(offsets) - 1

    def order_lines(self) -> Iterator[pa.RecordBatch]:
        for first, offsets, items in self._batches:
            keys = first + np.arange(len(offsets) - 1, dtype=np.int32)
            yield pa.record_batch([keys.repeat(np.diff(offsets)), items], schema=LINES)

    def fimi_lines(self) -> Iterator[pa.RecordBatch]:
        for _, offsets, items in self._batches:
            lists = pa.ListArray.from_arrays(offsets, pa.array(items).cast(pa.string()))
            yield pa.record_batch({"items": pc.binary_join(lists, " ")})


def _write_text(stream: _Baskets, path: Path) -> None:
    name = path.name.lower()
    is_csv = name.removesuffix(".gz").endswith(".csv")
    plain = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    with (
        replacing(path) as raw,
        # With no name or time in the header, equal baskets give equal bytes.
        gzip.GzipFile("", "wb", 1, raw, 0) if name.endswith(".gz") else nullcontext(raw) as file,
    ):
        file.write(b"basket,item\n" if is_csv else b"")
        for batch in stream.order_lines() if is_csv else stream.fimi_lines():
            text = pa.BufferOutputStream()
            pyarrow.csv.write_csv(batch, text, plain)
            file.write(text.getvalue())


def _write_table(stream: _Baskets, name: str, db: Any, schema: str | None) -> None:
    files = f"A file's name ends in .parquet, {', '.join(_TEXT_FILES)}."
    if not name.isprintable() or not 0 < len(name.encode()) <= 63 or {*"./"} & {*name}:
        raise InputError(
            f"{name!r} names neither a file nor a table. {files} "
            "A table's name has up to 63 bytes and no dot; its schema goes in --schema."
        )
    if db is None or db == ":memory:":
        raise InputError(f"The table {name!r} needs a database that lasts: give --db. {files}")
    with Database(db, schema).connect(write=True, create=True) as engine:
        engine.prepare_to_write()
        if name.lower() in engine.objects(name.lower()):
            raise InputError(f"There is already a {name!r} in the database. Choose another name.")
        try:
            data = pa.RecordBatchReader.from_batches(LINES, stream.order_lines())
            engine.load(Table(name, shared=True), data)
        except BaseException as error:
            # If CREATE itself failed, a table of that name is someone else's.
            if stream.lines or not isinstance(error, DatabaseError):
                with suppress(MinerError):
                    engine.drop("table", name)
            raise
