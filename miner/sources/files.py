"""Picks the reader for a file's format."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from miner.engines import Engine
from miner.errors import InputError
from miner.sources.delimited import delimited_rows
from miner.sources.origin import format_of
from miner.sources.rows import Rows, Space, folded
from miner.sources.text import plain_bytes, plain_text, shown

FILE_OPTIONS = ("input_format", "delimiter", "encoding", "header", "footer", "quote", "sheet")
_NOT_FOR = {
    "parquet": FILE_OPTIONS[1:],
    "jsonl": ("delimiter", "header", "footer", "quote", "sheet"),
    "excel": ("delimiter", "encoding", "quote"),
}
_EXACT_IN_A_DOUBLE = 2**53


def file_rows(paths: Sequence[Path], space: Space) -> Rows:
    reading = space.reading
    formats = {reading.input_format or format_of(path) or "csv" for path in paths}
    if len(formats) > 1:
        raise InputError(
            f"The files are of several formats ({', '.join(sorted(formats))}). "
            "Narrow the glob, or pass --input-format."
        )
    (kind,) = formats
    space.refuse(_NOT_FOR.get(kind, ("sheet",)), f"the format {kind}")
    if kind in ("parquet", "jsonl"):
        more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
        space.notes.append(f"Read {shown(paths[0])}{more} as {kind}.")
        return _parquet(paths, space) if kind == "parquet" else _json(paths, space)
    if kind == "excel":
        from miner.sources.excel import sheet_text

        return delimited_rows([sheet_text(path, space) for path in paths], space, "lines")
    layout = "baskets" if kind == "fimi" and not (reading.basket or reading.item) else "lines"
    usual = {"tsv": "\t", "fimi": " " if layout == "baskets" else None}.get(kind)
    texts = [plain_text(path, space, reading.delimiter or usual) for path in paths]
    if kind == "tsv" and reading.basket and reading.item and not reading.delimiter:
        # Two columns need a delimiter, so a file without tabs has another.
        texts = [text if text.holds(b"\t") else replace(text, delimiter=None) for text in texts]
    return delimited_rows(texts, space, layout)


def _parquet(paths: Sequence[Path], space: Space) -> Rows:
    files = space.file_list([plain_bytes(path, space) for path in paths])
    # By name, since otherwise every file is cast to the types of the first.
    reader = f"read_parquet({files}, union_by_name = true"
    relation = f"{reader}, hive_partitioning = false) as source"
    rows = Rows.of(space.duckdb, relation)
    if _partitioned(paths, rows, space):
        relation = f"{reader}) as source"
        rows = Rows.of(space.duckdb, relation)
    if not any(re.search(r"_\d+$", field.name) for field in rows.fields):
        return rows
    import pyarrow.parquet as pq  # DuckDB may have renamed a column `A` that follows `a`

    names = pq.read_schema(next(iter(space.shown))).names
    renamed = len(set(map(str.lower, names))) < len(names) == len(rows.fields)
    return Rows.of(space.duckdb, relation, names) if renamed else rows


def _partitioned(paths: Sequence[Path], stored: Rows, space: Space) -> bool:
    """Whether folders named `column=value` are columns. They never replace a stored one."""
    folders = {tuple(part for part in path.parent.parts if "=" in part) for path in paths}
    keys = {folded(part.partition("=")[0]) for parts in folders for part in parts}
    if keys & {folded(field.name) for field in stored.fields}:
        return False
    return len(folders) > 1 or any(space.names(key) or space.mentions(key) for key in keys)


def _json(paths: Sequence[Path], space: Space) -> Rows:
    engine = space.duckdb
    files = space.file_list([plain_text(path, space).path for path in paths])
    reader = f"read_json({files}, compression = 'uncompressed', hive_partitioning = false"
    whole = "sample_size = -1, union_by_name = true, map_inference_threshold = -1"
    found = engine.columns(f"select * from {reader}, {whole}, field_appearance_threshold = 0)")
    # Text stays text, also where it looks like a date or is mixed with numbers.
    guessed = r"^(JSON|UUID|DATE|TIME[A-Z_ ]*|\"?NULL\"?)(?=$|\[)"
    types = {column.name: re.sub(guessed, "VARCHAR", column.type) for column in found}
    rows = _typed_json(engine, reader, types)
    # A long code, or a long whole number among fractions, would be rounded into another.
    doubles = [name for name, kind in types.items() if re.fullmatch(r"DOUBLE(\[\])?", kind)]
    for name in filter(space.may_mine, doubles):
        value = engine.dialect.quote(name)
        values = f"select {value if types[name] == 'DOUBLE' else f'unnest({value})'} as x"
        long = f"isfinite(x) and abs(x) >= {_EXACT_IN_A_DOUBLE}"
        if engine.rows(f"select 1 from ({values} from {rows.relation}) where {long} limit 1"):
            types[name] = types[name].replace("DOUBLE", "VARCHAR")
            rows = _typed_json(engine, reader, types)
    return rows


def _typed_json(engine: Engine, reader: str, types: dict[str, str]) -> Rows:
    string = engine.dialect.string
    columns = ", ".join(f"{string(name)}: {string(kind)}" for name, kind in types.items())
    records = "false" if list(types) == ["json"] else "true"
    return Rows.of(engine, f"{reader}, records = {records}, columns = {{{columns}}}) as source")
