"""The options that say what to look for, how to count, and what to keep."""

from dataclasses import dataclass
from fractions import Fraction

from miner.errors import InputError
from miner.settings.options import option
from miner.settings.reading import Reading
from miner.settings.values import (
    count,
    level,
    lift,
    one_of,
    rows,
    share,
    size,
    support,
    switch,
    text,
)

METHODS = ("auto", "sql", "setm", "bitmap", "hashtree", "vertical", "aprioritid", "hybrid", "ais")
LIMITS = ("max_candidates", "max_rules", "memory_limit")


@dataclass(frozen=True)
class Settings(Reading):
    min_support: Fraction | None = option(
        support,
        "SHARE",
        "The share of baskets that an itemset needs: 0.005 or 0.5%. "
        "Without this or --min-count: 1%, and at least 2 baskets (10 with --by).",
    )
    min_count: int | None = option(
        count, "N", "The number of baskets that an itemset needs. With both, the higher holds."
    )
    min_confidence: Fraction = option(
        share, "SHARE", "The confidence that a rule needs (default: 0.5).", Fraction(1, 2)
    )
    max_len: int | None = option(count, "N", "The most items in an itemset.")
    max_consequent: int | None = option(count, "N", "The most items on the right of a rule.")
    min_lift: Fraction | None = option(lift, "X", "The lift that a rule needs.")
    alpha: Fraction | None = option(
        level, "LEVEL", "Keep the rules that pass a corrected Fisher test at this level, say 0.05."
    )
    antecedent: tuple[str, ...] = option(
        text, "ITEM", "Allow only these items on the left of a rule. Repeatable.", ()
    )
    antecedent_like: tuple[str, ...] = option(text, "PATTERN", "The same, by LIKE pattern.", ())
    consequent: tuple[str, ...] = option(
        text, "ITEM", "Allow only these items on the right of a rule. Repeatable.", ()
    )
    consequent_like: tuple[str, ...] = option(text, "PATTERN", "The same, by LIKE pattern.", ())
    labels: str | None = option(
        rows, "SQL", "A table, query or file of (item, label): names for codes."
    )
    taxonomy: str | None = option(
        rows, "SQL", "A table, query or file of (child, parent), to find rules across levels."
    )
    no_rules: bool = option(switch, "", "Find the itemsets only.", False)
    fail_if_empty: bool = option(
        switch,
        "",
        "Fail, and keep the previous result, if there is no rule (with --no-rules, no itemset).",
        False,
    )
    method: str = option(
        one_of(*METHODS),
        "METHOD",
        "How to count: auto (the default: the fastest here), sql (the fastest that keeps every "
        f"basket in the database), {', '.join(METHODS[2:])}. All give the same result.",
        "auto",
    )
    no_prune: bool = option(
        switch,
        "",
        "With --method setm: make the candidates from the baskets, with no join and prune, "
        "as the paper's SETM does.",
        False,
    )
    keep: str = option(
        one_of("passes", "all", "results"),
        "WHAT",
        "passes (the default); all: also the per-basket work tables; "
        "results: drop the baskets and candidates at the end.",
        "passes",
    )
    max_candidates: int = option(
        count, "N", "Stop before storing more candidates than this (default: 20M).", 20_000_000
    )
    max_rules: int = option(
        count, "N", "Stop before storing more rules than this (default: 20M).", 20_000_000
    )
    memory_limit: int | None = option(
        size, "SIZE", "The memory to work within, such as 2GB. What does not fit goes to disk."
    )

    def __post_init__(self) -> None:
        if self.no_prune and self.method != "setm":
            raise InputError("--no-prune needs --method setm. (--method ais never prunes.)")

    @property
    def on_the_fly(self) -> bool:
        """Whether the candidates come from the baskets, and not from join and prune."""
        return self.no_prune or self.method == "ais"

    @property
    def floors(self) -> tuple[Fraction, int]:
        """The share and the number of baskets that an itemset needs, with the defaults applied."""
        if self.min_support is None and self.min_count is None:
            return Fraction(1, 100), 10 if self.by else 2
        return self.min_support or Fraction(0), self.min_count or 1
