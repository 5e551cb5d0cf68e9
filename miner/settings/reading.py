"""The options that say how a source becomes baskets."""

from dataclasses import dataclass

from miner.settings.options import Options, option
from miner.settings.values import count, one_of, text


@dataclass(frozen=True)
class Reading(Options):
    query: str | None = option(text, "SELECT", "Read the rows of this SELECT instead of a source.")
    basket: tuple[str, ...] = option(
        text, "COL", "The column that identifies a basket. Repeat it for a compound key.", ()
    )
    item: tuple[str, ...] = option(text, "COL", "The column that holds the item.", ())
    where: str | None = option(text, "SQL", "Keep only the source rows that meet this condition.")
    layout: str | None = option(
        one_of("lines", "baskets"),
        "LAYOUT",
        "lines: a row per basket and item (the default). baskets: a row per basket.",
    )
    exclude: tuple[str, ...] = option(text, "ITEM", "Leave out this item. Repeatable.", ())
    exclude_like: tuple[str, ...] = option(
        text, "PATTERN", "Leave out the items that match this LIKE pattern. Repeatable.", ()
    )
    max_basket_size: int | None = option(
        count, "N", "Leave baskets of more items than this out of the run and of N."
    )
    by: str | None = option(text, "COL", "Mine each value of this column as a segment of its own.")
    value: str | None = option(
        text, "SQL", "A number per source row, such as 'quantity * price', summed for each rule."
    )
