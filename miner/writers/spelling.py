"""Spells Arrow data as CSV and JSON, a batch at a time, in a private DuckDB."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import pyarrow as pa

from miner.engines.duckdb import DuckDB

_string = DuckDB.dialect.string
_FORMULA = r"^(?:[\t\r]|\s*[-=+@－＝＋＠])"
_NUMBER = r" *[-+](?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)? *"
_NEEDS_QUOTES = r'^$|[",;\t\r\n]'  # some spreadsheets split at semicolons and tabs
_STRING_OR_NOT_FINITE = r'("(?:[^"\\]|\\.)*")|(-?Infinity|NaN)'
_ROWS_PER_THREAD = 1 << 14


@dataclass(frozen=True)
class _Column:
    """A column as DuckDB reads it."""

    name: str
    type: pa.DataType  # as it was given
    is_json: bool  # spelt beforehand, since DuckDB has no such type

    @property
    def json(self) -> str:
        if self.is_json:
            return self.name
        spelt = f"cast(to_json({self.name}) as text)"
        if pa.types.is_floating(self.type):
            return f"""if(isfinite({self.name}), {spelt}, '"' || {spelt} || '"')"""
        if re.search("float|double", str(self.type)):
            # Strings match too, so that nothing inside them does. JSON holds no raw chr(1).
            fenced = r"'\1' || chr(1) || '\2' || chr(1)"
            marked = f"regexp_replace({spelt}, {_string(_STRING_OR_NOT_FINITE)}, {fenced}, 'g')"
            return f"""replace(replace({marked}, chr(1) || chr(1), ''), chr(1), '"')"""
        return spelt

    @property
    def text(self) -> str:
        return self.json if pa.types.is_nested(self.type) else f"cast({self.name} as text)"

    @property
    def is_number(self) -> bool:
        tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
        return any(test(self.type) for test in tests)


class Speller:
    """Turns each row into text. It counts the CSV cells that it kept from being formulas."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self.formulas = 0

    def json(self, batch: pa.RecordBatch, before: str) -> bytes:
        """An object per row, each with `before` in front."""
        rows, columns = self._read(batch)
        parts = [_string(before + "{")]
        for n, (name, column) in enumerate(zip(batch.schema.names, columns, strict=True)):
            key = f"{', ' if n else ''}{json.dumps(name, ensure_ascii=False)}: "
            parts += [_string(key), f"coalesce({column.json}, 'null')"]
        return _joined(rows.select(f"concat({', '.join(parts)}, '}}')").to_arrow_table()[0])

    def header(self, names: Sequence[str]) -> bytes:
        # Through SQL, since making an Arrow array of Python values imports pandas.
        row = self._connection.sql("select " + ", ".join(map(_string, names or [""])))
        return self.csv(row.to_arrow_table().to_batches()[0])

    def csv(self, batch: pa.RecordBatch) -> bytes:
        """A line per row. NULL is an empty field, and empty text is a pair of quotes."""
        rows, columns = self._read(batch)
        texts, cells, risks = [], [], ["0"]
        for column in columns:
            cell = column.name
            texts.append(f"{column.text} as {cell}")
            if not column.is_number:
                risk = (
                    f"if(regexp_matches({cell}, {_string(_FORMULA)}), "
                    f"not regexp_full_match({cell}, {_string(_NUMBER)}), false)"
                )
                risks.append(f"cast({risk} as integer)")
                guarded = f"if({risk}, '''' || {cell}, {cell})"
                quoted = f"""'"' || replace({guarded}, '"', '""') || '"'"""
                cell = f"if(regexp_matches({cell}, {_string(_NEEDS_QUOTES)}), {quoted}, {guarded})"
            cells.append(cell)
        if len(cells) == 1:  # readers skip a blank line
            cells = [f"""coalesce({cells[0]}, '""')"""]
        line = "concat(" + ", ',', ".join(cells or ["''"]) + ", chr(10))"
        spelt = rows.select(", ".join(texts or ["1"])).select(f"{line}, {' + '.join(risks)}")
        lines, formulas = spelt.to_arrow_table().columns
        self.formulas += sum(int(chunk.sum().as_py() or 0) for chunk in formulas.chunks)
        return _joined(lines)

    def text(self, values: pa.Array) -> pa.Array:
        """Values of any type as text, and nested ones as JSON."""
        rows, (column,) = self._read(pa.record_batch([values], ["values"]))
        return rows.select(column.text).to_arrow_table()[0].combine_chunks()

    def _read(self, batch: pa.RecordBatch) -> tuple[duckdb.DuckDBPyRelation, Sequence[_Column]]:
        arrays, columns = [], []
        for n, values in enumerate(batch.columns):
            if pa.types.is_float16(values.type):
                values = values.cast(pa.float32())
            foreign = not self._can_read(values)
            arrays.append(_as_json(values) if foreign else values)
            columns.append(_Column(f"c{n}", values.type, foreign))
        table = pa.table(arrays or [pa.nulls(len(batch))], [c.name for c in columns] or ["c"])
        pieces = pa.Table.from_batches(table.to_batches(_ROWS_PER_THREAD), table.schema)
        return self._connection.from_arrow(pieces), columns

    def _can_read(self, values: pa.Array) -> bool:
        try:
            self._connection.from_arrow(pa.table([values[:0]], ["c"]))
        except duckdb.Error:
            return False
        return True


def _as_json(values: pa.Array) -> pa.Array:
    if pa.types.is_decimal(values.type):  # of more than 38 digits
        return values.cast(pa.string())
    rows = values.to_pylist()
    spelt = [None if row is None else json.dumps(row, default=str) for row in rows]
    return pa.array(spelt, pa.string())


def _joined(texts: pa.ChunkedArray) -> bytes:
    pieces = []
    for chunk in filter(len, texts.chunks):
        _, offsets, data = chunk.buffers()  # the texts lie end to end in `data`
        starts = memoryview(offsets).cast("i")
        pieces.append(data[starts[chunk.offset] : starts[chunk.offset + len(chunk)]])
    return b"".join(pieces)
