"""Integers between NumPy and Arrow. Arrow's own conversions import pandas, which is slow."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def as_numpy(array: pa.Array) -> NDArray[Any]:
    """It must hold no NULL."""
    return np.from_dlpack(array) if len(array) else np.empty(0, np.int64)


def as_int32(values: NDArray[Any]) -> pa.Array:
    data = pa.py_buffer(np.ascontiguousarray(values, np.int32))
    return pa.Array.from_buffers(pa.int32(), len(values), [None, data])
