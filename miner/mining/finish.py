"""The last stage: the table of passes, and what --keep asks for."""

import re
from dataclasses import replace

from miner.counting import Counters
from miner.errors import EmptyResultError
from miner.settings.options import flag
from miner.store.contents import Contents
from miner.store.workspace import Workspace

_RULE_OPTIONS = (
    "min_lift",
    "alpha",
    "antecedent",
    "antecedent_like",
    "consequent",
    "consequent_like",
)


def finish(work: Workspace, counters: Counters) -> None:
    run = work.contents
    work.create("passes", "store/passes", shared=True)
    if work.settings.keep == "all":
        for k in range(1, len(run.passes) + 1):
            counters.setm.extend_to(k)
    elif work.settings.keep == "results":
        work.create("no_lines", "store/empty", part="lines")
    work.release()
    if not run.itemsets:
        work.note("Nothing is frequent" + _best_item(work))
    elif run.longest == 1 and not work.settings.no_rules and work.settings.max_len != 1:
        work.note("No pair of items is frequent, so there are no rules. Lower --min-support.")
    elif not run.rules and not work.settings.no_rules and run.longest > 1:
        given = [
            "min_confidence",
            *(name for name in _RULE_OPTIONS if getattr(work.settings, name)),
        ]
        work.note(f"No rule meets the thresholds. Loosen {' or '.join(map(flag, given))}.")


def check_not_empty(work: Workspace) -> None:
    run, settings = work.contents, work.settings
    found, what = (run.itemsets, "frequent itemset") if settings.no_rules else (run.rules, "rule")
    if settings.fail_if_empty and not found:
        raise EmptyResultError(
            f"There is no {what} in {run.baskets:,} basket{'s' * (run.baskets != 1)}, and "
            "--fail-if-empty is set. Any earlier result is unchanged."
        )


def _best_item(work: Workspace) -> str:
    for label, count, baskets in work.rows("prepare/best_item"):
        return (
            f": the commonest item, {label!r}, reaches {100 * count / baskets:.3g}% "
            f"({count:,} of {baskets:,} baskets). Lower --min-support or --min-count."
        )
    return ": no basket has an item."


def without_passes(contents: Contents) -> Contents:
    """What is left when the baskets and the candidates go."""
    gone = re.compile(r"lines|frequent_ranks|(packed|ranked)_pairs|(c|counts)\d+")
    return replace(contents, tables=[part for part in contents.tables if not gone.fullmatch(part)])
