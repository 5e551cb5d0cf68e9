"""Recommends for a whole table of baskets, inside the database."""

from collections.abc import Generator, Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from miner.analysis.options import Advice
from miner.analysis.other_baskets import copied, reading_like
from miner.analysis.stored import one_segment, segments_of, settings_of
from miner.engines import Database, Engine
from miner.errors import InputError
from miner.listings.listing import Listing
from miner.listings.spelling import Speller
from miner.store.catalogue import Record
from miner.store.outputs import Output
from miner.store.views import Views


class Scores(Listing):
    """What `score` stored, with each rule's sides as arrays, as in other listings."""

    def __init__(self, database: Database, sql: str, record: Record) -> None:
        super().__init__(database, sql)
        self._record = record

    def _read(self, engine: Engine) -> Generator[pa.RecordBatch]:
        speller, sides = Speller(Views(engine, self._record), None), ("antecedent", "consequent")
        for batch in engine.batches(self.sql):
            for side in sides:
                ids = batch[f"{side}_id"].cast(pa.int64())
                batch = batch.set_column(batch.schema.get_field_index(side), side, ids)
            yield speller.spelt(batch, sides)


def score(
    run: Views, baskets: object, into: str, wanted: Advice, options: Mapping[str, Any]
) -> str:
    """Stores the recommendations under a name, and returns a SELECT of them."""
    # Which rows were fit to mine says nothing of which baskets are to be scored.
    mined = replace(settings_of(run), where=None, max_basket_size=None)
    segment = None
    if wanted.segment is not None:
        if options.get("by") is not None:
            raise InputError("Give --segment for all the baskets, or --by, but not both.")
        segment = one_segment(run.record.name, segments_of(run), wanted.segment)
        mined = replace(mined, by=None)
    reading = reading_like(run, mined, baskets, options)
    if reading.by and not mined.by:
        raise InputError(f"The run {run.record.name!r} was not mined with --by.")

    output = Output(run.engine, into)
    longest = max(run.contents.longest - 1, 1)
    with copied(run, baskets, reading) as work:
        values: dict[str, Any] = {"mined": run, "longest": longest, "segment": segment}

        def store(part: str, *keys: str, k: int | str = "") -> None:
            work.create(f"{part}{k}", f"analysis/{part}", keys=keys, scratch=True, k=k, **values)

        store("mined_items", "spelt")
        store("known", "item_id")
        store("held", "basket_id, item_id")
        for k in range(1, longest + 1):
            store("matched", k=k)
        store("offers", "offer_id")
        store("best_offers", "antecedent_id")
        store("best", "offer_id")
        store("keys", "basket_id")
        store("sides", "itemset_id")
        output.replace(work.sql("analysis/scores", top=wanted.top, **values))
    rank = run.engine.dialect.quote("rank")
    return f"select * from {output.view} order by segment is null, segment, basket, {rank}"
