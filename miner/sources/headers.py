"""Tells the delimiter and the header of a text file from its first lines, or says why it cannot."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from miner.errors import InputError
from miner.settings import Reading
from miner.sources.rows import folded
from miner.sources.text import BLANKS, Text

_DELIMITERS = ",;\t|"
_ROWS_ABOVE = 100  # how far down a header is looked for
_WORDS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}
_Records = list[list[str]]


@dataclass(frozen=True)
class Shape:
    delimiter: str
    skip: int  # the rows before the data, the header among them
    names: tuple[str, ...] = ()
    even: bool = True  # whether the first rows all have the header's fields
    titles: int = 0  # the rows above the header that are not blank

    def described(self, text: Text) -> str:
        header = f"header in row {self.skip}" if self.skip else "no header"
        above = f", {self.titles} above it skipped" if self.titles else ""
        parted = f"parted by {_WORDS.get(self.delimiter, repr(self.delimiter))}, "
        return f"{'' if text.is_sheet else parted}{header}{above}"


def records(text: Text, lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Rows of trimmed fields. A stray quote raises csv.Error, and never swallows rows."""
    after_quote = re.compile(rf'(?<!")"((?:"")*) +(?={re.escape(delimiter)}|$)')
    tidy = (after_quote.sub(r'"\1', line) if '" ' in line else line for line in lines)
    rows = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)
    if text.quote == "none":
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=csv.QUOTE_NONE)
    for row in rows:
        yield [field.strip(BLANKS) for field in row]


def _sample(text: Text, lines: list[str], delimiter: str) -> _Records:
    rows: _Records = []
    with suppress(csv.Error):  # the reader of the whole file reports it
        rows.extend(records(text, lines, delimiter))
    return rows


def _declared(text: Text, lines: list[str]) -> tuple[str | None, int]:
    """The delimiter if it is known, and the rows taken by Excel's `sep=;`."""
    stated = re.fullmatch(r"sep=(.)\n?", lines[0]) if lines else None
    return text.delimiter or (stated[1] if stated else None), 1 if stated else 0


def header_row(rows: Iterable[Sequence[object]], reading: Reading) -> int | None:
    """The first row that holds all the columns that the options name."""
    named = {folded(name) for name in (*reading.basket, *reading.item, reading.by) if name}
    top = enumerate(islice(rows, _ROWS_ABOVE if named else 0))
    return next((n for n, row in top if named <= {folded(str(cell)) for cell in row}), None)


def table_shape(text: Text, reading: Reading) -> Shape:
    lines = text.head()
    known, start = _declared(text, lines)
    samples = {sign: _sample(text, lines, sign) for sign in known or _DELIMITERS}
    if reading.header is None:
        found = [
            (n, -len(rows[n]), sign)
            for sign, rows in samples.items()
            if (n := header_row(rows, reading)) is not None
        ]
        if found:
            n, _, sign = min(found, key=lambda match: match[:2])
            return _shape(sign, samples[sign], n + 1, start)
    start = max(start, (reading.header or 0) - 1)
    sign = known or _table_delimiter(text, {s: rows[start:] for s, rows in samples.items()})
    rows = samples[sign]
    first = next((n for n in range(start, len(rows)) if any(rows[n])), None)
    if first is None or (reading.header and first != start):
        where = f" in row {reading.header}, which --header names" if reading.header else ""
        raise InputError(f"{text.name} has no column names{where}: it is empty or badly quoted.")
    if reading.header == 0:
        return replace(_shape(sign, [[""] * max(map(len, rows)), *rows[start:]], 1, 0), skip=start)
    below = [n for n in range(first + 1, len(rows)) if sum(map(bool, rows[n])) > 1]
    if (
        reading.header is None
        and not any(rows[first][1:])
        and below
        and reading.layout != "baskets"
    ):
        raise InputError(
            f"Row {first + 1} of {text.name} looks like a title, and no row holds the columns "
            f"that were named. Row {below[0] + 1} has: {', '.join(rows[below[0]])[:300]}. If it "
            f"is the header, pass --header {below[0] + 1}; for a basket per row, --layout baskets."
        )
    if reading.header is None and reading.layout != "baskets" and _groups_columns(rows[first:]):
        raise InputError(
            f"{text.name} looks as if it has two rows of column names. Pass --header {first + 2} "
            f"if row {first + 2} names the columns, or --header {first + 1} if it is data."
        )
    return _shape(sign, rows, first + 1, start if reading.header is None else 0)


