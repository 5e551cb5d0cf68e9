"""Turns rows into order lines, by their layout."""

from collections.abc import Mapping

from miner.engines import Engine
from miner.errors import InputError
from miner.sources import cells
from miner.sources.rows import Field, Rows, Space
from miner.sources.tables import enclosed
from miner.templates import render


class Layout:
    """The steps that the layouts share. Each wraps the SELECT of the step before."""

    def __init__(self, rows: Rows, space: Space) -> None:
        self.rows, self.space, self.reading = rows, space, space.reading
        self.dialect = rows.engine.dialect
        keys = [self.single(name) for name in self.reading.basket]
        self.carried = {f"basket{n}": key.sql for n, key in enumerate(keys, 1)}
        self.carried = self.carried or {"basket1": "row_number() over ()"}
        if self.reading.by:
            keys.append(self.single(self.reading.by))
            self.carried["segment"] = keys[-1].sql
        if self.reading.value is not None:
            self.carried["value"] = enclosed(self.reading.value)
        self.others = [field for field in rows.fields if field not in keys]

    def single(self, name: str) -> Field:
        field = self.rows.field(name)
        if field.kind == "list":
            raise InputError(
                f"The column {field.name!r} holds lists. If each is a basket, pass it as the only "
                "--item with --layout baskets."
            )
        return field

    def spelt(self, field: Field) -> str:
        """Its value as text, or NULL if it is blank. That of a text file is so already."""
        return field.sql if field.untrimmed else cells.spelt(self.dialect, field.sql, field.kind)

    def item_fields(self) -> list[Field]:
        """The --item columns, or else all that have no other use."""
        names = self.reading.item or [field.name for field in self.others]
        if not names:
            raise InputError(f"No column is left to hold items. {self.rows.listed()}")
        return list(dict.fromkeys(map(self.single, names)))

    def picked(self, columns: Mapping[str, str]) -> str:
        where = self.reading.where
        return render(
            "sources/picked",
            columns={**self.carried, **columns},
            relation=self.rows.relation,
            where=None if where is None else enclosed(where),
        )

    def derived(self, select: str, columns: Mapping[str, str]) -> str:
        kept = {name: name for name in self.carried}
        relation = f"(\n{select}\n) as step"
        return render("sources/picked", columns={**kept, **columns}, relation=relation, where=None)

    def unpacked(self, select: str) -> str:
        """A row for each element of the array `items`."""
        how = "sources/unnested" if self.dialect.has_lists else "sources/elements"
        return render(how, rows=select, carried=self.carried, dialect=self.dialect)

    def select(self) -> str:
        return self.picked({"item": self.single(self.reading.item[0]).sql})

    def review(self, target: Engine, counts: str) -> list[str]:
        """Refuses the values that SQL could only mark in the copy, and returns notes on it."""
        return []

    def refuse_faults(self, target: Engine, counts: str, wanted: str) -> None:
        item = target.dialect.text("item")
        marked = f"substr({item}, 1, 1) = {target.dialect.string(cells.FAULT)}"
        if found := target.value(f"select min({item}) from {counts} where {marked}"):
            _, column, value = found.split(cells.FAULT, 2)
            raise InputError(f"The column {column!r} holds {value!r}, which is not {wanted}")


class Baskets(Layout):
    """An array column, a column of delimited text, or several columns of one item each."""

    assumes_commas = False

    def select(self) -> str:
        named = [self.rows.field(name) for name in self.reading.item] or self.others
        if len(named) != 1:
            self.space.refuse(["separator"], "several columns of items")
            each = [self.spelt(field) for field in self.item_fields()]
            return self.unpacked(self.picked({"items": cells.packed(self.dialect, each)}))
        (field,) = named
        if field.kind == "list":
            self.space.refuse(["separator"], "a column of lists")
            return self.unpacked(self.picked({"items": field.sql}))
        text = self.dialect.text(field.sql, field.kind)
        items = self.dialect.split(text, self.reading.separator or ",")
        if self.reading.separator is None:
            self.assumes_commas = True
            array = self.dialect.json_array(text)
            items = f"case when ltrim({text}) like '[%' then {array} else {items} end"
        return self.derived(self.unpacked(self.picked({"items": items})), {"item": "trim(item)"})

    def review(self, target: Engine, counts: str) -> list[str]:
        if not self.assumes_commas:
            return []
        signs = ";|"
        item = target.dialect.text("item")
        holding = [f"count(case when {item} like '%{sign}%' then 1 end)" for sign in signs]
        ((items, *found),) = target.rows(f"select count(item), {', '.join(holding)} from {counts}")
        for sign, count in zip(signs, found, strict=True):
            if count * 2 > items:
                raise InputError(
                    f"Most items hold {sign!r}. Pass --separator '{sign}' if it parts them, "
                    "or --separator ',' if a comma does."
                )
        return []
