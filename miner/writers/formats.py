"""Writes a stream of rows as CSV, JSON or Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

import duckdb
import pyarrow as pa

from miner.errors import InputError, MinerError
from miner.writers import OBEYED
from miner.writers.file import replacing
from miner.writers.spelling import Speller

FORMATS = ("csv", "json", "parquet")

Batches = Iterable[pa.RecordBatch]


def write(
    batches: Batches, format: str, path: Path | None, protected: Sequence[Path] = ()
) -> list[str]:
    """Writes at least one batch to a path, or to standard output, and returns notes to show."""
    if format not in FORMATS:
        raise InputError(f"--format {format}: choose one of {', '.join(FORMATS)}.")
    with replacing(path, protected) as file, _private_duckdb() as connection:
        if format == "parquet" and file.isatty():
            raise InputError("Parquet is not for a terminal. Add --output FILE, or use a pipe.")
        rest = iter(batches)
        first = next(rest)
        given = first.schema.names
        names = given if format == "csv" else distinct_names(given)
        rows = (batch.rename_columns(names) for batch in chain([first], rest))
        speller = Speller(connection)
        notes = [
            f"A repeated column {old!r} was written as {new!r}."
            for old, new in zip(given, names, strict=True)
            if old != new
        ]
        try:
            if format == "parquet":
                notes += _parquet(rows, first.rename_columns(names), speller, file)
            else:
                texts = _csv(rows, names, speller) if format == "csv" else _json(rows, speller)
                file.writelines(map(_inert, texts) if file.isatty() else texts)
        except (duckdb.Error, pa.ArrowException) as error:
            raise MinerError(f"These rows cannot be written as {format}: {error}") from error
    if speller.formulas:
        notes.append(
            f"Text that a spreadsheet would run as a formula got a leading apostrophe, in "
            f"{speller.formulas:,} cell{'s' * (speller.formulas > 1)}. "
            "JSON and Parquet keep the exact values."
        )
    return notes


def _private_duckdb() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    return connection.execute("set enable_progress_bar = false")


def distinct_names(names: Sequence[str]) -> list[str]:
    """
    >>> distinct_names(["a", "a", "a_1"])
    ['a', 'a_2', 'a_1']
    """
    chosen: list[str] = []
    for name in names:
        others = (new for n in count(1) if (new := f"{name}_{n}") not in {*names, *chosen})
        chosen.append(next(others) if name in chosen else name)
    return chosen


def _inert(text: bytes) -> bytes:
    """Shows what a terminal would obey, in a spelling that JSON reads back."""
    return OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", text.decode()).encode()


def _csv(batches: Batches, names: Sequence[str], speller: Speller) -> Iterator[bytes]:
    yield speller.header(names)
    yield from map(speller.csv, batches)


def _json(batches: Batches, speller: Speller) -> Iterator[bytes]:
    texts = (speller.json(batch, before=",\n") for batch in batches if len(batch))
    first = next(texts, None)
    if first is None:
        yield b"[]\n"
    else:
        yield from chain([b"[" + first[1:]], texts, [b"\n]\n"])


def _parquet(
    batches: Batches, sample: pa.RecordBatch, speller: Speller, file: BinaryIO
) -> list[str]:
    import pyarrow.parquet as pq

    def fits(field: pa.Field) -> bool:
        try:
            pq.ParquetWriter(pa.BufferOutputStream(), pa.schema([field])).close()
        except pa.ArrowException:
            return False
        return True

    unfit = [field.name for field in sample.schema if not fits(field)]
    schema = pa.schema(f.with_type(pa.string()) if f.name in unfit else f for f in sample.schema)
    with pq.ParquetWriter(file, schema) as writer:
        for batch in batches:
            columns = [speller.text(batch[n]) if n in unfit else batch[n] for n in schema.names]
            writer.write_batch(pa.record_batch(columns, schema=schema))
    return [f"Parquet has no type for the column {n!r}, so it was written as text." for n in unfit]
