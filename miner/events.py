"""What a run reports while it works. The algorithms emit these, and never print."""

import logging
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Working:
    """A step is under way; `done` is the share finished, where that is known."""

    stage: str
    step: str
    done: float | None = None


@dataclass(frozen=True)
class Pass:
    """A pass has been stored. This is a row of `<name>_passes`."""

    k: int
    method: str
    joined: int
    pruned: int
    candidates: int
    frequent: int
    seconds: float

    def __str__(self) -> str:
        return (
            f"pass {self.k}: {self.frequent:,} frequent of {self.candidates:,} candidates "
            f"({self.method}, {self.seconds:.2f} s)"
        )


@dataclass(frozen=True)
class Note:
    """Something that the user should know, such as rows that were skipped."""

    text: str

    def __str__(self) -> str:
        return self.text


Event = Working | Pass | Note
type Listener = Callable[[Event], None]


def log(event: Event) -> None:
    """The listener that Python callers get by default."""
    level = logging.DEBUG if isinstance(event, Working) else logging.INFO
    logging.getLogger("miner").log(level, "%s", event)
