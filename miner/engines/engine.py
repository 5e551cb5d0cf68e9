"""What the miner asks of a database connection."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from miner.dialects.standard import Column, Dialect
from miner.errors import InputError, MinerError

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import NDArray

type Row = tuple[Any, ...]
BATCH_ROWS = 1 << 17


@dataclass(frozen=True)
class Table:
    """A table to be made."""

    name: str
    keys: Sequence[str] = ()  # lists of columns that rows are looked up by, such as "a, b"
    shared: bool = False  # may get the schema's default grants; otherwise its owner's alone
    scratch: bool = False  # need not outlive the connection
    bulky: bool = False  # so many rows that writing them quickly matters more than their size
    branches: int = 0  # of a SELECT on packed lines, which is a UNION ALL of so many like parts


class Engine(ABC):
    """One open connection, in autocommit. Whatever it changes there is undone on `close`."""

    dialect: Dialect
    schema: str  # where the run's objects go

    begin = "begin"
    transactional_ddl = True
    has_locks = True
    """Whether `claim` keeps other sessions out."""
    rows_per_second: int
    """Roughly how many rows it joins and groups in a second, for choosing a counter."""

    def __init__(self) -> None:
        self.on_close = ExitStack()
        self.comment = ""  # goes in front of each statement, for the database's query log

    def close(self) -> None:
        self.on_close.close()

    def undo_on_close(self, sql: str) -> None:
        def undo() -> None:
            with suppress(MinerError):  # a lost connection has nothing to restore
                self.execute(sql)

        self.on_close.callback(undo)

    def standardise(self) -> None:  # noqa: B027
        """Puts aside the session's settings that would change what a statement returns."""

    @abstractmethod
    def prepare_to_write(self, memory: int | None = None) -> None:
        """Refuses an open transaction, then tunes the session for mining."""

    # Statements

    @abstractmethod
    def rows(self, sql: str) -> list[Row]:
        """Runs one statement, and returns its rows if it has any."""

    def execute(self, sql: str) -> None:
        self.rows(sql)

    def value(self, sql: str) -> Any:
        return self.rows(sql)[0][0]

    @abstractmethod
    def batches(self, sql: str, schema: pa.Schema | None = None) -> Generator[pa.RecordBatch]:
        """The rows of a SELECT in at least one batch. With a schema, every engine streams."""

    def arrow(self, sql: str, schema: pa.Schema | None = None) -> pa.Table:
        import pyarrow as pa

        return pa.Table.from_batches(list(self.batches(sql, schema)))

    def integers(self, sql: str, width: int) -> list[NDArray[Any]]:
        """The columns of a SELECT of integers that are never NULL."""
        import pyarrow as pa

        table = self.arrow(sql, pa.schema((str(n), pa.int64()) for n in range(width)))
        return [column.to_numpy() for column in table.columns]

    @abstractmethod
    def lists(self, select: str, *columns: str, branches: int = 1) -> Generator[list[pa.ListArray]]:
        """Batches of these columns of a SELECT: lists of integers, none empty or NULL."""

    @abstractmethod
    def columns(self, select: str) -> list[Column]:
        """The columns of a SELECT, without running it. Anything but one SELECT is an InputError."""

    @abstractmethod
    def read_only(self) -> AbstractContextManager[None]:
        """Makes the engine itself refuse writes."""

    @contextmanager
    def transaction(self, begin: str | None = None) -> Iterator[None]:
        try:
            self.execute(begin or self.begin)
            yield
            self.execute("commit")
        except BaseException:
            with suppress(MinerError):  # the engine may have rolled back already
                self.execute("rollback")
            raise

    def swap(self) -> AbstractContextManager[None]:
        """For replacing or dropping objects: at once where the engine can, and soon or not at all.

        Readers queue behind a statement that waits for a lock, so it gives up with a BusyError.
        """
        return self.transaction()

    # Names

    def qualified(self, name: str) -> str:
        """An object in the run's schema, as statements name it."""
        return f"{self.dialect.quote(self.schema)}.{self.dialect.quote(name)}"

    def in_view(self, name: str) -> str:
        """The same, as the definition of a view names it."""
        return self.qualified(name)

    @abstractmethod
    def objects(self, *prefixes: str) -> dict[str, str | None]:
        """What has such a name in the run's schema: a view's definition, or None for the rest."""

    @abstractmethod
    def relations(self) -> list[tuple[str, ...]]:
        """The full names of the tables and views in reach."""

    def relations_near(self, parts: Sequence[str]) -> list[tuple[str, ...]]:
        """Those that a dotted name could mean, and their neighbours, where listing all is slow."""
        return self.relations()

    @abstractmethod
    def search_path(self) -> list[tuple[str, ...]]:
        """Where a bare name is looked for, in order: full names without their last part."""

    def files(self) -> list[Path]:
        """Where the database is, if it is a file."""
        return []

    # Work on several cores, where the engine does not share it out itself

    def branches_for(self, rows: int) -> int:
        """Into how many to split a statement over so many rows."""
        return 1

    def stretches(self, table: str) -> list[str]:
        """Conditions that each read only their own part of a table, if it can be split so."""
        return []

    # Tables and views

    def creation(self, table: Table) -> str:
        """The start of the statement that makes a table."""
        return f"create table {self.qualified(table.name)}"

    @abstractmethod
    def create(self, table: Table, select: str) -> int:
        """Stores the rows of a SELECT, and says how many there were."""

    @abstractmethod
    def load(self, table: Table, data: pa.RecordBatchReader) -> None:
        """Stores Arrow data by the engine's bulk path."""

    def point_view(self, name: str, select: str, *, shared: bool) -> None:
        """Makes or replaces a view. Its grants, and the views on it, stay."""
        self.execute(f"create or replace view {self.qualified(name)} as\n{select}")

    def drop(self, kind: str, name: str) -> None:
        self.execute(f"drop {kind} if exists {self.qualified(name)}")

    # Other sessions and other users

    @abstractmethod
    def claim(self, name: str, wait: float) -> bool:
        """Takes a lock on a name that ends on `close`, or with the connection."""

    def is_writing(self, prefix: str) -> bool:
        """Without locks: whether a statement is seen to be making a table whose name starts so."""
        return False

    def dependents(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """What would block dropping these objects, as (the dependent, the object)."""
        return []

    def must_recreate(self, view: str, column: str, select: str) -> bool:
        """Whether a view has to be dropped to give a column the type that the SELECT returns."""
        return False

    def check_privacy(self, sql: str) -> None:  # noqa: B027
        """Refuses to copy the rows of a SELECT to where more users could read them."""


def refuse_open_transaction() -> InputError:
    return InputError(
        "The connection is inside a transaction, and the miner commits its own steps. "
        "Commit or roll back first, or pass the engine (on DuckDB, connection.cursor())."
    )


def not_one_select() -> InputError:
    return InputError("The SQL must be exactly one SELECT.")


def probe(select: str) -> str:
    """A statement with the columns of a SELECT and no rows. Only a SELECT can be nested so."""
    return f"select * from (\n{select}\n) as probed limit 0"
