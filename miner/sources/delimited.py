"""Delimited text: a table under a header, or a ragged file with a basket on each line."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from miner.errors import InputError
from miner.sources.headers import Shape, ragged_shape, records, table_shape
from miner.sources.rows import Field, Rows, Workspace, folded
from miner.sources.text import BLANKS, LONGEST_ROW, Text, readable
from miner.templates import render


def delimited_rows(texts: Sequence[Text], space: Workspace, layout: str) -> Rows:
    reading = space.reading
    ragged = (reading.layout or layout) == "baskets" and not (reading.basket or reading.item)
    if ragged:
        space.refuse(["where", "by", "separator"], "a file of baskets without --basket or --item")
    shapes = {text: (ragged_shape if ragged else table_shape)(text, reading) for text in texts}
    groups: dict[Shape, list[Text]] = {}
    for text, shape in shapes.items():
        groups.setdefault(shape, []).append(text)
    for shape, group in groups.items():
        more = f" and {len(group) - 1:,} more" if len(group) > 1 else ""
        space.notes.append(f"Read {group[0].name}{more}: {shape}.")
    return _ragged(groups, space) if ragged else replace(_table(groups, space), layout=layout)


def _reader(
    template: str, shape: Shape, texts: list[Text], space: Workspace, **more: object
) -> str:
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
    """Without the blanks around it. TRIM is slow, so few values get that far."""
    blanks = [f"chr({ord(blank)})" for blank in BLANKS]
    plain = f"{value} >= '!' and {value} < chr(160)"
    plain += "".join(f" and not suffix({value}, {blank})" for blank in blanks)
    return f"case when {plain} then {value} else trim({value}, {' || '.join(blanks)}) end"


def _table(groups: dict[Shape, list[Text]], space: Workspace) -> Rows:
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
                quoted=any(text.holds(b'"') for text in texts),
                may_be_short=space.reading.layout == "baskets",
                name=space.duckdb.dialect.string(texts[0].name if len(texts) == 1 else "a file"),
            )
        )
    relation = "(\n" + "\nunion all\n".join(selects) + "\n) as source"
    fields = [Field(name, f"miner_field{n}", "text") for n, name in enumerate(first.names, 1)]
    return Rows(space.duckdb, _for_users_sql(relation, fields, space), fields)


def _for_users_sql(relation: str, fields: list[Field], space: Workspace) -> str:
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


def _ragged(groups: dict[Shape, list[Text]], space: Workspace) -> Rows:
    if any(text.holds(b'"') for text in chain(*groups.values())):
        # DuckDB's reader needs a fixed number of columns, so it cannot undo quotes here.
        from miner.sources.iterables import iterable_rows

        files = (_baskets(text, shape) for shape, texts in groups.items() for text in texts)
        return iterable_rows(chain.from_iterable(files), space)
    selects = [
        _reader("sources/ragged", shape, texts, space, blanks=shape.delimiter == " ")
        for shape, texts in groups.items()
    ]
    relation = "(\n" + "\nunion all\n".join(selects) + "\n) as source"
    return Rows(space.duckdb, relation, [Field("items", "items", "list")], "baskets")


def _baskets(text: Text, shape: Shape) -> Iterator[list[str]]:
    with readable(text.name), text.open() as file:
        number = shape.skip
        try:
            for row in islice(records(file, shape.delimiter), shape.skip, None):
                number += 1
                if basket := [item for item in row if item]:
                    yield basket
        except csv.Error as error:
            raise InputError(
                f"Row {number + 1:,} of {text.name} has a stray quote or a huge field ({error}). "
                'Within quotes, a quote is written "". Check --delimiter too.'
            ) from None
