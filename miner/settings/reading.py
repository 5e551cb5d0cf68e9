"""The options that say how a source becomes baskets."""

import math
from dataclasses import dataclass

from miner.settings.options import Options, option
from miner.settings.values import count, one_of, text

FORMATS = ("csv", "tsv", "fimi", "parquet", "jsonl", "excel")
MOST_RANGES = 100
_SIGNS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


def separator(value: object) -> str:
    spelt = _SIGNS.get(text(value), text(value))
    if not spelt:
        raise ValueError("give the text between two items, such as ';', or tab or space.")
    return spelt


def delimiter(value: object) -> str:
    spelt = _SIGNS.get(text(value), text(value))
    if len(spelt) != 1 or spelt in '"\r\n':
        raise ValueError("give one character, such as ';', or tab or space.")
    return spelt


def encoding(value: object) -> str:
    try:
        "a".encode(text(value))
    except LookupError, UnicodeError:
        raise ValueError("give an encoding such as utf-8, utf-16, cp1252 or shift-jis.") from None
    return text(value)


def header(value: object) -> int:
    spelt = text(value).lower()
    spelt = {"no": "0", "none": "0", "false": "0", "yes": "1", "true": "1"}.get(spelt, spelt)
    if not spelt.isdecimal():
        raise ValueError("give the number of the row that names the columns, or 0 if none does.")
    return int(spelt)


def footer(value: object) -> int:
    if not text(value).isdecimal():
        raise ValueError("give the number of rows to leave out at the end, or 0.")
    return int(text(value))


def cuts(value: str) -> tuple[str, int | tuple[float, ...]]:
    """The column of a --bin, and its number of ranges or its cut points.

    >>> cuts("Age=4"), cuts("Age=10,20"), cuts("Age=18,")
    (('Age', 4), ('Age', (10.0, 20.0)), ('Age', (18.0,)))
    """
    column, _, wanted = value.rpartition("=")
    try:
        points = tuple(map(float, wanted.strip().removesuffix(",").split(",")))
    except ValueError:
        points = ()
    if not column or not points or not all(map(math.isfinite, points)):
        raise ValueError("give COL=N for N ranges, or COL=10,20,50 for cut points.")
    if wanted.strip().isdecimal():
        if not 2 <= int(wanted) <= MOST_RANGES:
            raise ValueError(f"give 2 to {MOST_RANGES} ranges; for one cut point, write {value},")
        return column, int(wanted)
    if list(points) != sorted(set(points)):
        raise ValueError("give the cut points in rising order.")
    return column, points


def _bin(value: object) -> str:
    cuts(text(value))
    return text(value)


@dataclass(frozen=True)
class Reading(Options):
    query: str | None = option(text, "SELECT", "Read the rows of this SELECT instead of a source.")
    basket: tuple[str, ...] = option(
        text, "COL", "The column that identifies a basket. Repeat it for a compound key.", ()
    )
    item: tuple[str, ...] = option(
        text, "COL", "The column that holds the item. Repeatable in the other layouts.", ()
    )
    where: str | None = option(text, "SQL", "Keep only the source rows that meet this condition.")
    layout: str | None = option(
        one_of("lines", "baskets", "onehot", "attributes"),
        "LAYOUT",
        "lines: a row per basket and item (the default). baskets: a row per basket. "
        "onehot: a column per item. attributes: each column gives an item column=value.",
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
    separator: str | None = option(
        separator, "TEXT", "What parts the items within one column of baskets (default: a comma)."
    )
    bin: tuple[str, ...] = option(
        _bin,
        "COL=N",
        "Turn an attribute into N ranges of about as many rows each, or with COL=10,20,50 into "
        "ranges cut there. Repeatable.",
        (),
    )
    missing: str | None = option(
        one_of("skip", "item"),
        "WHAT",
        "A blank attribute gives no item (skip, the default), or column=(missing) (item).",
    )
    input_format: str | None = option(
        one_of(*FORMATS), "FORMAT", f"For a file whose name does not tell: {', '.join(FORMATS)}."
    )
    delimiter: str | None = option(
        delimiter, "CHAR", "What parts the fields of a text file, such as ';', tab or space."
    )
    encoding: str | None = option(
        encoding, "NAME", "The encoding of a text file that is not Unicode, such as cp1252."
    )
    header: int | None = option(
        header, "ROW", "The row of a text file or sheet that names the columns; 0 if none does."
    )
    footer: int | None = option(
        footer, "ROWS", "How many rows at the end of a text file or sheet are not data."
    )
    quote: str | None = option(
        one_of("double", "none"),
        "HOW",
        'double: " encloses a field, even over several lines. none: " is a plain character.',
    )
    sheet: str | None = option(text, "NAME", "The sheet to read in a workbook that has several.")
