"""What every analysis asks of a stored run: its options and its segments."""

from typing import NamedTuple

from miner.errors import DatabaseError, InputError, suggest
from miner.settings import Settings
from miner.store.journal import Journal
from miner.store.views import Views

SEGMENTS_LISTED = 10


class Segment(NamedTuple):
    id: int
    name: str | None
    baskets: int
    min_count: int


def settings_of(views: Views) -> Settings:
    """Only the run's owner can read them."""
    try:
        request = Journal(views.engine, views.record).request()
    except DatabaseError as error:
        if "denied" not in str(error).lower():
            raise
        request = None
    if request is None:
        raise InputError(f"Only the owner of the run {views.record.name!r} can read its options.")
    return Settings.of(request["options"])


def segments_of(views: Views) -> list[Segment]:
    rows = views.engine.rows(views.sql("analysis/segments"))
    return [Segment(int(n), name, int(baskets), int(least)) for n, name, baskets, least in rows]


def one_segment(
    run: str, segments: list[Segment], wanted: str | None, flag: str = "--segment"
) -> Segment:
    """The segment so called. It needs no naming where it is the only one."""
    by_name = {each.name or "": each for each in segments}
    if wanted is None and len(segments) == 1:
        return segments[0]
    if wanted is not None and wanted in by_name:
        return by_name[wanted]
    if [each.name for each in segments] == [None]:
        raise InputError(f"The run {run!r} has no segments: it was not mined with --by.")
    more = len(by_name) - SEGMENTS_LISTED
    listed = ", ".join(map(repr, list(by_name)[:SEGMENTS_LISTED]))
    listed += f" and {more:,} more" if more > 0 else ""
    if wanted is None:
        raise InputError(f"The run {run!r} has segments. Choose one with {flag}: {listed}.")
    hint = suggest(wanted, by_name) or f" Its segments are: {listed}."
    raise InputError(f"The run {run!r} has no segment {wanted!r}.{hint}")


def has_baskets(views: Views) -> bool:
    return "lines" in views.contents.tables


def baskets_are_gone(views: Views) -> str:
    return f"The run {views.record.name!r} was mined with --keep results, so its baskets are gone"
