"""Sources that are Python objects: frames, Arrow data, DuckDB relations and lists of baskets."""

from collections.abc import Iterable, Mapping, Sequence
from secrets import token_hex
from typing import Any

import duckdb

from miner.errors import DatabaseError, InputError
from miner.sources.iterables import batch_rows, iterable_rows
from miner.sources.rows import Rows, Space


def object_rows(source: Any, space: Space) -> Rows:
    import pyarrow as pa

    # Told by name, so that no library is imported that the caller has not used.
    kinds = {(kind.__module__.split(".")[0], kind.__name__) for kind in type(source).__mro__}
    if ("pandas", "DataFrame") in kinds:
        return _pandas(source, space)
    if isinstance(source, duckdb.DuckDBPyRelation):
        return _relation(source, space)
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
    # Otherwise a sample decides the type of a column of objects, and the rest is cast to it.
    space.duckdb.set("pandas_analyze_sample", str(max(len(frame), 1000)))
    return _registered(frame, names, space)


def _relation(relation: duckdb.DuckDBPyRelation, space: Space) -> Rows:
    try:
        return _registered(relation, relation.columns, space)
    except InputError:  # it belongs to another connection
        pass
    try:
        return batch_rows(relation.to_arrow_reader(), space)
    except (duckdb.Error, OSError) as error:
        raise InputError(f"The relation cannot be read: {error}") from None
