"""Says why a filter finds less than the user may expect."""

from collections.abc import Iterator

from miner.errors import suggest
from miner.listings.filters import Filter, RuleFilter, SetFilter
from miner.store.views import Views


def notes_on(views: Views, wanted: Filter, item: str | None) -> Iterator[str]:
    items = [] if item is None else [item]
    if isinstance(wanted, SetFilter):
        items += wanted.containing
    if isinstance(wanted, RuleFilter):
        items += wanted.antecedent + wanted.consequent
        mined = views.record.min_confidence
        if mined is None:
            yield "The run was mined with --no-rules."
        elif wanted.min_confidence is not None and float(wanted.min_confidence) < mined:
            yield f"The run was mined with --min-confidence {mined:g}, and has no weaker rules."
    if items:
        yield from _on_items(views, items)
    if wanted.segment:
        yield from _on_segments(views, wanted.segment)


def _on_items(views: Views, items: list[str]) -> Iterator[str]:
    def names(**which: bool) -> set[str]:
        rows = views.engine.rows(views.sql("listings/known_items", **which))
        return {name for row in rows for name in row}

    frequent = names(frequent=True)
    missing = [item for item in dict.fromkeys(items) if item not in frequent]
    known = names() if missing else set()
    for item in missing:
        if item in known:
            yield f"{item!r} is in too few baskets to be frequent. Lower --min-support to see it."
        else:
            yield f"The run has no item {item!r}.{suggest(item, known)}"


def _on_segments(views: Views, segments: tuple[str, ...]) -> Iterator[str]:
    known = {name or "" for name, *_ in views.engine.rows(views.sql("views/segments"))}
    for segment in dict.fromkeys(segments):
        if segment not in known:
            near = suggest(segment, known) if views.contents.segmented else " It has no --by."
            yield f"The run has no segment {segment!r}.{near}"
