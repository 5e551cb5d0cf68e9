"""Delimited text: a table under a header, or a ragged file with a basket on each line."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from miner.errors import InputError
from miner.sources.complaints import JOINED, LONGEST_ROW, joined_rows, readable, stray_quote, uneven
from miner.sources.headers import Shape, ragged_shape, records, table_shape
from miner.sources.rows import Field, Rows, Space, folded
from miner.sources.strays import filled, refuse_total, repeated_header, without_footer
from miner.sources.text import BLANKS, Text
from miner.templates import render


def delimited_rows(texts: Sequence[Text], space: Space, layout: str) -> Rows:
    reading = space.reading
    ragged = (reading.layout or layout) == "baskets" and not (reading.basket or reading.item)
    if ragged:
        space.refuse(["where", "by", "separator"], "a file of baskets without --basket or --item")
    for text in texts:
        text.refuse_huge_rows()
    texts = [without_footer(text, space) for text in texts]
    shapes = {text: (ragged_shape if ragged else table_shape)(text, reading) for text in texts}
    for shape, group in _grouped(shapes.items()).items():
        more = f" and {len(group) - 1:,} more" if len(group) > 1 else ""
        space.notes.append(f"Read {group[0].name}{more}: {shape.described(group[0])}.")
    if reading.footer is None:
        for text, shape in shapes.items():
            refuse_total(text, shape)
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
                joined=any(text.quote is None and text.holds(b'"') for text in texts) and JOINED,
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
    mentioned = [field for field in fields if space.mentions(field.name)]
    if not mentioned:
        return relation
    (found,) = space.duckdb.rows(render("sources/types", relation=relation, fields=mentioned))
    typed = []
    for field, whole, word in zip(mentioned, found[::2], found[1::2], strict=True):
        name = space.duckdb.dialect.quote(field.name)
        kind = "bigint" if whole else "double" if whole is not None and not word else "varchar"
        typed.append(f"cast({field.sql} as {kind}) as {name}")
        if word:
            space.hints.append(
                f"The column {field.name!r} is text, since it holds {word[:60]!r}. "
                f"For its numbers, write try_cast({name} as double)."
            )
    return f"(select *, {', '.join(typed)} from {relation}) as source"


def _ragged(groups: dict[Shape, list[Text]], space: Space) -> Rows:
    shapes = [(text, shape) for shape, texts in groups.items() for text in texts]
    if any(
        text.holds(b'"') or repeated_header(text, shape, space.reading) for text, shape in shapes
    ):
        # DuckDB's reader needs a fixed number of columns, so it cannot undo quotes here.
        from miner.sources.iterables import iterable_rows

        rows = chain.from_iterable(_filled_rows(text, shape, space) for text, shape in shapes)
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
    loose = may_be_short or not shape.even or '  "' in "".join(text.head()) or text.holds(b"\n ")
    if not (loose or text.quote == "none" or repeated_header(text, shape, space.reading)):
        return text, shape
    copy, width = replace(text, path=space.scratch_file(), quote="double"), len(shape.names)
    space.shown[copy.path] = text.name
    with copy.path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for number, row in _filled_rows(text, shape, space):
            if any(row[width:]) or (len(row) < width and not may_be_short):
                raise uneven(number, text.name, more=len(row) > width)
            writer.writerow(row[:width] + [""] * (width - len(row)))
    return copy, Shape(",", 0, shape.names)


def _filled_rows(text: Text, shape: Shape, space: Space) -> Iterator[tuple[int, list[str]]]:
    """The rows of data, each with its number, by Python's slower reader."""
    header, repeats = repeated_header(text, shape, space.reading), 0
    may_join = text.quote is None and text.holds(b'"')
    with readable(text.name), text.open() as file:
        number = 0
        try:
            for number, row in enumerate(records(text, file, shape.delimiter), 1):
                if number <= shape.skip or not any(row):
                    continue
                if may_join and "\n" in "".join(row):
                    _refuse_joined(row, text, shape)
                if header and header[-1] in row and filled(row) == header:
                    repeats += 1
                else:
                    yield number, row
        except csv.Error:
            raise stray_quote(number + 1, text.name) from None
    if repeats:
        rows = f"{repeats:,} row{'s' * (repeats > 1)}"
        space.notes.append(f"Left out {rows} of {text.name} repeating the header.")


def _refuse_joined(row: list[str], text: Text, shape: Shape) -> None:
    """Two stray quotes make valid CSV, but then each line between them has a row's fields."""
    lines = shape.delimiter.join(row).split("\n")
    if all(line.count(shape.delimiter) + 1 >= len(shape.names) for line in lines if line):
        raise joined_rows(lines[0], text.name)
