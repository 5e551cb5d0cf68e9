"""Whether a run could pass a limit, and what it says when it stops at one."""

from itertools import count
from math import comb

from miner.errors import LimitError
from miner.store.workspace import Workspace


def most_candidates(frequent: int, k: int) -> int:
    """No L(k-1) of this size gives more than all the subsets of a few items (Kruskal, Katona).

    >>> most_candidates(frequent=10, k=3)
    10
    """
    return comb(next(items for items in count(k) if comb(items, k - 1) >= frequent), k)


def too_many_candidates(work: Workspace, k: int) -> LimitError:
    other = "--max-basket-size" if k == 2 else f"--max-len {k - 1}"
    if k > 2 and work.contents.on_the_fly:
        other += ", choose another --method that prunes"
    return LimitError(
        f"Pass {k} would take the run past {work.settings.max_candidates:,} stored candidates"
        f"{_segment_at_fault(work, k - 1)}. Raise --min-support or --min-count, set {other}, "
        "or raise --max-candidates."
    )


def too_many_rules(work: Workspace, m: int) -> LimitError:
    other = f"--max-consequent {m - 1}" if m > 1 else "--max-len"
    return LimitError(
        f"The run would have more than {work.settings.max_rules:,} rules"
        f"{_segment_at_fault(work, work.contents.longest)}. Raise --min-confidence or "
        f"--min-support, set {other}, or raise --max-rules."
    )


def _segment_at_fault(work: Workspace, k: int) -> str:
    if not work.contents.segmented:
        return ""
    segment, baskets, min_count = work.rows("candidates/largest_segment", k=k)[0]
    return (
        f", most of all in the segment {'NULL' if segment is None else repr(segment)}, where an "
        f"itemset needs only {min_count:,} of {baskets:,} baskets"
    )
