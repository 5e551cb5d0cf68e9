"""The commands that list and remove runs."""

from pathlib import Path

import click

import miner
from miner.cli import flags
from miner.cli.show import show
from miner.cli.terminal import tell


@click.command()
@flags.db
@flags.schema
@flags.output
def runs(db: str, schema: str | None, format: str | None, output: Path | None) -> None:
    """List the runs in a database."""
    columns = ["name", "status", "baskets", "min_count", "min_confidence", "itemsets", "rules"]
    show(miner.runs(db, schema=schema), format, output, [*columns, "started_at"], rows=1000)


@click.command()
@flags.db
@flags.schema
@flags.name("The run to remove.")
def drop(db: str, schema: str | None, name: str | None) -> None:
    """Remove a run's views and tables."""
    miner.drop(db, name, schema=schema)
    tell(f"Dropped the run {name}.")
