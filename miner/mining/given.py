"""What options give beside the source: tables of pairs, and the names of items."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from miner.engines import Column, Engine
from miner.errors import InputError, suggest
from miner.settings import Reading, Settings
from miner.sources.lines import open_rows
from miner.sources.origin import format_of, identify
from miner.sources.tables import unterminated
from miner.store.workspace import Workspace

PAIRS = {"labels": "(item, label)", "taxonomy": "(child, parent)"}
_QUERY = re.compile(r"(select|with|from|values)\b(?![-./])|--|/\*|\(\s*select", re.IGNORECASE)


def is_query(given: str) -> bool:
    return bool(_QUERY.match(given))


@contextmanager
def _opened(engine: Engine, settings: Settings, option: str) -> Iterator[tuple[Engine, str, str]]:
    """The engine that reads the option's pairs, their SELECT there, and a note on a file."""
    given = getattr(settings, option).strip()
    try:
        if is_query(given):
            yield engine, unterminated(given), ""
        elif not format_of(Path(given)):
            yield engine, f"select * from {unterminated(given)}", ""
        else:
            with open_rows(Path(given), Reading(), engine) as (rows, space):
                quote = rows.engine.dialect.quote
                columns = ", ".join(f"{field.sql} as {quote(field.name)}" for field in rows.fields)
                yield rows.engine, f"select {columns} from {rows.relation}", " ".join(space.notes)
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None


def _two_columns(engine: Engine, select: str, option: str) -> list[Column]:
    columns = engine.columns(select)
    if len(columns) != 2:
        found = ", ".join(column.name for column in columns)
        raise InputError(f"It needs two columns, {PAIRS[option]}, and has: {found}.")
    if columns[0].name == columns[1].name:
        raise InputError("Give its two columns different names, with AS.")
    return columns


def describe(engine: Engine, settings: Settings, option: str) -> None:
    """Refuses a table, query or file that will not do, before any work."""
    with _opened(engine, settings, option) as (reader, select, _):
        _two_columns(reader, select, option)
        reader.check_privacy(select)


def given_pairs(work: Workspace, option: str, names: tuple[str, str]) -> str:
    """A SELECT of the option's pairs as exact text, under these names."""
    with _opened(work.engine, work.settings, option) as (reader, select, note):
        columns = _two_columns(reader, select, option)
        if note:
            work.note(note)
            given = Path(getattr(work.settings, option).strip())
            work.contents.files += map(str, identify(given, Reading()).files)
            texts = (reader.dialect.text(reader.dialect.quote(c.name), c.kind) for c in columns)
            table = reader.arrow(f"select {', '.join(texts)} from ({select})")
            work.load(f"given_{option}", table.rename_columns(names).to_reader(), scratch=True)
            select = f"select * from {work.table(f'given_{option}')}"
            columns = [Column(name, "text") for name in names]
    return work.sql("prepare/pairs_of", source=select, columns=columns, names=names)


def note_unknown_items(work: Workspace) -> None:
    """Says which options, and which of the names in them, have no effect."""
    settings = work.settings
    for option, part in (("labels", "labels"), ("taxonomy", "ancestors")):
        if work.has(part) and not work.count_up_to(1, "prepare/named_items", part=part):
            work.note(f"--{option} names none of the items. Its first column must hold them.")
    if not (settings.exclude or settings.antecedent or settings.consequent):
        return
    items = work.rows("listings/known_items")
    known = {name for row in items for name in row}
    excluded = {item for (item,) in work.rows("listings/excluded_items")}
    for name in settings.exclude:
        if name not in excluded:
            codes = sorted({item for item, label in items if label == name})
            hint = f" That is the label of {', '.join(map(repr, codes))}: name the item itself."
            near = hint if codes else suggest(name, {item for item, _ in items} | excluded)
            work.note(f"--exclude: there is no item {name!r}.{near}")
    for option in ("antecedent", "consequent"):
        for name in getattr(settings, option):
            if name not in known:
                near = " It is excluded." if name in excluded else suggest(name, known)
                work.note(f"--{option}: the run has no item {name!r}.{near}")
