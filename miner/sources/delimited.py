"""Delimited text: a table under a header, or a ragged file with a basket on each line."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from miner.errors import InputError
from miner.sources.complaints import LONGEST_ROW, readable, stray_quote, uneven
from miner.sources.headers import Shape, ragged_shape, records, table_shape
from miner.sources.rows import Field, Rows, Space, folded
from miner.sources.text import BLANKS, Text
from miner.templates import render


def delimited_rows(texts: Sequence[Text], space: Space, layout: str) -> Rows:
    reading = space.reading
    ragged = (reading.layout or layout) == "baskets" and not (reading.basket or reading.item)
    if ragged:
        space.refuse(["where", "by", "separator"], "a file of baskets without --basket or --item")
    for text in texts:
        text.refuse_huge_rows()
    shapes = {text: (ragged_shape if ragged else table_shape)(text, reading) for text in texts}
    for shape, group in _grouped(shapes.items()).items():
        more = f" and {len(group) - 1:,} more" if len(group) > 1 else ""
        space.notes.append(f"Read {group[0].name}{more}: {shape.described(group[0])}.")
    space.notes += [
        f"The last row of {text.name} looks like a total, and was read as data."
        for text in texts
        if re.match(r'(?i)"?(grand )?totals?:?"?([,;\t|]|$)', text.last_line())
    ]
    if ragged:
        return _ragged(_grouped(shapes.items()), space)
    return _table(_grouped(_evened(text, shape, space) for text, shape in shapes.items()), space)


def _grouped(shapes: Iterable[tuple[Text, Shape]]) -> dict[Shape, list[Text]]:
    groups: dict[Shape, list[Text]] = {}
    for text, shape in shapes:
        groups.setdefault(shape, []).append(text)
    return groups


def _reader(template: str, shape: Shape, texts: list[Text], space: Space, **more: object) -> str:
    return render(
        template,
        files=space.file_list([text.path for text in texts]),
        delimiter=space.duckdb.dialect.string(shape.delimiter),
        skip=shape.skip,
        longest=LONGEST_ROW,
        trimmed=_trimmed,
        **more,
    )


def _trimmed(value: str) -> str:
    """Without the blanks around it, or NULL. TRIM is slow, so few values get that far."""
    blanks = [f"chr({ord(blank)})" for blank in BLANKS]
    plain = f"{value} >= '!' and {value} < chr(160)"
    plain += "".join(f" and not suffix({value}, {blank})" for blank in blanks)
    trimmed = f"nullif(trim({value}, {' || '.join(blanks)}), '')"
    return f"case when {plain} then {value} else {trimmed} end"


def _table(groups: dict[Shape, list[Text]], space: Space) -> Rows:
    first = next(iter(groups))
    selects = []
    for shape, texts in groups.items():
        if sorted(map(folded, shape.names)) != sorted(map(folded, first.names)):
            raise InputError(
                f"{texts[0].name} has other columns than {groups[first][0].name}: "
                f"{', '.join(shape.names)[:300]}."
            )
        places = {folded(name): n for n, name in enumerate(shape.names, 1)}
        same = list(map(folded, shape.names)) == list(map(folded, first.names))
        if not same and len(places) < len(shape.names):
            raise InputError(f"{texts[0].name} names a column twice, so it cannot be matched up.")
        selects.append(
            _reader(
                "sources/csv",
                shape,
                texts,
                space,
                order=[n if same else places[folded(x)] for n, x in enumerate(first.names, 1)],
            )
        )
    relation = "(\n" + "\nunion all\n".join(selects) + "\n) as source"
    fields = [
        Field(name, _trimmed(f"miner_field{n}"), "text", f"miner_field{n}")
        for n, name in enumerate(first.names, 1)
    ]
    return Rows(space.duckdb, _for_users_sql(relation, fields, space), fields)


def _for_users_sql(relation: str, fields: list[Field], space: Space) -> str:
    """Adds the columns that --where and --value mention: as numbers, if every value is one."""
    sql = folded(f"{space.reading.where or ''} {space.reading.value or ''}").replace('""', '"')
    mentioned = [field for field in fields if folded(field.name) in sql]
    if not mentioned:
        return relation
    (types,) = space.duckdb.rows(render("sources/types", relation=relation, fields=mentioned))
    quote = space.duckdb.dialect.quote
    typed = [
        f"cast({field.sql} as {kind}) as {quote(field.name)}"
        for field, kind in zip(mentioned, types, strict=True)
    ]
    return f"(select *, {', '.join(typed)} from {relation}) as source"


def _ragged(groups: dict[Shape, list[Text]], space: Space) -> Rows:
    if any(text.holds(b'"') for text in chain(*groups.values())):
        # DuckDB's reader needs a fixed number of columns, so it cannot undo quotes here.
        from miner.sources.iterables import iterable_rows

        files = (_filled_rows(text, shape) for shape, texts in groups.items() for text in texts)
        rows = chain.from_iterable(files)
        return iterable_rows((list(filter(None, row)) for _, row in rows), space)
    selects = [
        _reader("sources/ragged", shape, texts, space, blanks=shape.delimiter == " ")
        for shape, texts in groups.items()
    ]
    relation = "(\n" + "\nunion all\n".join(selects) + "\n) as source"
    return Rows(space.duckdb, relation, [Field("items", "items", "list")], "baskets")


def _evened(text: Text, shape: Shape, space: Space) -> tuple[Text, Shape]:
    """A copy in the strict form that DuckDB reads, if the file is not in it."""
    may_be_short = space.reading.layout == "baskets"
    if shape.even and not (may_be_short or text.holds(b"\n ") or '  "' in "".join(text.head())):
        return text, shape
    copy, width = replace(text, path=space.scratch_file()), len(shape.names)
    space.shown[copy.path] = text.name
    with copy.path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for number, row in _filled_rows(text, shape):
            if any(row[width:]) or (len(row) < width and not may_be_short):
                raise uneven(number, text.name, more=len(row) > width)
            writer.writerow(row[:width] + [""] * (width - len(row)))
    return copy, Shape(",", 0, shape.names)


def _filled_rows(text: Text, shape: Shape) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with its number, by Python's slower reader."""
    with readable(text.name), text.open() as file:
        number = 0
        try:
            for number, row in enumerate(records(file, shape.delimiter), 1):
                if number > shape.skip and any(row):
                    yield number, row
        except csv.Error:
            raise stray_quote(number + 1, text.name) from None
