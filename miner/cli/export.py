"""The commands that write the job out, to run without Python."""

from pathlib import Path
from typing import Any

import click

import miner
from miner.cli import flags
from miner.cli.terminal import tell
from miner.settings import Settings
from miner.settings.exporting import DBT_DIALECTS, EXPORTED, SCRIPT_DIALECTS

_NAME = "Starts the names of the views (default: the source's)."


def _no_database(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        raise click.UsageError("An export connects to nothing, so it takes --dialect and no --db.")


_DB = click.option("--db", hidden=True, expose_value=False, callback=_no_database)


@click.group()
def export() -> None:
    """Write the whole job as a SQL script, or as dbt models."""


@export.command()
@click.argument("source", required=False)
@click.option("--dialect", type=click.Choice(SCRIPT_DIALECTS), required=True, help="The engine.")
@click.option("--output", type=Path, metavar="FILE", help="Write to a file.")
@flags.schema
@flags.name(_NAME)
@_DB
@flags.declared(Settings, shown=(*EXPORTED, "keep"))
def sql(source: str | None, output: Path | None, **options: Any) -> None:
    """Print the job as one script, without connecting to anything.

    SOURCE is a table or a view. A script cannot loop, so --max-len is needed.

    \b
    miner export sql order_lines --basket order_id --item sku --max-len 4 --dialect postgresql
    """
    from miner.writers.file import replacing

    script = miner.export_sql(source, **options)
    with replacing(output) as file:
        file.write(script.encode())


@export.command()
@click.argument("source", required=False)
@click.option("--dialect", type=click.Choice(DBT_DIALECTS), required=True, help="The engine.")
@click.option("--output", type=Path, metavar="FOLDER", help="Default: models/<name>.")
@flags.name(_NAME)
@_DB
@flags.declared(Settings, shown=EXPORTED)
def dbt(source: str | None, **options: Any) -> None:
    """Write the job as a folder of dbt models, one for each step.

    SOURCE is a model (order_lines), or a source and its table (shop.order_lines). Models cannot
    loop, so --max-len is needed.

    \b
    miner export dbt order_lines --basket order_id --item sku --max-len 4 --dialect duckdb
    """
    tell(f"Wrote the models to {miner.export_dbt(source, **options)}.")
