"""The flags that commands share."""

import shlex
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from miner.settings.options import Options, flag

type Command = Callable[..., Any]
DEFAULT_DB = "miner.duckdb"

db = click.option(
    "--db",
    metavar="DB",
    envvar="MINER_DB",
    default=DEFAULT_DB,
    help=f"A DuckDB file or a SQLAlchemy URL (default: MINER_DB, else {DEFAULT_DB}).",
)
schema = click.option("--schema", metavar="NAME", help="The schema of the run's objects.")


def name[F: Command](about: str = "The run (default: the latest).") -> Callable[[F], F]:
    return click.option("--name", metavar="NAME", help=about)


def stored_run[F: Command](command: F) -> F:
    return db(schema(name()(command)))


def output[F: Command](command: F) -> F:
    formats = click.Choice(["table", "csv", "json", "parquet"])
    about = "table shows the top rows; the others give all. The default follows --output's suffix."
    command = click.option("--output", type=Path, metavar="FILE", help="Write to a file.")(command)
    return click.option("--format", type=formats, help=about)(command)


def reporting[F: Command](command: F) -> F:
    formats, about = click.Choice(["table", "json"]), "How to print the run's summary."
    quiet = "Print only errors, and what --format json asks for."
    command = click.option("--quiet", "-q", is_flag=True, help=quiet)(command)
    return click.option("--format", type=formats, default="table", help=about)(command)


def declared[F: Command](
    options: type[Options],
    only: Collection[str] | None = None,
    shown: Collection[str] | None = None,
) -> Callable[[F], F]:
    """A flag for each option. Values pass through as text, to be checked where Python's are.

    Those that are not `shown` stay out of the help, and are there to be refused with a reason.
    """

    def add(command: F) -> F:
        for each in reversed(fields(options)):
            if only is None or each.name in only:
                command = click.option(
                    flag(each.name),
                    metavar=each.metadata["metavar"],
                    help=each.metadata["about"],
                    multiple=isinstance(each.default, tuple),
                    is_flag=each.default is False,
                    default=None,
                    hidden=shown is not None and each.name not in shown,
                )(command)
        return command

    return add


def place(database: str, schema: str | None) -> str:
    """The flags that reach the same runs again. A URL is left out, as it may hold a password."""
    source = click.get_current_context().get_parameter_source("db")
    given = source == click.core.ParameterSource.COMMANDLINE and database != DEFAULT_DB
    words = f" --db {'URL' if '://' in database else shlex.quote(database)}" if given else ""
    return words + (f" --schema {shlex.quote(schema)}" if schema else "")
