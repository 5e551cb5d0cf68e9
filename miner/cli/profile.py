"""The command that describes a source before it is mined."""

from typing import TYPE_CHECKING, Any

import click

from miner.cli import flags
from miner.cli.terminal import cell, draw, say, tell
from miner.settings import Reading

if TYPE_CHECKING:
    from miner.analysis.profile import Profile


@click.command()
@click.argument("source", required=False)
@flags.db
@flags.schema
@flags.declared(Reading)
def profile(source: str | None, **options: Any) -> None:
    """Describe the input, and what each support level would cost.

    It ends with a `mine` command that gives a useful number of rules. Without --basket and --item
    it describes the columns and proposes them. Nothing is stored in the database.
    """
    from miner.analysis.profile import profile  # DuckDB is slow to import

    found = profile(source, **options)
    for note in found.notes:
        tell(note)
    if found.baskets:
        _describe_baskets(found)
    else:
        _describe_columns(found)
    say(f"  {found.command}")


def _describe_columns(found: Profile) -> None:
    if found.columns:
        rows = [(c.name, c.filled, c.distinct, (c.example or "")[:40]) for c in found.columns]
        say(f"The columns, in the first {max(c.filled for c in found.columns):,} rows:\n")
        draw(["column", "filled", "distinct", "example"], rows)
        say()
    say("These options look right. Give them to `miner profile` to choose thresholds, or run:")


def _describe_baskets(found: Profile) -> None:
    def share(baskets: int) -> float:
        return baskets / found.baskets

    say(f"{found.baskets:,} baskets, {found.items:,} items, {found.lines:,} lines")
    say(
        f"Rows that repeat an item: {found.repeats:,}; with no item: {found.missing_items:,}; "
        f"with no basket key: {found.missing_keys:,}"
    )
    say(f"\nItems in a basket ({share(found.lines):.1f} on average):\n")
    sizes = [(f"{a:,}" if a == b else f"{a:,}–{b:,}", n, share(n)) for a, b, n in found.sizes]
    draw(["size", "basket_count", "share"], sizes)
    say("\nThe commonest items:\n")
    draw(["item", "support_count", "support"], [(i, n, share(n)) for i, n in found.commonest])
    if found.everywhere:
        more = len(found.everywhere) - 20
        say(
            "\nIn nearly every basket, so they swell the rules (--exclude leaves one out): "
            + cell(found.everywhere[:20])
            + (f" and {more:,} more" if more > 0 else "")
        )
    say("\nWhat each support level would cost in pass 2:\n")
    draw(
        ["min_support", "min_count", "frequent_items", "candidates", "pairs_to_count"],
        [
            (x.support, x.min_count, x.frequent_items, x.candidate_pairs, x.pairs_to_count)
            for x in found.ladder
        ],
    )
    if found.rules == 0:
        say("\nNo level that was tried gives a rule. For the frequent itemsets, run:")
    else:
        say(f"\nFor about {found.rules:,} rules, run:" if found.rules else "\nStart with:")
