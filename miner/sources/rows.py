"""What every reader gives: rows that SQL can select from, before a layout is applied."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from miner.engines import Database, Engine, Kind, Table
from miner.engines.duckdb import DuckDB
from miner.errors import InputError, suggest
from miner.settings import Reading
from miner.settings.options import flag
from miner.templates import render

_RECORD = r"(?s)(STRUCT|MAP|UNION|row|map)\(.*\)|json"  # PostgreSQL cannot compare its json


@dataclass(frozen=True)
class Field:
    name: str  # as the user knows it
    sql: str  # its value, in a SELECT from the rows
    kind: Kind
    untrimmed: str | None = None  # shorter SQL, for a step that trims the value itself
    is_record: bool = False


@dataclass(frozen=True)
class Rows:
    engine: Engine
    relation: str  # what follows FROM
    fields: Sequence[Field]
    layout: str = "lines"  # unless --layout says otherwise
    is_named: bool = False  # whether `relation` is only the name of a table or a view

    @classmethod
    def of(cls, engine: Engine, relation: str, names: Sequence[str] = ()) -> Rows:
        """`names` are the columns' own, where the engine alters those that differ only in case."""
        columns = engine.columns(f"select * from {relation}")
        fields = [
            Field(
                name,
                engine.dialect.quote(column.name),
                column.kind,
                is_record=bool(re.fullmatch(_RECORD, column.type)),
            )
            for name, column in zip(names or [c.name for c in columns], columns, strict=True)
        ]
        only_lists = [field.kind for field in fields] == ["list"]
        return cls(engine, relation, fields, "baskets" if only_lists else "lines")

    def field(self, name: str) -> Field:
        found = [field for field in self.fields if field.name == name]
        found = found or [field for field in self.fields if folded(field.name) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}. Rename all but one.")
        if not found:
            near = suggest(name, (field.name for field in self.fields))
            raise InputError(f"There is no column {name!r}.{near} {self.listed()}")
        return found[0]

    def listed(self, most: int = 40) -> str:
        names = ", ".join(field.name[:60] for field in self.fields[:most])
        more = len(self.fields) - most
        return f"The columns are: {names}{f' and {more:,} more' if more > 0 else ''}."


class Space(ExitStack):
    """What a reader works with. Its files and registered frames last until it is closed."""

    def __init__(self, reading: Reading, target: Engine) -> None:
        super().__init__()
        self.reading = reading
        self.target = target
        self.notes: list[str] = []
        self.shown: dict[Path, str] = {}  # the user's name for each file that DuckDB reads
        self.hints: list[str] = []  # why the user's SQL may meet text where it expects a number

    @cached_property
    def duckdb(self) -> DuckDB:
        """The engine that reads files and frames."""
        target = self.target
        return target if isinstance(target, DuckDB) else self.enter_context(private_duckdb())

    @cached_property
    def _folder(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="sqlminer-")))

    def scratch_file(self) -> Path:
        return self._folder / token_hex(8)

    def file_list(self, paths: Sequence[Path]) -> str:
        """A SQL list of exactly these files, though DuckDB reads each name as a glob."""
        escapes = str.maketrans({sign: f"[{sign}]" for sign in "[*?"})
        return f"[{self.duckdb.dialect.literals([str(p).translate(escapes) for p in paths])}]"

    def names(self, column: str) -> bool:
        """Whether it is given as --basket, --item or --by."""
        reading = self.reading
        return folded(column) in map(
            folded, filter(None, (*reading.basket, *reading.item, reading.by))
        )

    def may_mine(self, column: str) -> bool:
        """Whether it may give keys or items. Without --item, most layouts take every column."""
        return self.names(column) or not self.reading.item

    def mentions(self, column: str) -> bool:
        """Whether --where or --value may refer to it."""
        sql = f"{self.reading.where or ''} {self.reading.value or ''}"
        return folded(column) in folded(sql).replace('""', '"')

    def refuse(self, options: Sequence[str], what: str) -> None:
        """An option that would have no effect is an error."""
        for name in options:
            if getattr(self.reading, name) not in (None, ()):
                raise InputError(f"{flag(name)} does not apply to {what}.")


def folded(name: str) -> str:
    return name.strip().casefold()


@contextmanager
def private_duckdb() -> Iterator[DuckDB]:
    """In memory, with a scratch folder for what does not fit."""
    with TemporaryDirectory(prefix="sqlminer-") as folder, Database().connect(write=True) as engine:
        assert isinstance(engine, DuckDB)
        engine.execute(f"set temp_directory = {engine.dialect.string(folder)}")
        engine.prepare_to_write()
        yield engine


def as_text(engine: Engine, select: str) -> tuple[str, list[str]]:
    """A SELECT of the same rows as text, and the names of its columns."""
    db, columns = engine.dialect, engine.columns(select)
    texts = {c.name: db.text(db.exact(c.name, c.kind), c.kind) for c in columns}
    relation = f"(\n{select}\n) as s"
    return render("sources/picked", columns=texts, relation=relation, where=None), list(texts)


def copy_as_text(engine: Engine, select: str, to: DuckDB, table: str) -> None:
    """Copies a SELECT's rows in the one type that all engines hand over alike."""
    import pyarrow as pa

    select, texts = as_text(engine, select)
    if engine is to:
        to.create(Table(table), select)
    else:
        schema = pa.schema([(name, pa.string()) for name in texts])
        # Taken in on this thread, since a connection may be tied to it.
        to.execute(f"create table {table} ({', '.join(f'{name} text' for name in texts)})")
        for batch in engine.batches(select, schema):
            with to.registered("batch", pa.Table.from_batches([batch])) as name:
                to.execute(f"insert into {table} select * from {name}")
