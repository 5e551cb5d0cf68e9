"""The commands that print a stored run. They open the database read-only."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import miner
from miner.cli import flags
from miner.cli.show import RULE_COLUMNS, show, table
from miner.cli.terminal import say, tell
from miner.errors import InputError
from miner.listings.filters import ItemsetFilter, RelatedFilter, RuleFilter
from miner.settings.values import count

if TYPE_CHECKING:
    from miner import Run

LECTURE_ROWS = 50


def opened(options: dict[str, Any]) -> Run:
    """Takes --db, --schema and --name out of the options."""
    name = options.pop("name")
    run = miner.open_run(options.pop("db"), name, schema=options.pop("schema"))
    if name is None:
        tell(f"Showing the latest run, {run.name}.")
    return run


def _rows(filters: dict[str, Any]) -> int | None:
    return count(filters["limit"]) if filters["limit"] else None


@click.command()
@flags.stored_run
@click.option("--show", "lay_out", is_flag=True, help="Lay out each pass, as the lecture does.")
@flags.output
def passes(lay_out: bool, format: str | None, output: Path | None, **options: Any) -> None:
    """Print the size and the time of each pass."""
    run = opened(options)
    if not lay_out:
        show(run.passes(), format, output, rows=100)
        return
    if output or format not in (None, "table"):
        raise InputError("--show is for reading. To export a pass, use `miner query`.")
    for each in run.record.contents.passes:
        k = each.k
        items = ["segment", *(f"item{n}" for n in range(1, k + 1))]
        candidates = run.candidates(k)
        say(f"\nPass {k}\n".lstrip("\n" * (k == 1)))
        if each.pruned:
            say(f"Joined, then pruned ({run.name}_pruned{k})")
            table(run.pruned(k), [*items, "missing"], LECTURE_ROWS)
            say()
        made = ", made on the fly" * (k > 1 and run.record.contents.on_the_fly)
        say(f"C{k} ({run.name}_c{k}){made}")
        table(candidates, [*items, "support_count"], LECTURE_ROWS)
        say(f"\nL{k} ({run.name}_l{k})")
        table(run.frequent(k), [*items, "support_count"], LECTURE_ROWS)


@click.command()
@flags.stored_run
@flags.declared(ItemsetFilter)
@flags.output
def itemsets(format: str | None, output: Path | None, **options: Any) -> None:
    """Print the frequent itemsets."""
    run = opened(options)
    listing = run.itemsets(**options)
    columns = ["segment", "items", "size", "support_count", "support"]
    show(listing, format, output, columns, _rows(options))


@click.command()
@flags.stored_run
@flags.declared(RuleFilter)
@flags.output
def rules(format: str | None, output: Path | None, **options: Any) -> None:
    """Print the rules."""
    run = opened(options)
    listing = run.rules(**options)
    show(listing, format, output, [*RULE_COLUMNS, options["sort"] or "lift"], _rows(options))


@click.command()
@click.argument("item", required=False)
@flags.stored_run
@flags.declared(RelatedFilter)
@flags.output
def related(item: str | None, format: str | None, output: Path | None, **options: Any) -> None:
    """Print the items most often bought with each item."""
    run = opened(options)
    listing = run.related(item, **options)
    labelled = "labels" in run.record.contents.tables
    names = ["label", "related_label"] if labelled else ["item", "related_item"]
    columns = ["segment", *names, "rank", "support_count", "confidence", "lift"]
    show(listing, format, output, columns, _rows(options))


@click.command()
@click.argument("select")
@flags.db
@flags.output
def query(select: str, db: str, format: str | None, output: Path | None) -> None:
    """Run exactly one SELECT, read-only, and print it."""
    show(miner.query(select, db), format, output, rows=LECTURE_ROWS)


@click.command()
@flags.stored_run
def sql(**options: Any) -> None:
    """Print each step's SQL as it ran."""
    steps = opened(options).sql()
    if sys.stdout.isatty():
        say(steps)
    else:
        print(steps)
