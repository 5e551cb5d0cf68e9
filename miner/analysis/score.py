"""Recommends for a whole table of baskets, inside the database."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from miner.analysis.options import Advice
from miner.analysis.other_baskets import copied, reading_like
from miner.analysis.stored import one_segment, segments_of, settings_of
from miner.errors import InputError
from miner.store.outputs import Output
from miner.store.views import Views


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
        step: dict[str, Any] = {"mined": run, "longest": longest, "scratch": True}
        work.create("held", "analysis/held", keys=["basket_id, item_id"], segment=segment, **step)
        work.create("offers", "analysis/offers", keys=["offer_id"], **step)
        work.create("best_offers", "analysis/best_offers", keys=["antecedent_id"], **step)
        for k in range(1, longest + 1):
            work.create(f"matched{k}", "analysis/matched", k=k, **step)
        work.create("best", "analysis/best", **step)
        output.replace(work.sql("analysis/scores", top=wanted.top, **step))
    rank = run.engine.dialect.quote("rank")
    return f"select * from {output.view} order by segment is null, segment, basket, {rank}"
