"""What a source is, told without reading it."""

from dataclasses import dataclass

from miner.errors import InputError
from miner.settings import Reading


@dataclass(frozen=True)
class Origin:
    name: str  # what a run of it is called by default, before it is made fit for a view's name
    identity: str  # equal for two runs of one source; stored where others can read it
    in_database: bool  # if so, the database must exist already
    again: str | None = None  # the source argument that would read it again, if there is one


def identify(source: object, reading: Reading) -> Origin:
    if (source is None) == (reading.query is None):
        raise InputError("Give a source (a table, a view or a file) or --query, but not both.")
    if source is None:
        return Origin("run", "run", in_database=True)
    return Origin(str(source).split(".")[-1], str(source).lower(), True, str(source))
