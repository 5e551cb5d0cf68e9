"""Rows that are read only when they are asked for."""

from __future__ import annotations  # or inspect.signature() fails on the types imported late

import glob
import os
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from miner.engines import Database, Engine
from miner.errors import InputError
from miner.store.catalogue import Catalogue

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa


class Listing:
    """Iterate over it for a dict per row, convert it with a `to_…` method, or read `.sql`."""

    def __init__(self, database: Database, sql: str) -> None:
        self._database = database
        self.sql = sql
        """A SELECT of these rows, to run in any client."""

    def _read(self, engine: Engine) -> Generator[pa.RecordBatch]:
        return engine.batches(self.sql)

    def batches(self) -> Generator[pa.RecordBatch]:
        """The rows as a stream of at least one Arrow batch."""
        with self._database.connect() as engine:
            yield from self._read(engine)

    def notes(self) -> list[str]:
        """Why the filters may find less than expected, such as an item that is misspelt."""
        return []

    def files(self) -> list[Path]:
        """What an output file must not overwrite: the database, and the sources of its runs."""
        with self._database.connect() as engine:
            records = Catalogue(engine).records()
            sources = [s for record in records for s in (record.source, *record.contents.files)]
            found = engine.files()
        for source in filter(os.path.isabs, sources):
            found += map(Path, [source, *glob.glob(source, recursive=True)])  # noqa: PTH207
        return found

    def page(self, rows: int) -> tuple[pa.Table, int]:
        """The first rows, and how many there are in all."""
        import pyarrow as pa

        first, total = [], 0
        for batch in self.batches():
            if total <= rows:
                first.append(batch.slice(0, rows - total))
            total += len(batch)
        return pa.Table.from_batches(first), total

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with closing(self.batches()) as batches:
            for batch in batches:
                for start in range(0, len(batch), 1024):
                    yield from batch.slice(start, 1024).to_pylist()

    def count(self) -> int:
        return self.page(0)[1]

    def to_arrow(self) -> pa.Table:
        import pyarrow as pa

        return pa.Table.from_batches(list(self.batches()))

    def to_pandas(self) -> pd.DataFrame:
        require("pandas")
        return self.to_arrow().to_pandas()

    def to_polars(self) -> pl.DataFrame:
        require("polars")
        import polars as pl

        return pl.DataFrame(self.to_arrow())

    def to_mlxtend(self) -> pd.DataFrame:
        """Itemsets or rules, with the columns and frozensets of mlxtend's frames."""
        raise InputError("Only itemsets and rules have a form in mlxtend.")

    def __repr__(self) -> str:
        return f"<Listing: {' '.join(self.sql.split())}>"

    def _repr_html_(self) -> str:
        from miner.analysis.notebook import listing_html

        return listing_html(self)


class Query(Listing):
    """One SELECT of the user's, which the engine itself keeps from writing."""

    def _read(self, engine: Engine) -> Generator[pa.RecordBatch]:
        from miner.writers.formats import distinct_names

        with engine.read_only():
            engine.columns(self.sql)
            for batch in engine.batches(self.sql):
                yield batch.rename_columns(distinct_names(batch.schema.names))


def require(library: str) -> None:
    from importlib.util import find_spec

    if not find_spec(library):
        raise InputError(f"That needs {library}. Run: pip install {library}")
