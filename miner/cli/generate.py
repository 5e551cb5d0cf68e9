"""The command that makes synthetic baskets."""

from typing import Any

import click


@click.command()
@click.argument("output")
@click.option("-D", "--baskets", metavar="N", help="The number of baskets (default: 100000).")
@click.option("-T", "--basket-size", metavar="MEAN", help="Items in a basket (default: 10).")
@click.option("-I", "--pattern-size", metavar="MEAN", help="Items in a pattern (default: 4).")
@click.option("--items", metavar="N", help="The number of items (default: 1000).")
@click.option("--patterns", metavar="N", help="The number of patterns (default: 2000).")
@click.option(
    "--correlation",
    metavar="SHARE",
    help="The mean share of a pattern that comes from the one before (default: 0.5).",
)
@click.option(
    "--corruption",
    metavar="SHARE",
    help="The mean chance that a pattern loses one more item when it is used (default: 0.5).",
)
@click.option("--seed", metavar="N", help="The same seed gives the same baskets (default: 0).")
@click.option(
    "--db",
    metavar="DB",
    envvar="MINER_DB",
    default="miner.duckdb",
    help="For a table: a DuckDB file or a SQLAlchemy URL (default: MINER_DB, else miner.duckdb).",
)
@click.option("--schema", metavar="NAME", help="The schema of the new table.")
def generate(output: str, **options: Any) -> None:
    """Make synthetic baskets, by the method of the Apriori paper.

    OUTPUT is a .parquet or .csv file of order lines (basket, item), a FIMI .dat file (the last
    two also as .gz), or the name of a new table in the database.
    """
    from miner import synthetic  # Numba is slow to import

    given = {name: value for name, value in options.items() if value is not None}
    lines = synthetic.generate(output, **given)
    click.echo(f"Wrote {lines:,} order lines to {output}.", err=True)
