"""The tables of pairs that come with --labels and --taxonomy."""

import re

from miner.engines import Column, Engine
from miner.errors import InputError
from miner.settings import Settings
from miner.store.workspace import Workspace

PAIRS = {"labels": "(item, label)", "taxonomy": "(child, parent)"}


def describe(engine: Engine, settings: Settings, option: str) -> tuple[str, list[Column]]:
    """The option's table or query as a SELECT, and its two columns."""
    given = getattr(settings, option).strip().removesuffix(";")
    is_query = re.match(r"(select|with|from|values)\b|--|/\*|\(\s*select", given, re.IGNORECASE)
    select = given if is_query else f"select * from {given}"
    try:
        columns = engine.columns(select)
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None
    if len(columns) != 2:
        found = ", ".join(column.name for column in columns)
        raise InputError(f"--{option} needs two columns, {PAIRS[option]}, and has: {found}.")
    engine.check_privacy(select)
    return select, columns


def given_pairs(work: Workspace, option: str, names: tuple[str, str]) -> tuple[str, list[Column]]:
    """A SELECT of the option's pairs as exact text, under these names."""
    source, columns = describe(work.engine, work.settings, option)
    return work.sql("prepare/pairs_of", source=source, columns=columns, names=names), columns
