"""What the engines reached through SQLAlchemy share: statements on a DB-API connection."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, ClassVar

import sqlalchemy as sa

from miner.dialects.standard import Column
from miner.engines.engine import BATCH_ROWS, Engine, Row, Table, probe, refuse_open_transaction
from miner.engines.worker import Worker
from miner.errors import BusyError, DatabaseError, InputError, suggest

if TYPE_CHECKING:
    import pyarrow as pa

# One with a zone or nanoseconds is kept as text, since two of them could become one.
PLAIN_TIMESTAMPS = ("timestamp[s]", "timestamp[ms]", "timestamp[us]")


class DriverEngine(Engine):
    """SQL goes to the driver as it is, since SQLAlchemy would read ` :x` in it as a parameter."""

    placeholder = "%s"
    current_schema: str
    all_schemas: str
    column_types: ClassVar[dict[str, str]]
    """The column for each Arrow type, by the start of the type's name."""

    def __init__(self, connection: sa.Connection, schema: str | None) -> None:
        super().__init__()
        self.connection = connection
        self.driver: Any = connection.connection.driver_connection
        self._error = self.driver_errors()
        self._worker = self.on_close.enter_context(Worker(self._try_to_cancel))
        self._in_callers_transaction = connection.in_transaction() or self.driver_in_transaction()
        self.schema_given = schema is not None
        try:
            if not self._in_callers_transaction:
                self.on_close.callback(self._restore, self.autocommit(True))
            self.schema = self._find_schema(schema)
        except BaseException:
            self.close()
            raise

    def driver_errors(self) -> tuple[type[Exception], ...]:
        return (self.connection.dialect.loaded_dbapi.Error,)

    def _restore(self, autocommit: bool) -> None:
        try:
            self.autocommit(autocommit)
        except self._error:
            self.connection.invalidate()

    def _find_schema(self, wanted: str | None) -> str:
        if wanted is None:
            if current := self.value(self.current_schema):
                return str(current)
            raise InputError("The connection has no default schema. Name one with --schema.")
        known: list[str] = [name for (name,) in self.rows(self.all_schemas)]
        for name in sorted(known, key=lambda name: name != wanted):
            if name.lower() == wanted.lower():
                return name
        raise InputError(f"There is no schema {wanted!r} in reach.{suggest(wanted, known)}")

    @abstractmethod
    def autocommit(self, on: bool) -> bool:
        """Sets the driver's mode, and returns the one before."""

    @abstractmethod
    def driver_in_transaction(self) -> bool: ...

    @abstractmethod
    def cancel(self) -> None:
        """Stops the statement that another thread is waiting for."""

    @abstractmethod
    def is_mistake(self, error: Any) -> bool:
        """Whether a driver's error blames the SQL and not the database."""

    @abstractmethod
    def is_busy(self, error: Any) -> bool:
        """Whether a driver's error says that a lock could not be had."""

    def translated(self, error: Exception) -> DatabaseError:
        kind = BusyError if self.is_busy(error) else DatabaseError
        reason = error.args[-1] if len(error.args) == 2 else error  # MySQL's have a number first
        return kind(str(reason).strip() or "The connection was lost.")

    @abstractmethod
    def describe(self, description: Sequence[Any]) -> list[Column]:
        """The columns in a cursor's description."""

    def prepare_to_write(self, memory: int | None = None) -> None:
        if self._in_callers_transaction:
            raise refuse_open_transaction()

    def _try_to_cancel(self) -> None:
        with suppress(*self._error, DatabaseError):
            self.cancel()

    def call[T](self, work: Callable[[], T]) -> T:
        return self.start(work)()

    def start[T](self, work: Callable[[], T]) -> Callable[[], T]:
        """Sets the driver going, and returns what waits for its result."""

        def translating() -> T:
            try:
                return work()
            except self._error as error:
                raise self.translated(error) from error
            except UnicodeError as error:
                raise InputError(f"The connection's encoding cannot carry this: {error}") from None

        return self._worker.start(translating)

    def rows(self, sql: str) -> list[Row]:
        return self._run(sql, _fetched)

    def changed(self, sql: str) -> int:
        return self._run(sql, lambda cursor: int(cursor.rowcount))

    def cursor(self) -> Any:
        return self.driver.cursor()

    def _run[T](self, sql: str, read: Callable[[Any], T]) -> T:
        def run() -> T:
            with closing(self.cursor()) as cursor:
                cursor.execute(self.comment + sql)
                return read(cursor)

        return self.call(run)

    def columns(self, select: str) -> list[Column]:
        try:
            return self.describe(self._run(probe(select), lambda cursor: cursor.description))
        except DatabaseError as error:
            if error.__cause__ and self.is_mistake(error.__cause__):
                raise InputError(str(error).split("\nLINE")[0]) from None
            raise

    @contextmanager
    def read_only(self) -> Iterator[None]:
        if self._in_callers_transaction:
            raise refuse_open_transaction()
        with self.transaction("start transaction read only"):
            yield

    def streaming_cursor(self) -> Any:
        """A cursor that does not hold the whole result."""
        return self.cursor()

    def chunks(self, sql: str, size: int = BATCH_ROWS) -> Iterator[list[Row]]:
        yield from self.fetched(self.call(self.streaming_cursor), sql, size)

    def fetched(self, cursor: Any, sql: str, size: int) -> Generator[list[Row]]:
        """So many rows at a time. It closes the cursor."""
        try:
            self.call(lambda: cursor.execute(self.comment + sql))
            fetched = self.start(lambda: cursor.fetchmany(size))
            while rows := fetched():
                fetched = self.start(lambda: cursor.fetchmany(size))  # while these are used
                yield rows
        finally:
            with suppress(DatabaseError):
                self.call(cursor.close)

    def batches(self, sql: str, schema: pa.Schema | None = None) -> Generator[pa.RecordBatch]:
        import pyarrow as pa

        from miner.engines.arrow import inferred_batch, typed_batch

        if schema is None:
            yield inferred_batch(*self._run(sql, lambda c: (c.description, c.fetchall())))
            return
        rows = None
        for rows in self.chunks(sql):
            yield typed_batch(rows, schema)
        if rows is None:
            yield pa.RecordBatch.from_pylist([], schema)

    def lists(self, select: str, *columns: str, branches: int = 1) -> Generator[list[pa.ListArray]]:
        from miner.engines.arrow import split_integers

        for rows in self.chunks(select, BATCH_ROWS // 8):
            yield [split_integers(texts) for texts in zip(*rows, strict=True)]

    def column_list(self, schema: pa.Schema) -> str:
        """The columns of a CREATE TABLE for Arrow data."""
        quote = self.dialect.quote
        return ", ".join(f"{quote(f.name)} {self.column_type(str(f.type))}" for f in schema)

    def column_type(self, kind: str) -> str:
        """For an Arrow type. One with no match is kept as text."""
        if kind.startswith("decimal"):
            return "decimal" + kind[kind.index("(") :]
        matches = (name for start, name in self.column_types.items() if kind.startswith(start))
        return next(matches, self.column_types["string"])

    def load(self, table: Table, data: pa.RecordBatchReader) -> None:
        name = self.qualified(table.name)
        self.execute(f"create table {name} ({self.column_list(data.schema)})")
        with self.transaction():
            for batch in filter(len, data):
                self.insert(name, batch)
        self.index(table)

    def insert(self, name: str, batch: pa.RecordBatch) -> None:
        from miner.engines.arrow import plain_rows

        if self.placeholder == "%s":
            name = name.replace("%", "%%")
        # A driver sends many rows at once only for a statement that starts with INSERT.
        values = ", ".join([self.placeholder] * len(batch.schema))
        insert = f"insert {self.comment}into {name} values ({values})"
        with closing(self.driver.cursor()) as cursor:
            self.call(lambda: cursor.executemany(insert, plain_rows(batch)))

    @abstractmethod
    def index(self, table: Table) -> None:
        """Readies a table that has just been filled for the joins to come."""

    def exposes(self, other: str, here: str) -> InputError:
        """For an engine whose grants may cover a whole schema."""
        return InputError(
            f"The source is in {other!r}, and whoever can read {here!r} could read the copy of its "
            f"baskets there. Say where the run goes: --schema {other} or --schema {here}."
        )


def _fetched(cursor: Any) -> list[Row]:
    return list(map(tuple, cursor.fetchall())) if cursor.description else []
