"""Opens the place that output goes to. A file is written whole or not at all."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from miner.errors import InputError, MinerError

_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_DATABASE = re.compile(
    rb"SQLite format 3\x00|.{8}DUCK..\x00\x00", re.DOTALL
)  # how each kind of file starts


@contextmanager
def replacing(path: Path | None, protected: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """A file that takes the path's place if the block ends well. None is standard output."""
    try:
        if path is None:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        path = path.expanduser()
        _refuse_protected(path, protected)
        with path.open("ab") if _is_stream(path) else _aside(path.resolve()) as file:
            yield file
    except BrokenPipeError:  # the reader has had enough, as `head` does
        raise
    except OSError as error:
        kind = MinerError if error.errno in _MACHINE_FAULTS else InputError
        place = path or "standard output"
        raise kind(f"Cannot write {place}: {error.strerror or error}.") from error


def _refuse_protected(path: Path, protected: Sequence[Path]) -> None:
    for kept in protected:
        linked = path.exists() and kept.exists() and path.samefile(kept)
        if linked or path.resolve() == kept.resolve():
            raise InputError(
                f"Writing {path} would destroy {kept}, the database or the source. "
                "Choose another file."
            )
    if path.is_file() and not _is_stream(path) and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if _DATABASE.match(file.read(16)):
                raise InputError(f"{path} is a database. Choose another file to write.")


def _is_stream(path: Path) -> bool:
    # /dev/stdout may lead to a regular file, which the shell holds open.
    descriptor = path.parent.resolve() in (Path("/dev"), Path("/dev/fd").resolve())
    return path.exists() and (descriptor or not path.is_file())


@contextmanager
def _aside(target: Path) -> Iterator[BinaryIO]:
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"there is no folder {target.parent}")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    partial = target.with_name(f".miner-{token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
