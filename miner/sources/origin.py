"""What a source is, told without reading it."""

import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path

from miner.errors import InputError, missing
from miner.settings import Reading

STANDARD_INPUT = Path("-")
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst", ".zip")
_FORMATS = {
    **dict.fromkeys([".csv", ".txt"], "csv"),
    **dict.fromkeys([".tsv", ".tab"], "tsv"),
    **dict.fromkeys([".dat", ".fimi"], "fimi"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "excel"),
}
_PART = r"""(?:"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`]+)"""


@dataclass(frozen=True)
class Origin:
    name: str  # what a run of it is called by default, before it is made fit for a view's name
    identity: str  # equal for two runs of one source; stored where others can read it
    in_database: bool  # if so, the database must exist already
    again: str | None = None  # the source argument that would read it again, if there is one
    files: tuple[Path, ...] = ()  # the files that are read


def identify(source: object, reading: Reading) -> Origin:
    if (source is None) == (reading.query is None):
        raise InputError("Give a source (a table, a view or a file) or --query, but not both.")
    if not isinstance(source, str | os.PathLike):
        return Origin("run", "run", in_database=source is None or is_select(source))
    given = os.fsdecode(source)
    if not given.strip() or "\0" in given:
        raise InputError(f"{given!r} is not the name of a table or a file.")
    if given == "-":
        return Origin("run", "run", in_database=False)
    if "://" in given:
        raise InputError("A source cannot be a URL. Download a file first; a database is --db.")
    if re.match(r"\s*(select|with)\s.*\sfrom\s", given, re.IGNORECASE | re.DOTALL):
        raise InputError("The source looks like SQL. Pass a SELECT as --query.")
    try:
        if isinstance(source, os.PathLike) or _is_file(given):
            return _files(Path(given).expanduser().absolute())
    except (OSError, RuntimeError) as error:
        raise InputError(f"Cannot read {given}: {error}") from None
    parts = name_parts(given)
    return Origin(parts[-1], ".".join(parts).lower(), True, given)


def is_select(source: object) -> bool:
    """Whether it is a SQLAlchemy select or table, told without importing SQLAlchemy."""
    return any(kind.__module__.startswith("sqlalchemy.sql.") for kind in type(source).__mro__)


def name_parts(name: str) -> list[str]:
    """
    >>> name_parts('shop."Order.Lines"')
    ['shop', 'Order.Lines']
    """
    if not re.fullmatch(rf"{_PART}(\.{_PART})*", name):
        return [name]
    parts = re.findall(_PART, name)
    return [p[1:-1].replace(p[0] * 2, p[0]) if p[0] in '"`' else p for p in parts]


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def format_of(path: Path) -> str | None:
    return _FORMATS.get(uncompressed(path).suffix.lower())


def _is_file(given: str) -> bool:
    if given[-1] in '"`':
        return False
    path = Path(given)
    if format_of(path) or path != uncompressed(path) or {"/", os.sep, "*"} & set(given):
        return True
    return bool(path.suffix) and path.is_file()


def _files(path: Path) -> Origin:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name its files with a glob: '{path / '*.csv'}'.")
    if path.exists():
        if not path.is_file():  # a pipe, which can be read only once
            return Origin("run", "run", False, None, (path,))
        return Origin(uncompressed(path).stem, str(path.resolve()), False, str(path), (path,))
    matches = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if files := tuple(match for match in matches if match.is_file()):
        stem = re.sub(r"\[.*?\]|[*?]", "", uncompressed(path).stem).strip("-_. ")
        folder = next(parent for parent in path.parents if parent.is_dir())
        return Origin(stem or folder.name or "run", str(path), False, str(path), files)
    if "*" in str(path):
        raise InputError(f"No file matches {path}.")
    raise missing(path, "file")
