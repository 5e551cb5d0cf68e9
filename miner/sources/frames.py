"""Sources that are Python objects: frames, Arrow data, DuckDB relations and lists of baskets."""

from collections.abc import Iterable, Mapping, Sequence
from secrets import token_hex
from typing import Any

import duckdb

from miner.errors import DatabaseError, InputError
from miner.sources.iterables import basket_column, batch_rows, iterable_rows
from miner.sources.rows import Rows, Space


def object_rows(source: Any, space: Space) -> Rows:
    import pyarrow as pa

    # Told by name, so that no library is imported that the caller has not used.
    kinds = {(kind.__module__.split(".")[0], kind.__name__) for kind in type(source).__mro__}
    if ("pandas", "DataFrame") in kinds:
        return _pandas(source, space)
    if isinstance(source, duckdb.DuckDBPyRelation):
        return _relation(source, space)
    if ("numpy", "ndarray") in kinds and source.ndim == 2 and space.reading.layout == "onehot":
        source = pa.table({str(n): column for n, column in enumerate(source.__array__().T)})
    if kinds & {("polars", "DataFrame"), ("polars", "LazyFrame")}:
        _refuse_objects(source.collect_schema(), space)
    if ("polars", "LazyFrame") in kinds:
        return _registered(source, source.collect_schema().names(), space)
    if ("polars", "DataFrame") in kinds:
        source = source.to_arrow()
    if isinstance(source, pa.RecordBatch):
        source = pa.Table.from_batches([source])
    if isinstance(source, pa.Table) or ("pyarrow", "Dataset") in kinds:
        return _registered(source, source.schema.names, space)
    if isinstance(source, pa.Array | pa.ChunkedArray):
        return _registered(pa.table({"items": source}), ["items"], space)
    if hasattr(source, "__arrow_c_stream__") and not any(name == "Series" for _, name in kinds):
        return batch_rows(pa.RecordBatchReader.from_stream(source), space)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        hint = " For a dict of baskets, pass its values()." if isinstance(source, Mapping) else ""
        raise InputError(
            "A source is a table's name, a file, a data frame, a select or a list of baskets, "
            f"not {type(source).__name__}.{hint}"
        )
    space.refuse(["basket", "item", "by", "separator"], "a list of baskets, which has no columns")
    if space.reading.layout not in (None, "baskets"):
        space.refuse(["layout"], "a list of baskets")
    return iterable_rows(source, space)


def _registered(frame: object, names: Sequence[str], space: Space) -> Rows:
    try:
        name = space.enter_context(space.duckdb.registered(f"miner_frame_{token_hex(4)}", frame))
        return Rows.of(space.duckdb, f"{name} as source", names)
    except DatabaseError as error:
        raise InputError(f"The frame cannot be read: {error}") from None


def _refuse_objects(schema: Mapping[str, Any], space: Space) -> None:
    """Polars hands over the address of a Python object, not its value."""
    for name, kind in schema.items():
        if str(kind) == "Object" and space.may_mine(name):
            raise InputError(
                f"The column {name!r} holds Python objects. Convert them to lists or text."
            )


def _pandas(frame: Any, space: Space) -> Rows:
    reading = space.reading
    named = {*reading.basket, *reading.item, reading.by} - {None}
    if levels := [n for n in frame.index.names if n in named and n not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [str(name) for name in frame.columns]
    frame = frame.set_axis(names, axis="columns")
    for n, kind in enumerate(frame.dtypes):
        if str(kind).startswith("Sparse"):  # as mlxtend's encoder makes them
            frame.isetitem(n, frame.iloc[:, n].sparse.to_dense())
        elif str(kind) == "object" and space.may_mine(names[n]):
            frame.isetitem(n, _as_lists(frame.iloc[:, n]))
    # Otherwise a sample decides the type of a column of objects, and the rest is cast to it.
    space.duckdb.set("pandas_analyze_sample", str(max(len(frame), 1000)))
    return _registered(frame, names, space)


def _as_lists(column: Any) -> Any:
    """DuckDB would take a set, or a list of mixed types, for the text that Python prints."""
    import pandas as pd

    if not pd.api.types.infer_dtype(column).startswith("mixed"):
        return column
    kinds = set(map(type, column))
    if not any(issubclass(k, Iterable) and not issubclass(k, str | bytes | Mapping) for k in kinds):
        return column
    try:
        lists = basket_column(
            None if blank else b for b, blank in zip(column, column.isna(), strict=True)
        )
    except InputError as error:
        raise InputError(f"The column {column.name!r} cannot be read as baskets. {error}") from None
    return pd.arrays.ArrowExtensionArray(lists)


def _relation(relation: duckdb.DuckDBPyRelation, space: Space) -> Rows:
    try:
        return _registered(relation, relation.columns, space)
    except InputError:  # it belongs to another connection
        pass
    try:
        return batch_rows(relation.to_arrow_reader(), space)
    except (duckdb.Error, OSError) as error:
        raise InputError(f"The relation cannot be read: {error}") from None
