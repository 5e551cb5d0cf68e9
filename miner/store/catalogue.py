"""The append-only list of runs. A run's last entry is its state."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime, timedelta
from secrets import token_hex
from typing import Literal

from miner.engines import Engine
from miner.errors import DatabaseError, InputError
from miner.store.contents import Contents
from miner.templates import render

FORMAT_VERSION = 1
CATALOGUE, RUNS = "miner_catalogue", "miner_runs"
RUN_COLUMNS = (
    *("name", "status", "source", "method", "min_support", "min_count", "min_confidence"),
    *("baskets", "itemsets", "rules", "started_at", "finished_at", "seconds", "run_id"),
)

# A run that was killed stays "running". A "retired" one is replaced, and waits to be dropped.
type Status = Literal["running", "stopped", "complete", "retired", "dropped"]


def now(offset: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + offset).strftime("%Y-%m-%d %H:%M:%S")


@dataclass(frozen=True)
class Record:
    """An entry. Others may read it, so it holds none of the user's SQL."""

    name: str
    source: str
    method: str
    min_support: float | None
    min_confidence: float | None
    run_id: str = field(default_factory=lambda: token_hex(5))
    status: Status = "running"
    started_at: str = field(default_factory=now)
    finished_at: str | None = None
    seconds: float | None = None
    contents: Contents = field(default_factory=Contents)

    @property
    def prefix(self) -> str:
        """Every table of the run starts so, which makes the first entry its record of intent."""
        return f"miner_{self.run_id}_"

    def to(self, status: Status) -> Record:
        return replace(self, status=status)


_FIELDS = [each.name for each in fields(Record)]
_TIMES = ("started_at", "finished_at")
_SHOWN = ("baskets", "min_count", "itemsets", "rules")  # of the contents, for `miner_runs`


class Catalogue:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.table = engine.qualified(CATALOGUE)
        self._found = engine.objects(CATALOGUE, RUNS)
        self.exists = CATALOGUE in self._found
        if self.exists:
            with _shared():
                self._check_format()

    def _check_format(self) -> None:
        columns = {each.name for each in self.engine.columns(f"select * from {self.table}")}
        if not {"format_version", "run_id"} <= columns:
            raise _not_ours(CATALOGUE)
        newest = self.engine.value(f"select max(format_version) from {self.table}")
        if newest is not None and newest > FORMAT_VERSION:
            raise InputError(
                f"The runs here are stored in format {newest}, and this version of the miner "
                f"reads up to format {FORMAT_VERSION}. Upgrade sqlminer."
            )

    def create(self) -> None:
        """Makes the table and `miner_runs`, where they are missing."""
        if RUNS in self._found and CATALOGUE not in (self._found[RUNS] or ""):
            raise _not_ours(RUNS)
        engine = self.engine
        try:
            if not self.exists:
                engine.execute(render("store/catalogue", db=engine.dialect, table=self.table))
            if RUNS not in self._found:
                runs = render("views/runs", catalogue=engine.in_view(CATALOGUE), fields=RUN_COLUMNS)
                with engine.swap():
                    engine.point_view(RUNS, runs, shared=True)
        except DatabaseError:
            before, self._found = self._found, engine.objects(CATALOGUE, RUNS)
            if self._found == before:
                raise
            self.exists = CATALOGUE in self._found  # another first run got there before this one
            self.create()
        self.exists = True

    def records(self, name: str | None = None) -> list[Record]:
        """The state of each run that is not dropped yet, oldest first."""
        if not self.exists:
            return []
        records = []
        for row in self.engine.rows(render("store/records", catalogue=self.table, fields=_FIELDS)):
            values = dict(zip(_FIELDS, row, strict=True))
            if name in (None, values["name"]):
                values["contents"] = Contents.loads(values["contents"])
                for time in _TIMES:
                    values[time] = values[time] and str(values[time])
                records.append(Record(**values))
        return records

    def append(self, *records: Record) -> None:
        """Adds the entries in one statement, so that all take effect or none."""
        entry = self.engine.value(f"select coalesce(max(entry), 0) + 1 from {self.table}")

        def row(record: Record) -> str:
            db, values = self.engine.dialect, vars(record) | {"contents": record.contents.dumps()}
            own = [(db.timestamp if n in _TIMES else db.literal)(v) for n, v in values.items()]
            shown = db.literals([getattr(record.contents, name) for name in _SHOWN])
            return ", ".join([db.literals([FORMAT_VERSION, entry]), *own, shown])

        columns = ", ".join(["format_version", "entry", *_FIELDS, *_SHOWN])
        rows = ", ".join(f"({row(record)})" for record in records)
        with _shared():
            self.engine.execute(f"insert into {self.table} ({columns}) values {rows}")


@contextmanager
def _shared() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        if "denied" not in str(error).lower():
            raise
        raise DatabaseError(
            f"{error}\nThe runs of a schema share {CATALOGUE}. Ask its owner for SELECT and INSERT "
            "on it, or use a --schema of your own."
        ) from None


def _not_ours(name: str) -> InputError:
    return InputError(f"{name} exists, and the miner did not make it. Choose another --schema.")
