"""Between a driver's rows and Arrow."""

import io
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from miner.engines.engine import Row


def typed_batch(rows: Sequence[Row], schema: pa.Schema) -> pa.RecordBatch:
    columns = zip(*rows, strict=True)
    # Inferred first, since drivers give 0 and 1 for booleans, and decimals for sums.
    arrays = [
        pa.array(values).cast(kind) for values, kind in zip(columns, schema.types, strict=True)
    ]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def inferred_batch(description: Sequence[Any], rows: Sequence[Row]) -> pa.RecordBatch:
    arrays = [_inferred([row[n] for row in rows]) for n in range(len(description))]
    return pa.RecordBatch.from_arrays(arrays, names=[column[0] for column in description])


def _inferred(values: list[Any]) -> pa.Array:
    """Values that share no Arrow type, as in a SQLite column of numbers and text, become text."""
    try:
        if not any(isinstance(value, UUID) for value in values):
            unsigned = any(type(value) is int and value >= 2**63 for value in values)
            return pa.array(values, pa.uint64() if unsigned else None)
    except pa.ArrowException, OverflowError, TypeError:
        pass
    return pa.array([None if value is None else str(value) for value in values], pa.string())


def split_integers(texts: Sequence[str | bytes]) -> pa.ListArray:
    return pc.split_pattern(pa.array(texts, pa.string()), ",").cast(pa.list_(pa.int64()))


def as_csv(batch: pa.RecordBatch) -> bytes:
    """Without a header."""
    sink = io.BytesIO()
    pyarrow.csv.write_csv(batch, sink, pyarrow.csv.WriteOptions(include_header=False))
    return sink.getvalue()


def only_numerals(column: pa.Array) -> bool:
    """Whether it holds integers, or their digits as text, which need no escaping."""
    if column.null_count:
        return False
    if pa.types.is_string(column.type):
        return bool(pc.all(pc.match_substring_regex(column, r"\A[0-9]{1,20}\z")).as_py())
    return bool(pa.types.is_integer(column.type))


def values_list(batch: pa.RecordBatch) -> str:
    """Numerals as the rows of an INSERT. A driver would take ten times as long to spell them."""
    return "(" + as_csv(batch).decode().strip().replace('"', "'").replace("\n", "),(") + ")"


def plain_rows(batch: pa.RecordBatch) -> list[Row]:
    """Rows of the few Python types that every driver binds. NaN becomes NULL."""

    def plain(column: pa.Array) -> list[Any]:
        if pa.types.is_floating(column.type):
            return [value if value == value else None for value in column.to_pylist()]
        as_text = pa.types.is_temporal(column.type) or pa.types.is_decimal(column.type)
        return list((column.cast(pa.string()) if as_text else column).to_pylist())

    return list(zip(*map(plain, batch.columns), strict=True))


def text_rows(batch: pa.RecordBatch) -> list[Row]:
    """The same rows as text to cast from, with bytes in hexadecimal."""

    def text(value: Any) -> str | None:
        if isinstance(value, bytes):
            return value.hex()
        if isinstance(value, float):
            return repr(value).replace("inf", "Infinity")
        return None if value is None else str(value)

    return [tuple(map(text, row)) for row in plain_rows(batch)]
