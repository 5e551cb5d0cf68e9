"""Other baskets, read as a run read its own, in a private copy that lasts for one command."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from typing import Any

from miner.analysis.options import READING
from miner.errors import InputError, MinerError, suggest
from miner.events import log
from miner.mining.prepare import code_items, copy_source, sum_up
from miner.settings import Settings
from miner.settings.reading import cuts
from miner.sources import identify, open_lines
from miner.sources.files import FILE_OPTIONS
from miner.sources.origin import format_of
from miner.store.contents import Contents
from miner.store.slot import Slot
from miner.store.views import Views
from miner.store.workspace import Workspace


def reading_like(run: Views, mined: Settings, source: object, given: Mapping[str, Any]) -> Settings:
    """The run's options, but for those that are given and those that only suit its own source."""
    for name in given.keys() - READING:
        raise InputError(f"There is no option {name!r}.{suggest(name, READING)}")
    for column, ranges in map(cuts, mined.bin):
        if isinstance(ranges, int):
            raise InputError(
                f"The run's ranges of {column!r} were fitted to its own rows, and other rows would "
                f"get others. Mine it again with cut points, such as --bin {column}=10,20,50."
            )
    dropped = ["query", "labels", "value", *([] if _same_format(run, source) else FILE_OPTIONS)]
    if isinstance(source, list | tuple):
        dropped += ["basket", "item", "layout", "separator", "where"]
    kept = {name: value for name, value in mined.given().items() if name not in dropped}
    if mined.taxonomy:  # as the run had it, whatever has become of its table or file
        kept["taxonomy"] = f"select item, ancestor from {run.table('ancestors')}"
    return Settings.of(kept | {name: v for name, v in given.items() if v not in (None, ())})


def _same_format(run: Views, source: object) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    named = identify(source, Settings())
    formats = {format_of(file) for file in named.files} - {None}
    return not named.in_database and formats <= {format_of(Path(run.record.source))}


@contextmanager
def copied(run: Views, source: object, settings: Settings) -> Iterator[Workspace]:
    """The copy's tables are named within the run's, so those that a kill leaves go with it."""
    engine, record = run.engine, run.record
    slot = Slot(engine, record.name)
    if engine.has_locks:  # or another command's copy could be in use
        slot.tidy(record)
    inner = replace(record, run_id=f"{record.run_id}_other{token_hex(3)}", contents=Contents())
    work = Workspace(engine, inner, settings, log)
    work.label("other baskets")
    try:
        with open_lines(source, settings, engine) as lines:
            if lines.engine is engine:
                engine.check_privacy(lines.sql)
            copy_source(work, lines)
            code_items(work, lines)
        work.contents.notes += lines.notes
        sum_up(work)
        yield work
    except BaseException:
        with suppress(MinerError):  # the first error is the one to tell
            slot.drop_all(inner)
        raise
    slot.drop_all(inner)
