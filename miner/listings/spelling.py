"""Turns itemset ids into arrays of the user's items."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from miner.engines.arrays import as_int32, as_numpy
from miner.store.views import Views

_INTEGERS = ("_id", "_count", "size", "baskets", "rank", "items", "antecedent", "consequent")


def schema_of(columns: Sequence[str]) -> pa.Schema:
    """The types of a listing, whichever engine it comes from. Items are still ids here."""

    def kind(name: str) -> pa.DataType:
        if name.endswith(("segment", "label")):
            return pa.string()
        return pa.int64() if name.endswith(_INTEGERS) else pa.float64()

    return pa.schema((name, kind(name)) for name in columns)


def typed(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Gives the usual types to rows that hold items in their own."""
    fields = [
        usual if not own.name.endswith("item") else own.with_type(_item_type(own.type))
        for own, usual in zip(batch.schema, schema_of(batch.schema.names), strict=True)
    ]
    return batch.cast(pa.schema(fields))


def _item_type(found: pa.DataType) -> pa.DataType:
    """A driver tells no type where there are no rows."""
    return pa.string() if found == pa.null() else found


class Speller:
    def __init__(self, views: Views, ids: list[int] | None, *, apart: bool = False) -> None:
        """For these itemsets, or for all. `apart` adds the item to a label that several share."""
        engine, longest = views.engine, views.contents.longest
        known = engine.arrow(views.sql("listings/spelling_items", apart=apart))
        found, *columns = engine.integers(views.sql("listings/spelling_sets", ids=ids), longest + 1)
        order = np.argsort(found)
        members = np.stack(columns, axis=1)[order]
        places = np.searchsorted(np.array(known["item_id"].to_pylist()), members[members > 0])
        starts = np.concatenate([[0], np.cumsum((members > 0).sum(axis=1))])
        items = known["item"].combine_chunks()
        items = items.cast(_item_type(items.type))
        self._ids = found[order]
        self._lists = pa.ListArray.from_arrays(as_int32(starts), items.take(as_int32(places)))

    def spelt(self, batch: pa.RecordBatch, names: Sequence[str]) -> pa.RecordBatch:
        for name in names:
            lists = self._lists.take(as_int32(np.searchsorted(self._ids, as_numpy(batch[name]))))
            batch = batch.set_column(batch.schema.get_field_index(name), name, lists)
        return batch
