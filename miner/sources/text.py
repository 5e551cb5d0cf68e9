"""Any text file, compressed or piped, as a plain one: UTF-8, with LF at the end of a line."""

import io
import json
import mmap
import shutil
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from miner.errors import InputError
from miner.sources.complaints import LONGEST_ROW, not_decoded, readable, too_long
from miner.sources.origin import STANDARD_INPUT, uncompressed
from miner.sources.rows import Space

BLANKS = " \t\xa0\0"  # what is trimmed from around a value
_BLOCK = 1 << 20
_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


@dataclass(frozen=True)
class Text:
    path: Path
    name: str  # for messages
    delimiter: str | None = None  # where the format or an option settles it
    is_sheet: bool = False
    quote: str | None = None  # as --quote says, or the format

    def holds(self, sign: bytes) -> bool:
        return _holds(self.path, sign)

    def open(self) -> IO[str]:
        return self.path.open(encoding="utf-8", newline="\n")

    def repeats(self, line: str) -> bool:
        with mapped(self.path) as data:
            return data.find(line.encode(), data.find(line.encode()) + 1) >= 0

    def refuse_huge_rows(self) -> None:
        """DuckDB refuses a long row, but drops a last one that is longer than its buffer."""
        with self.path.open("rb") as file:
            for start in range(0, self.path.stat().st_size, LONGEST_ROW):
                file.seek(start)
                if len(file.readline(LONGEST_ROW + 1)) > LONGEST_ROW:
                    raise too_long(self.name)

    def head(self) -> list[str]:
        """The first lines, from which the delimiter and the header are told."""
        with readable(self.name), self.open() as file:
            lines = io.StringIO(file.read(_BLOCK // 16) + file.readline(LONGEST_ROW)).readlines()
            lines += [file.readline(LONGEST_ROW) for _ in range(5 - len(lines))]
        if "".join(lines).count("\0") * 10 > sum(map(len, lines)):
            raise not_decoded(self.name)
        return [line for line in lines if line]


def shown(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else path.name if path.suffix else str(path)


def plain_bytes(path: Path, space: Space) -> Path:
    """The file itself, or a scratch copy of what is piped or compressed."""
    plain = path
    if path == STANDARD_INPUT or path != uncompressed(path) or not path.is_file():
        plain = space.scratch_file()
        with readable(shown(path)), ExitStack() as stack, plain.open("wb") as copy:
            shutil.copyfileobj(_opened(path, stack), copy, _BLOCK)
    if not plain.stat().st_size:
        raise InputError(f"There is nothing to mine: {shown(path)} is empty.")
    space.shown[plain] = shown(path)
    return plain


def plain_text(path: Path, space: Space, delimiter: str | None = None) -> Text:
    """A file that is plain already is read where it lies."""
    raw, name = plain_bytes(path, space), shown(path)
    with readable(name):
        with raw.open("rb") as start:
            encoding = space.reading.encoding or json.detect_encoding(start.read(4))
        plain = raw
        if space.reading.encoding or encoding != "utf-8" or _holds(raw, b"\r"):
            plain = space.scratch_file()
            with (
                raw.open(encoding=encoding) as text,
                plain.open("w", encoding="utf-8", newline="") as copy,
            ):
                copy.write(text.read(1).removeprefix("\ufeff"))
                shutil.copyfileobj(text, copy, _BLOCK)
            if raw != path:
                raw.unlink()
    space.shown[plain] = name
    return Text(plain, name, delimiter, quote=space.reading.quote)


@contextmanager
def mapped(path: Path) -> Iterator[bytes | mmap.mmap]:
    """A file's bytes, to be searched without being loaded."""
    with path.open("rb") as file:
        if not path.stat().st_size:
            yield b""
            return
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield data


def _holds(path: Path, sign: bytes) -> bool:
    with mapped(path) as data:
        return data.find(sign) >= 0


def _opened(path: Path, stack: ExitStack) -> Any:
    suffix = path.suffix.lower()
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("The source - is standard input, and nothing is piped to it.")
        return sys.stdin.buffer
    if suffix in _MODULES:
        return stack.enter_context(import_module(_MODULES[suffix]).open(path))
    if suffix == ".zst":
        import pyarrow as pa

        return stack.enter_context(pa.input_stream(str(path), compression="zstd"))
    if suffix != ".zip":
        return stack.enter_context(path.open("rb"))
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX/" not in n]
    if len(members) != 1:
        raise InputError(f"{path.name} holds {len(members)} files, not one. Unpack it first.")
    try:
        return stack.enter_context(archive.open(members[0]))
    except RuntimeError as error:  # a password, or a compression that Python lacks
        raise InputError(f"Cannot read {path.name}: {error}") from None
