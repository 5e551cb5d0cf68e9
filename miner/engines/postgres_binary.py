"""Integers and arrays of them in PostgreSQL's binary forms, which cost it far less than text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from miner.engines.arrays import as_int32, as_numpy

_COPY_START, _COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_ARRAY_HEADER = 20  # bytes; then comes each element's length and value
_INTEGER_OID = 23


def sent_arrays(arrays: Sequence[bytes]) -> pa.ListArray:
    """From what `array_send` gives for arrays of integers, none empty or with a NULL."""
    bodies = [memoryview(array)[_ARRAY_HEADER:] for array in arrays]
    element = np.dtype([("length", ">i4"), ("value", f">i{int.from_bytes(bodies[0][:4])}")])
    ends = np.cumsum([0, *map(len, bodies)]) // element.itemsize
    values = np.frombuffer(b"".join(bodies), element)["value"]
    return pa.ListArray.from_arrays(ends.astype(np.int32), values.astype(np.int64))


def can_encode(batch: pa.RecordBatch) -> bool:
    kinds = (pa.int32(), pa.list_(pa.int32()))
    return all(column.type in kinds and not column.null_count for column in batch.columns)


def encoded(batch: pa.RecordBatch) -> bytes:
    """The input of a binary COPY. No list may hold a NULL."""
    each = np.arange(len(batch) + 1)
    parts = []
    for column in batch.columns:
        if pa.types.is_list(column.type):
            ends = as_numpy(column.offsets)
            sizes = np.diff(ends)
            # Its bytes, one dimension, no NULL, its type, its size, and its first index.
            parts.append(_words(each, _ARRAY_HEADER + 8 * sizes, 1, 0, _INTEGER_OID, sizes, 1))
            parts.append(_words(ends - ends[0], 4, as_numpy(column.flatten())))
        else:
            parts.append(_words(each, 4, as_numpy(column)))
    rows = pc.binary_join_element_wise(batch.num_columns.to_bytes(2), *parts, b"")
    return b"".join([_COPY_START, rows.buffers()[2][: rows.total_values_length], _COPY_END])


def _words(ends: NDArray[Any], *columns: int | NDArray[Any]) -> pa.Array:
    """Records of big-endian words, as bytes. Value n has those from `ends[n]` to `ends[n + 1]`."""
    records = np.empty((ends[-1], len(columns)), ">i4")
    for n, column in enumerate(columns):
        records[:, n] = column
    offsets = as_int32(ends * 4 * len(columns)).buffers()[1]
    return pa.Array.from_buffers(pa.binary(), len(ends) - 1, [None, offsets, pa.py_buffer(records)])
