"""Finds the items that a question names."""

from collections.abc import Sequence
from typing import NamedTuple

from miner.analysis.stored import Segment
from miner.errors import InputError, suggest
from miner.settings import Settings
from miner.store.views import Views


class Item(NamedTuple):
    id: int  # 0 if no basket of the segment holds it
    value: str
    label: str
    excluded: bool = False
    on_left: bool = True  # whether the run's constraints allow it there
    on_right: bool = True


def asked_items(
    run: Views, settings: Settings, segment: Segment, names: Sequence[str]
) -> dict[str, Item]:
    """A name is an item's value, or else its label."""
    rows = run.engine.rows(run.sql("analysis/asked", settings=settings, names=names))
    known = [
        Item(int(item_id), value, label, *map(bool, flags))
        for item_id, within, value, label, *flags in rows
        if within == segment.name
    ]
    found = {}
    for name in names:
        meant = [i for i in known if i.value == name] or [i for i in known if i.label == name]
        if len(meant) > 1:
            values = ", ".join(item.value for item in meant)
            raise InputError(f"{name!r} is the label of several items. Name one of: {values}.")
        found[name] = meant[0] if meant else Item(0, name, name)
    return found


def why_unknown(run: Views, name: str) -> str:
    known = {text for row in run.engine.rows(run.sql("analysis/seen")) for text in row[2:4]}
    if name in known:
        return f"No basket of this segment holds {name!r}."
    return f"The run has no item {name!r}.{suggest(name, known)}"
