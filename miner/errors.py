"""Every failure that a user can meet, with the exit status of the command line."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class MinerError(Exception):
    """The base of all the miner's errors."""

    exit_status = 1


class DatabaseError(MinerError):
    """The database failed, or could not be reached."""


class BusyError(DatabaseError):
    """Another session held a lock for too long."""


class InputError(MinerError):
    """The options or the input are wrong."""

    exit_status = 2


class EmptyResultError(InputError):
    """Nothing was found, and --fail-if-empty was given."""


class LimitError(MinerError):
    """The run would pass one of its limits."""

    exit_status = 3


class Interrupted(MinerError, KeyboardInterrupt):
    """The run was stopped by Ctrl-C or a signal."""

    exit_status = 130


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near.

    >>> suggest("ordr_id", ["Order_ID", "sku"])
    " Did you mean 'Order_ID'?"
    """
    spelling = {name.lower(): name for name in sorted(known)}
    near = get_close_matches(wrong.lower(), spelling, n=1)
    near = near or sorted((n for n in spelling if len(wrong) > 2 and wrong.lower() in n), key=len)
    return f" Did you mean {spelling[near[0]]!r}?" if near else ""


def missing(path: Path, what: str) -> InputError:
    """Why a file was not found. Path.exists() also says no where it is not allowed to look."""
    try:
        path.stat()
    except FileNotFoundError, NotADirectoryError:
        pass
    except OSError as error:
        return InputError(f"Cannot read {path}: {error.strerror}.")
    beside = (each.name for each in path.parent.glob("*") if each.is_file())
    return InputError(f"There is no {what} {path}.{suggest(path.name, beside)}")
