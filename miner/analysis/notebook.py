"""Runs and listings as tables in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from miner.listings.listing import Listing

ROWS = 20


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:,.2f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return "" if value is None else escape(str(value))


def _table(columns: Sequence[str], rows: Iterable[Iterable[Any]], caption: str) -> str:
    head = "".join(f"<th>{escape(column)}</th>" for column in columns)
    body = "".join(f"<tr>{''.join(f'<td>{_cell(v)}</td>' for v in row)}</tr>" for row in rows)
    # The classes keep MathJax from reading an item between dollar signs as a formula.
    return (
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{escape(caption)}</p>"
    )


def listing_html(listing: Listing, columns: Sequence[str] | None = None) -> str:
    """The first rows, without the columns that are empty in all of them."""
    page, total = listing.page(ROWS)
    page = page.select(columns) if columns else page
    page = page.select([n for n, c in enumerate(page.columns) if c.null_count < max(len(c), 1)])
    rows = zip(*(column.to_pylist() for column in page.columns), strict=True)
    shown = f"{len(page):,} of " * (total > len(page))
    return _table(page.column_names, rows, f"{shown}{total:,} row{'s' * (total != 1)}")


def run_html(title: str, passes: Listing, rules: Listing) -> str:
    columns = ["segment", "antecedent", "consequent", "support_count", "confidence", "lift"]
    return (
        f"<p><strong>{escape(title)}</strong></p>{listing_html(passes)}"
        f"<p>The best rules by lift, one for each itemset:</p>{listing_html(rules, columns)}"
    )
