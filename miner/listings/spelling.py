"""Turns itemset ids into arrays of the user's items."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from miner.store.views import Views

_INTEGERS = ("_id", "_count", "size", "baskets", "items", "antecedent", "consequent")


def schema_of(columns: Sequence[str]) -> pa.Schema:
    """The types of a listing of itemsets or rules, whichever engine it comes from."""

    def kind(name: str) -> pa.DataType:
        if name == "segment":
            return pa.string()
        return pa.int64() if name.endswith(_INTEGERS) else pa.float64()

    return pa.schema((name, kind(name)) for name in columns)


class Speller:
    def __init__(self, views: Views, ids: list[int] | None) -> None:
        """For these itemsets, or for all."""
        engine, longest = views.engine, views.contents.longest
        known = engine.arrow(views.sql("listings/spelling_items"))
        found, *columns = engine.integers(views.sql("listings/spelling_sets", ids=ids), longest + 1)
        order = np.argsort(found)
        members = np.stack(columns, axis=1)[order]
        places = np.searchsorted(np.array(known["item_id"].to_pylist()), members[members > 0])
        starts = np.concatenate([[0], np.cumsum((members > 0).sum(axis=1))]).astype(np.int32)
        items = known["item"].combine_chunks()
        items = items.cast(pa.string()) if items.type == pa.null() else items
        self._ids = found[order]
        self._lists = pa.ListArray.from_arrays(starts, items.take(places))

    def spelt(self, batch: pa.RecordBatch, names: Sequence[str]) -> pa.RecordBatch:
        for name in names:
            lists = self._lists.take(np.searchsorted(self._ids, batch[name].to_numpy()))
            batch = batch.set_column(batch.schema.get_field_index(name), name, lists)
        return batch
