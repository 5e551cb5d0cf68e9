"""Compares the rules of two runs, or of two segments, by their items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from miner.analysis.book import Book, Counts, at_least, spelt
from miner.analysis.findings import Findings
from miner.analysis.options import CHANGES, Comparison
from miner.analysis.recount import Integers, Name, recount
from miner.analysis.stored import baskets_are_gone, has_baskets, one_segment, segments_of
from miner.engines import Database
from miner.errors import InputError
from miner.listings.stored import reading
from miner.store.catalogue import Record
from miner.store.views import Views

type Stored = tuple[Database, Record]
_KINDS = (*CHANGES, "unchanged")
_UNKNOWN = -1
_ROWS_IN_A_TURN = 5


@dataclass
class Side:
    """One of the two. `whole_run` if its segments are matched with the other's by name."""

    stored: Stored
    book: Book
    whole_run: bool

    @classmethod
    def of(cls, stored: Stored, segment: str | None, flag: str, whole_run: bool) -> Side:
        with reading(*stored) as engine:
            views = Views(engine, stored[1])
            if whole_run:
                return cls(stored, Book(views), True)
            chosen = one_segment(views.record.name, segments_of(views), segment, flag)
            return cls(stored, Book(views, chosen), False)

    def names(self) -> list[Name]:
        return self.book.names if self.whole_run else [(None, t) for _, t in self.book.names]

    def sizes(self, names: list[Name]) -> Integers:
        """The number of baskets here in the segment of each name, from place 1."""
        sizes = {each.name if self.whole_run else None: each.baskets for each in self.book.segments}
        return np.array([0, *(sizes.get(segment, 0) for segment, _ in names)], np.int64)

    def recount(self, names: list[Name], members: Integers, notes: list[str]) -> Integers:
        """For itemsets that are not frequent here."""
        if not self.whole_run:
            names = [(self.book.segments[0].name, text) for _, text in names]
        with reading(*self.stored) as engine:
            views = Views(engine, self.stored[1])
            if has_baskets(views):
                return recount(views, names, members)
        notes.append(f"{baskets_are_gone(views)}, and some of its counts are left empty.")
        return np.full(len(members), _UNKNOWN)


class Both:
    """The items, itemsets and rules of two sides, each once."""

    def __init__(self, old: Side, new: Side) -> None:
        # The new side comes first, so that its labels are the ones shown.
        first: dict[Name, int] = {}
        listed = new.names() + old.names()
        for n, name in enumerate(listed):
            first.setdefault(name, n)
        shown = [new.book.shown, old.book.shown]
        if shown[0].type != shown[1].type:
            shown = [side.book.labels.cast(pa.string()) for side in (new, old)]
        self.shown = pa.concat_arrays(shown)
        self.names = listed
        same = np.array([0, *(first[name] + 1 for name in listed)], np.int32)

        a, b = new.book.members, old.book.members
        members = np.zeros((len(a) + len(b), max(a.shape[1], b.shape[1])), np.int32)
        members[: len(a), : a.shape[1]] = a
        members[len(a) :, : b.shape[1]] = np.where(b > 0, b + len(new.book.names), 0)
        members = same[members]
        keys = np.sort(members, axis=1).view(f"V{members.itemsize * members.shape[1]}")
        _, firsts, rows = np.unique(keys.ravel(), return_index=True, return_inverse=True)
        self.members = members[firsts]
        self.new_itemsets, self.old_itemsets = rows[: len(a)], rows[len(a) :]

        pairs = ((self.new_itemsets, new.book), (self.old_itemsets, old.book))
        rules = np.hstack([own[np.stack([k.whole, k.left, k.right])] for own, k in pairs])
        keys = rules[1] * len(firsts) + rules[2]
        _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
        self.rules = rules[:, firsts]  # the itemsets of the whole, the left and the right
        self.in_new = firsts < len(new.book.whole)
        self.in_old = np.bincount(rows[len(new.book.whole) :], minlength=len(firsts)) > 0

    def counts(self, side: Side, own: Integers, notes: list[str]) -> Counts:
        """Every rule's counts on one side: stored where they can be, and otherwise counted."""
        counts = np.full(len(self.members), _UNKNOWN)
        counts[own] = side.book.counts
        needed = np.unique(self.rules[counts[self.rules] == _UNKNOWN])
        if len(needed):
            counts[needed] = side.recount(self.names, self.members[needed], notes)
        x, a, c = counts[self.rules]
        return Counts(x, a, c, side.sizes(self.names)[self.members[self.rules[0], 0]])


def diff(old_run: Stored, new_run: Stored, wanted: Comparison) -> Findings:
    old, new = _sides(old_run, new_run, wanted)
    both = Both(old, new)
    notes: list[str] = []
    if len({"ancestors" in record.contents.tables for _, record in (old_run, new_run)}) > 1:
        notes.append("Only one run has a taxonomy. In the other, no basket holds a category.")
    before = both.counts(old, both.old_itemsets, notes)
    after = both.counts(new, both.new_itemsets, notes)

    gain = after.x * before.a - before.x * after.a
    moved = at_least(abs(gain), before.a * after.a, wanted.min_change)
    tests = [~both.in_old, ~both.in_new, moved & (gain > 0), moved & (gain < 0)]
    changes = np.select(tests, list(range(len(CHANGES))), len(CHANGES))
    summary = dict(zip(_KINDS, np.bincount(changes, minlength=len(_KINDS)).tolist(), strict=True))
    segments = pa.array([None, *(segment for segment, _ in both.names)], pa.string())

    def columns(rules: Integers) -> dict[str, pa.Array]:
        _, left, right = both.members[both.rules[:, rules]]
        return {
            "change": pa.array(CHANGES).take(changes[rules]),
            "segment": segments.take(left[:, 0]),
            "antecedent": spelt(left, both.shown),
            "consequent": spelt(right, both.shown),
            **before[rules].columns("old_", before.x[rules] == _UNKNOWN),
            **after[rules].columns("new_", after.x[rules] == _UNKNOWN),
        }

    rules = _in_order(changes, before, after, wanted.change or CHANGES)
    return Findings(new_run[0], rules[: wanted.limit], columns, summary, sorted(set(notes)))


def _in_order(changes: Integers, before: Counts, after: Counts, kinds: Sequence[str]) -> Integers:
    """The kinds take turns, so that the first page shows each.

    Within a kind, a change in confidence is weighted by support, as small counts swing by chance.
    """
    was, now = (np.nan_to_num(np.where(c.x < 0, 0, c.confidence)) for c in (before, after))
    rules = np.argsort(-abs(now - was) * np.fmax(before.support, after.support), kind="stable")
    groups = [rules[changes[rules] == n] for n, kind in enumerate(CHANGES) if kind in kinds]
    turns = np.concatenate([np.arange(len(group)) // _ROWS_IN_A_TURN for group in groups])
    return np.concatenate(groups)[np.argsort(turns, kind="stable")]


def _sides(old: Stored, new: Stored, wanted: Comparison) -> tuple[Side, Side]:
    chosen = [wanted.segment if s is None else s for s in (wanted.old_segment, wanted.new_segment)]
    whole = chosen == [None, None] and old[1].contents.segmented == new[1].contents.segmented
    if wanted.segment is not None and None not in (wanted.old_segment, wanted.new_segment):
        raise InputError("Give --segment, or --old-segment and --new-segment, but not all three.")
    return (
        Side.of(old, chosen[0], "--old-segment", whole),
        Side.of(new, chosen[1], "--new-segment", whole),
    )
