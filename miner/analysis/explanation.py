"""The answer of `explain`."""

from dataclasses import asdict, dataclass, field
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

from miner.settings.options import flag


@dataclass
class Explanation:
    """Why an itemset or a rule is in the result, or is not. Items are shown by their labels."""

    items: list[str]
    then: list[str]  # empty for an itemset
    segment: str | None
    baskets: int
    min_count: int
    in_result: bool = False
    reason: str = ""  # the first obstacle; `frequent` or `rule` if there is none
    message: str = ""  # every obstacle, in words
    support_count: int = 0
    support: float = 0.0
    antecedent_count: int | None = None
    consequent_count: int | None = None
    confidence: float | None = None
    lift: float | None = None
    subset: list[str] | None = None  # an infrequent one
    subset_count: int | None = None
    admit: dict[str, Any] | None = field(default_factory=dict)
    """The options of `mine` that would admit it, if any would. None is one to leave out."""
    examples: list[Any] = field(default_factory=list)  # keys of baskets that hold it
    sql: str | None = None  # gives the counts again, from `<name>_baskets`

    def obstacle(self, reason: str, message: str, **options: Any) -> None:
        """Notes an obstacle, and the options that would lift it."""
        self.reason = self.reason or reason
        self.message = f"{self.message} {message}".strip()
        if self.admit is not None:
            self.admit |= options

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        asked = " → ".join(map(braced, filter(None, [self.items, self.then])))
        where = "" if self.segment is None else f" of the segment {self.segment!r}"
        counts = f"It is in {self.support_count:,} of {self.baskets:,} baskets"
        counts += f" ({100 * self.support:.3g}%)"
        if self.confidence is not None and self.lift is not None:
            counts += f", with confidence {self.confidence:.4g} and lift {self.lift:.4g}"
        lines = [
            f"{asked} is {'' if self.in_result else 'not '}in the result{where}.",
            self.message,
            f"{counts}.",
        ]
        if self.examples:
            lines.append(f"Baskets that hold it: {', '.join(map(str, self.examples))}")
            lines[-1] += ", …" if self.support_count > len(self.examples) else ""
        if self.admit:
            lines.append(f"To admit it, mine {_advice(self.admit)}.")
        return "\n".join([*lines, *(["", f"{self.sql};"] if self.sql else [])])


def _advice(admit: dict[str, Any]) -> str:
    given = [f"{flag(name)} {value}" for name, value in admit.items() if value is not None]
    dropped = [flag(name) for name, value in admit.items() if value is None]
    parts = {"with ": " ".join(given), "without ": " or ".join(dropped)}
    return " and ".join(word + flags for word, flags in parts.items() if flags)


def braced(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}"


def rounded_down(ratio: Fraction) -> float:
    """A short threshold that the ratio meets.

    >>> rounded_down(Fraction(2, 3))
    0.6666
    """
    return float(Context(prec=4, rounding=ROUND_FLOOR).divide(*ratio.as_integer_ratio()))
