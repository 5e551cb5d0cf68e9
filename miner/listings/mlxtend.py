"""Itemsets and rules in the shape of mlxtend's frames."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_SETS = {"items": "itemsets", "antecedent": "antecedents", "consequent": "consequents"}
_RULE_COLUMNS = (
    *("antecedents", "consequents", "antecedent support", "consequent support", "support"),
    *("confidence", "lift", "leverage", "conviction", "zhangs_metric", "jaccard", "certainty"),
    "kulczynski",
)


def reshaped(frame: pd.DataFrame, *, segmented: bool) -> pd.DataFrame:
    """mlxtend knows no segments, so that column comes last, and only where there are some."""
    last = ["segment"] if segmented else []
    for column in _SETS.keys() & set(frame.columns):
        frame[column] = [frozenset(items.tolist()) for items in frame[column]]
    frame = frame.rename(columns=_SETS | {"zhang": "zhangs_metric"})
    if "itemsets" in frame:
        return frame[["support", "itemsets", *last]]
    for side in ("antecedent", "consequent"):
        frame[f"{side} support"] = frame[f"{side}_count"] / frame["baskets"]
    return frame[[*_RULE_COLUMNS, *last]]
