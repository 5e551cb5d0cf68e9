"""Baskets that Python iterates over, and other streams that can be read only once.

They go through scratch Parquet files, in bounded memory and on the caller's own thread.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from miner.errors import InputError
from miner.sources.rows import Rows, Space

_BASKETS_AT_ONCE = 1 << 16


def iterable_rows(baskets: Iterable[Any], space: Space) -> Rows:
    return batch_rows(_batches(iter(baskets), may_be_flags=space.reading.layout is None), space)


def basket_column(baskets: Iterable[Any]) -> pa.Array:
    return _array([_listed(basket) for basket in baskets])


def batch_rows(batches: Iterable[pa.RecordBatch], space: Space) -> Rows:
    """A file for each run of batches with one schema: the first baskets may all be empty."""
    paths, writer = [], None
    for batch in batches:
        if writer is None or writer.schema != batch.schema:
            if writer is not None:
                writer.close()
            paths.append(space.scratch_file())
            writer = space.enter_context(pq.ParquetWriter(paths[-1], batch.schema))
        writer.write_batch(batch)
    if writer is None:
        raise InputError(
            "The source is empty: there are no baskets to mine. If it reads from the connection "
            "that is passed as db, let it read from a cursor() of its own."
        )
    writer.close()
    files = space.file_list(paths)
    relation = f"read_parquet({files}, union_by_name = true, hive_partitioning = false) as source"
    return Rows.of(space.duckdb, relation, writer.schema.names)


def _batches(baskets: Iterator[Any], *, may_be_flags: bool) -> Iterator[pa.RecordBatch]:
    kinds: set[str] = set()
    while chunk := [
        b if type(b) is list else _listed(b) for b in islice(baskets, _BASKETS_AT_ONCE)
    ]:
        lists = _array(chunk)
        kind = lists.type.value_type
        if pa.types.is_nested(kind):
            raise InputError("An item must be text, a number or a date, not a collection.")
        if may_be_flags and not kinds and _are_flags(chunk):
            raise InputError(
                "Every row holds only 0 and 1, as in a one-hot matrix. Pass a frame or a NumPy "
                'array with layout="onehot"; or layout="baskets" if 0 and 1 are the items.'
            )
        if not pa.types.is_null(kind):
            kinds.add("number" if pa.types.is_integer(kind) else str(kind).split("(")[0])
        if len({"number" if each == "double" else each for each in kinds}) > 1:
            raise _mixed(kinds)
        yield pa.record_batch([lists], ["items"])


def _are_flags(chunk: list[list[Any]]) -> bool:
    width = len(chunk[0])
    plain = all(len(row) == width and set(row) <= {0, 1} for row in chunk)
    return plain and width > 1 and {item for row in chunk for item in row} == {0, 1}


def _listed(basket: Any) -> list[Any]:
    if basket is None or (isinstance(basket, float) and basket != basket):
        return []
    if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
        raise InputError(
            f"A basket must be a list, tuple or set of items, not {type(basket).__name__}: "
            f"{basket!r:.60}. Pass rows with named columns as a data frame."
        )
    return list(basket)


def _array(chunk: list[list[Any]]) -> pa.Array:
    try:
        lists = pa.array(chunk, from_pandas=True)
        # Arrow would take True for 1.0, and text for bytes.
        if lists.type.value_type not in (pa.float64(), pa.binary()):
            return lists
    except pa.ArrowException, OverflowError, UnicodeError, TypeError:
        pass
    chunk = [[None if isinstance(x, str) and not x else x for x in basket] for basket in chunk]
    kinds = {type(item).__name__ for basket in chunk for item in basket} - {"NoneType"}
    if {"bool", "float"} <= kinds or {"str", "bytes"} <= kinds:
        raise _mixed(kinds)
    try:
        return pa.array(chunk, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError) as error:
        if len(kinds) > 1:
            raise _mixed(kinds) from None
        raise InputError(f"These items cannot be stored; convert them to str. {error}") from None


def _mixed(kinds: set[str]) -> InputError:
    return InputError(
        f"The items are of several types ({', '.join(sorted(kinds))}), and a column holds one. "
        "Convert them all to str."
    )
