"""Prints a listing as a table, or writes all of it in another format."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from miner.cli.terminal import draw, say, tell

if TYPE_CHECKING:
    from miner import Listing

PAGE = 20
RULE_COLUMNS = (
    *("segment", "antecedent", "consequent", "support_count", "support", "confidence", "lift"),
    *("p_value", "excess_value"),
)
_FILLED_BY_OPTIONS = ("segment", "p_value", "excess_value")


def table(
    listing: Listing,
    columns: Sequence[str] | None = None,
    rows: int = PAGE,
    file: IO[str] | None = None,
    more: str = "",
    counted: bool = True,
) -> None:
    """Of the columns, those that no option has filled are left out."""
    page, total = listing.page(rows) if counted else (listing.to_arrow(), 0)
    if columns is not None:
        empty = [name for name in _FILLED_BY_OPTIONS if name in page.column_names]
        empty = [name for name in empty if page[name].null_count == len(page)]
        page = page.select([name for name in dict.fromkeys(columns) if name not in empty])
    values = [column.to_pylist() for column in page.columns]
    draw(page.column_names, list(zip(*values, strict=True)), file)
    shown = f"{len(page):,} of " if total > len(page) else ""
    if counted:
        say(f"({shown}{total:,} row{'s' * (total != 1)}{more if shown else ''})", file)


def show(
    listing: Listing,
    format: str | None,
    output: Path | None,
    columns: Sequence[str] | None = None,
    rows: int | None = None,
) -> None:
    for note in listing.notes():
        tell(note)
    if format is None:
        suffix = output.suffix.lower()[1:] if output else ""
        format = suffix if suffix in ("csv", "json", "parquet") else "table"
    more = "; --format csv gives all"
    if format == "table" and output is None:
        table(listing, columns, rows or PAGE, more=more)
        return
    from miner.writers.file import replacing
    from miner.writers.formats import write

    protected = listing.files()
    if format == "table":
        text = io.StringIO()
        table(listing, columns, rows or PAGE, text, more)
        with replacing(output, protected) as file:
            file.write(text.getvalue().encode())
    else:
        for note in write(listing.batches(), format, output, protected):
            tell(note)
