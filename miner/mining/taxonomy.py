"""Rules across levels: each basket also holds the ancestors of its items."""

import re
from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from miner.errors import InputError, LimitError
from miner.mining.given import given_pairs
from miner.store.workspace import Workspace

MOST_ANCESTRIES = 20_000_000  # pairs of an item and an ancestor


def ancestors_of(edges: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """
    >>> sorted(ancestors_of([("jacket", "outerwear"), ("outerwear", "clothes")])["jacket"])
    ['clothes', 'outerwear']
    """
    parents = defaultdict(set)
    for child, parent in sorted(edges):
        parents[child].add(parent)
    try:
        from_the_top = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = " → ".join(reversed(error.args[1]))
        raise InputError(f"--taxonomy has a cycle: {cycle}.") from None
    ancestors: dict[str, set[str]] = {}
    total = 0
    for item in from_the_top:
        ancestors[item] = parents[item].union(*(ancestors[parent] for parent in parents[item]))
        total += len(ancestors[item])
        if total > MOST_ANCESTRIES:
            raise LimitError(f"--taxonomy gives items over {MOST_ANCESTRIES:,} ancestors in all.")
    return ancestors


def inherit(work: Workspace, source: str) -> str:
    """The source's lines with those of the ancestors. Items stay integers if all of them are."""
    import pyarrow as pa

    select = given_pairs(work, "taxonomy", ("child", "parent"))
    ancestors = ancestors_of(work.engine.rows(select))
    work.create("own_lines", "prepare/store", source=source, scratch=True)
    if repeats := int(work.rows("prepare/repeats")[0][0]):
        work.note_repeats(repeats)

    # Text sorts after numbers where a column mixes them. Not every type has a MAX.
    last = f"select item from {work.table('own_lines')} where item is not null order by item desc"
    whole = [type(item) for (item,) in work.engine.rows(f"{last} limit 1")] == [int]
    integers = whole and all(re.fullmatch(r"0|-?[1-9]\d{0,17}", a) for a in ancestors)
    pairs = [(item, ancestor) for item, above in ancestors.items() for ancestor in above]
    kind = pa.int64() if integers else pa.string()
    columns = [pa.array([pair[n] for pair in pairs], pa.string()).cast(kind) for n in (0, 1)]
    loaded = pa.table(columns, names=["item", "ancestor"])
    work.load("loaded_ancestors", loaded.to_reader(), scratch=True)
    work.create("ancestors", "prepare/ancestors", integers=integers, keys=["item"])

    extended = work.sql("prepare/inherit", integers=integers, valued=bool(work.settings.value))
    work.contents.item_kind = "integer" if integers else "text"
    return extended
