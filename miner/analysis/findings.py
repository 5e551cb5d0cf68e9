"""A listing whose rows were worked out here, and not by one SELECT."""

from collections.abc import Callable, Generator, Mapping, Sequence

import pyarrow as pa

from miner.analysis.recount import Integers
from miner.engines import Database
from miner.engines.engine import BATCH_ROWS
from miner.listings.listing import Listing


class Findings(Listing):
    """Also has a `summary` of all that was found, whatever the filters."""

    def __init__(
        self,
        database: Database,
        rows: Integers,
        columns: Callable[[Integers], Mapping[str, pa.Array]],
        summary: Mapping[str, int] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        """`columns` spells out some of the `rows`, which are only numbers until they are read."""
        super().__init__(database, "-- No one SELECT gives these rows.")
        self._rows = rows
        self._columns = columns
        self.summary = dict(summary or {})
        self._notes = list(notes)

    def notes(self) -> list[str]:
        return self._notes

    def batches(self) -> Generator[pa.RecordBatch]:
        for start in range(0, max(len(self._rows), 1), BATCH_ROWS):
            yield pa.record_batch(dict(self._columns(self._rows[start : start + BATCH_ROWS])))

    def page(self, rows: int) -> tuple[pa.Table, int]:
        return pa.table(dict(self._columns(self._rows[:rows]))), len(self._rows)

    def __repr__(self) -> str:
        return f"<Findings: {len(self._rows):,} rows{f', of {self.summary}' * bool(self.summary)}>"