def _groups_columns(rows: _Records) -> bool:
    """Whether the first row has gaps, over a row of words that occur nowhere below."""
    if len(rows) < 3 or all(rows[0][1 : len(rows[1])]):
        return False
    below = {cell for row in rows[2:] for cell in row}
    words = rows[1][: max((n for n, cell in enumerate(rows[1], 1) if cell), default=0)]
    gaps = not all(rows[0][1 : len(words)])
    return gaps and all(cell[:1].isalpha() and cell not in below for cell in words)


def _shape(delimiter: str, rows: _Records, header: int, start: int) -> Shape:
    names = rows[header - 1]
    while not names[-1] and not any(any(row[len(names) - 1 :]) for row in rows[header:]):
        names = names[:-1]  # a delimiter at the end of every line
    even = all(len(row) in (0, len(names)) for row in rows[header:])
    return Shape(delimiter, header, _names(names), even, sum(map(any, rows[start : header - 1])))


def _names(cells: list[str]) -> tuple[str, ...]:
    return tuple(cell or f"column{n}" for n, cell in enumerate(cells, 1))


def _table_delimiter(text: Text, samples: dict[str, _Records]) -> str:
    """The one that parts the most rows into one same number of fields."""
    scores = {}
    for sign, rows in samples.items():
        widths = Counter(len(row) for row in rows if len(row) > 1)
        scores[sign] = max(widths.values(), default=0)
    best = [sign for sign, score in scores.items() if score == max(scores.values())]
    if len(best) > 1 and scores[best[0]]:
        raise _ambiguous(text, best)
    return best[0]


def ragged_shape(text: Text, reading: Reading) -> Shape:
    lines = text.head()
    known, start = _declared(text, lines)
    skip = reading.header or start
    sign = known or _ragged_delimiter(text, lines[skip:])
    if sign == " " and reading.delimiter is None and any("," in x or ";" in x for x in lines):
        raise _ambiguous(text, [";" if any(";" in line for line in lines) else ",", " "])
    rows = _sample(text, lines, sign)
    first = next((n for n in range(skip, len(rows)) if any(rows[n])), None)
    if reading.header is None and first is not None and (above := _not_baskets(rows[first:])):
        raise InputError(
            f"Row {first + 1} of {text.name} looks like a title or a header: "
            f"{', '.join(filter(None, rows[first]))[:80]}. Pass --header {first + above} to start "
            "below it, or --header 0 if it is a basket."
        )
    return Shape(sign, skip, titles=sum(map(any, rows[: max(skip - 1, 0)])))


def _ragged_delimiter(text: Text, lines: list[str]) -> str:
    """The only one outside quotes, or one that is ten times as common as any other."""
    bare = "\n".join(line.strip() for line in re.sub(r'"[^"]*"', "_", "".join(lines)).split("\n"))
    (best, most), (other, fewer) = Counter({s: bare.count(s) for s in _DELIMITERS}).most_common(2)
    if fewer * 10 > most:
        raise _ambiguous(text, [best, other])
    if not most and " " in bare:
        raise _ambiguous(text, [" ", ","])
    return best


def _not_baskets(rows: _Records) -> int:
    """How many rows at the top are comments, a title set off by a blank row, or a header."""
    first, rest = rows[0], rows[1:]
    if comments := len(list(takewhile(lambda row: row and re.match(r"#( |$)", row[0]), rows))):
        return comments
    alone = " " in first[0] and not any(first[1:]) and not any(first[0] in row for row in rest)
    return int((alone and len(rest) > 1 and not any(rest[0])) or _is_header(first, rest))


def _is_header(row: list[str], rest: _Records) -> bool:
    """Whether it numbers the columns, as in `Item 1,Item 2` or `0,1,2`, and is no basket."""
    last = [re.fullmatch(r"(\D*)(\d{1,9})", cell) for cell in row[-2:]]
    if len(last) < 2 or not last[0] or not last[1] or last[0][1] != last[1][1]:
        return False
    items = {item for other in rest for item in other if item}
    alike = any(re.fullmatch(re.escape(last[0][1]) + r"\d+", item) for item in items)
    return bool(items) and not alike and int(last[0][2]) + 1 == int(last[1][2])


def _ambiguous(text: Text, signs: list[str]) -> InputError:
    spelt = [{"\t": "tab", " ": "space"}.get(sign, f"'{sign}'") for sign in signs]
    return InputError(
        f"What parts the fields of {text.name} is not clear. "
        f"Pass {' or '.join(f'--delimiter {sign}' for sign in spelt)}."
    )
