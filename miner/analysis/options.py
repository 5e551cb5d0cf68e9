"""The options of the commands that work on a stored run."""

from dataclasses import dataclass, fields
from fractions import Fraction

from miner.settings import Reading
from miner.settings.options import Options, option
from miner.settings.values import count, one_of, share, text

CHANGES = ("new", "gone", "stronger", "weaker")
VERDICTS = ("holds", "low_support", "low_confidence", "low_lift", "untested")
READING = tuple(each.name for each in fields(Reading) if each.name not in ("value", "bin"))
"""The options of `mine` that other baskets may be read with, in place of the run's own."""

_SEGMENT = "The segment, for a run that was mined with --by; '' is the NULL one."


@dataclass(frozen=True)
class Question(Options):
    items: tuple[str, ...] = option(text, "ITEM", "An item, by its value or its label.", ())
    then: tuple[str, ...] = option(
        text, "ITEM", "Explain the rule that has this on its right. Repeatable.", ()
    )
    segment: str | None = option(text, "VALUE", _SEGMENT)


@dataclass(frozen=True)
class Advice(Options):
    items: tuple[str, ...] = option(text, "ITEM", "An item, by its value or its label.", ())
    segment: str | None = option(text, "VALUE", _SEGMENT)
    top: int | None = option(count, "N", "At most this many items for a basket (default: all).")


@dataclass(frozen=True)
class Check(Options):
    verdict: tuple[str, ...] = option(
        one_of(*VERDICTS), "WHAT", f"Only these rules: {', '.join(VERDICTS)}. Repeatable.", ()
    )
    limit: int | None = option(count, "N", "At most this many rows.")


@dataclass(frozen=True)
class Comparison(Options):
    segment: str | None = option(text, "VALUE", "Compare only this segment of both runs.")
    old_segment: str | None = option(text, "VALUE", "The segment of the old run to compare.")
    new_segment: str | None = option(text, "VALUE", "The segment of the new run to compare.")
    min_change: Fraction = option(
        share,
        "SHARE",
        "How far confidence must move to make a rule stronger or weaker (default: at all).",
        Fraction(0),
    )
    change: tuple[str, ...] = option(
        one_of(*CHANGES), "WHAT", f"Only these rules: {', '.join(CHANGES)}. Repeatable.", ()
    )
    limit: int | None = option(count, "N", "At most this many rows.")
