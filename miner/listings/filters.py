"""The options of the listings."""

from dataclasses import dataclass
from fractions import Fraction

from miner.settings.options import Options, option
from miner.settings.values import count, lift, one_of, share, switch, text

MEASURES = (
    *("confidence", "lift", "support", "support_count", "leverage", "conviction", "jaccard"),
    *("cosine", "kulczynski", "imbalance", "all_confidence", "certainty", "zhang", "odds_ratio"),
    *("phi", "chi_squared", "p_value", "antecedent_value", "consequent_value", "excess_value"),
)
LOWEST_FIRST = ("p_value", "imbalance")


@dataclass(frozen=True)
class Filter(Options):
    segment: tuple[str, ...] = option(
        text, "VALUE", "Only this segment; '' is the NULL one. Repeatable.", ()
    )
    limit: int | None = option(count, "N", "At most this many rows.")

    @property
    def compares_rows(self) -> bool:
        """Whether counting the rows takes as long as finding the first of them."""
        return True


@dataclass(frozen=True)
class SetFilter(Filter):
    containing: tuple[str, ...] = option(
        text, "ITEM", "Only those with this item. Repeat it to require several.", ()
    )
    size: int | None = option(count, "N", "Only those of this many items.")
    limit_per_segment: int | None = option(count, "N", "At most this many rows of each segment.")

    @property
    def compares_rows(self) -> bool:
        return bool(self.limit_per_segment)


@dataclass(frozen=True)
class ItemsetFilter(SetFilter):
    closed: bool = option(switch, "", "Only those with no superset of the same count.", False)
    maximal: bool = option(switch, "", "Only those with no frequent superset.", False)
    sort: str = option(
        one_of("support", "support_count", "size"),
        "COLUMN",
        "support (the default), support_count or size; highest first.",
        "support",
    )


@dataclass(frozen=True)
class RuleFilter(SetFilter):
    antecedent: tuple[str, ...] = option(text, "ITEM", "Only those with this on the left.", ())
    consequent: tuple[str, ...] = option(text, "ITEM", "Only those with this on the right.", ())
    min_confidence: Fraction | None = option(share, "SHARE", "Only those this confident.")
    min_lift: Fraction | None = option(lift, "X", "Only those with this lift.")
    non_redundant: bool = option(
        switch, "", "Hide a rule if one with a part of its antecedent is as confident.", False
    )
    one_per_itemset: bool = option(switch, "", "Keep only each itemset's best rule.", False)
    sort: str = option(
        one_of(*MEASURES),
        "MEASURE",
        f"Best first by one of: {', '.join(MEASURES)}. The default is confidence.",
        "confidence",
    )

    @property
    def compares_rows(self) -> bool:
        return super().compares_rows or self.non_redundant or self.one_per_itemset


@dataclass(frozen=True)
class RelatedFilter(Filter):
    top: int = option(count, "N", "The number of partners for each item (default: 5).", 5)
