"""The commands that mine, and the summary that they print."""

import json
import shlex
import shutil
import textwrap
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import astuple, fields
from functools import partial
from typing import TYPE_CHECKING, Any

import click

import miner
from miner.cli import flags
from miner.cli.show import RULE_COLUMNS, table
from miner.cli.terminal import draw, progress, say
from miner.events import Pass
from miner.settings import Settings
from miner.settings.mining import LIMITS

if TYPE_CHECKING:
    from miner import Run


@click.command()
@click.argument("source", required=False)
@flags.db
@flags.schema
@flags.name("The run's name, which starts its views' names (default: the source's).")
@flags.declared(Settings)
@flags.reporting
def mine(source: str | None, format: str, quiet: bool, **options: Any) -> None:
    """Mine a table, a view, a file or --query.

    Every pass is stored in the database. A run of the same name is replaced once the new one is
    complete.

    \b
    miner mine order_lines --db shop.duckdb --basket order_id --item sku --min-support 0.5%
    """
    _report(partial(miner.mine, source, **options), format, quiet)


@click.command()
@flags.db
@flags.schema
@flags.name("The run (default: the latest that is not complete).")
@flags.declared(Settings, only=LIMITS)
@flags.reporting
def resume(format: str, quiet: bool, **options: Any) -> None:
    """Finish a stopped run, from its last stored pass."""
    _report(partial(miner.resume, **options), format, quiet)


@click.command()
@flags.db
@flags.schema
def demo(db: str, schema: str | None) -> None:
    """Make a small shop, mine it, and show what to try next."""
    _report(partial(miner.demo, db, schema=schema))
    place = flags.place(db, schema)
    view = f"{schema}.demo_c3" if schema else "demo_c3"
    say("\nThe shop is the table order_lines. Try next:")
    say(f"  miner rules{place} --containing pasta --sort lift")
    say(f"  miner related{place} beer")
    say(f"  miner passes{place} --show")
    say(f"  miner query{flags.place(db, None)} {shlex.quote(f'select * from {view}')}")
    say(f"  miner mine order_lines{place} --basket order_id --item product --by store")


def _report(job: Callable[..., Run], format: str = "table", quiet: bool = False) -> None:
    with nullcontext(lambda event: None) if quiet else progress() as listener:
        run = job(progress=listener)
    if format == "json":
        say(json.dumps(run.summary()))
    elif not quiet:
        _summarise(run)


def _summarise(run: Run) -> None:
    contents = run.record.contents
    needs = "" if run.min_count is None else f" (in at least {run.min_count:,} baskets)"
    say(
        f"Run {run.name}: {run.baskets:,} baskets, {contents.itemsets:,} frequent itemsets{needs}, "
        f"{contents.rules:,} rules, {run.record.seconds:.2f} s\n"
    )
    draw([each.name for each in fields(Pass)], list(map(astuple, contents.passes)))
    if contents.rules:
        say("\nThe best rules by lift, one for each itemset:\n")
        table(run.rules(sort="lift", one_per_itemset=True, limit=10), RULE_COLUMNS, counted=False)
    say("\nViews to query:")
    width = min(96, shutil.get_terminal_size().columns)
    names = (name.rstrip("0123456789") + "<k>" * name[-1].isdigit() for name in run.views)
    say(
        textwrap.fill(
            ", ".join(dict.fromkeys(names)), width, initial_indent="  ", subsequent_indent="  "
        )
    )
