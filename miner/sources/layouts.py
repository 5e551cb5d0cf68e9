"""Turns rows into order lines, by their layout."""

from collections.abc import Mapping
from copy import copy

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
        keys = [self.comparable(name) for name in self.reading.basket]
        self.carried = {f"basket{n}": key.sql for n, key in enumerate(keys, 1)}
        self.carried = self.carried or {"basket1": "row_number() over ()"}
        if self.reading.by:
            keys.append(self.comparable(self.reading.by))
            self.carried["segment"] = keys[-1].sql
        if self.reading.value is not None:
            self.carried["value"] = enclosed(self.reading.value)
        self.where = self.reading.where
        self.others = [field for field in rows.fields if field not in keys]

    def single(self, name: str) -> Field:
        field = self.rows.field(name)
        if field.kind == "list":
            raise InputError(
                f"The column {field.name!r} holds lists. If each is a basket, pass it as the only "
                "--item with --layout baskets."
            )
        return field

    def comparable(self, name: str) -> Field:
        field = self.single(name)
        if field.is_record:
            raise InputError(
                f"The column {field.name!r} holds records or JSON, which cannot be a key or an "
                "item. Pick a field of it, or cast it to text, with --query."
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
        return render(
            "sources/picked",
            columns={**self.carried, **columns},
            relation=self.rows.relation,
            where=None if self.where is None else enclosed(self.where),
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
        return self.picked({"item": self.comparable(self.reading.item[0]).sql})

    def select_where(self, condition: str) -> str:
        narrowed = copy(self)
        narrowed.where = condition
        return narrowed.select()

    def review(self, target: Engine, counts: str) -> list[str]:
        """Refuses the values that SQL could only mark in the copy, and returns notes on it."""
        return []

    def refuse_faults(self, target: Engine, counts: str, wanted: str) -> None:
        item = target.dialect.text("item")
        marked = f"{item} like {target.dialect.string(f'%{cells.FAULT}%')}"
        found = target.value(f"select min({item}) from {counts} where {marked}")
        if not found:
            return
        before, column, *value = found.split(cells.FAULT, 2)
        if value and not before and column.rstrip() in {f.name.rstrip() for f in self.rows.fields}:
            raise InputError(f"The column {column!r} holds {value[0]!r}, which is not {wanted}")
        raise InputError(
            f"The item {found.replace(cells.FAULT, '?')[:60]!r} holds U+001E or U+001F, which only "
            "--layout lines takes. Remove it, or give a row per basket and item."
        )


class Baskets(Layout):
    """An array column, a column of delimited text, or several columns of one item each."""

    assumes_commas = may_be_marked = False

    def select(self) -> str:
        named = [self.rows.field(name) for name in self.reading.item] or self.others
        if len(named) != 1:
            self.space.refuse(["separator"], "several columns of items")
            self.may_be_marked = True
            each = [self.spelt(field) for field in self.item_fields()]
            return self.unpacked(self.picked({"items": cells.packed(self.dialect, each)}))
        (field,) = named
        if field.kind == "list":
            self.space.refuse(["separator"], "a column of lists")
            return self.unpacked(self.picked({"items": field.sql}))
        text = self.dialect.text(field.sql, field.kind)
        if not self.dialect.has_lists and self.reading.separator != cells.SEPARATOR:
            text, self.may_be_marked = cells.marked(self.dialect, text), True
        items = self.dialect.split(text, self.reading.separator or ",")
        if self.reading.separator is None:
            self.assumes_commas = self.may_be_marked = True
            fault = cells.fault(self.dialect, self.dialect.string(field.name), text)
            items = render(
                "sources/listed",
                text=text if field.untrimmed else f"trim({text})",
                plain=items,
                fault=cells.packed(self.dialect, [fault]),
                dialect=self.dialect,
            )
        return self.derived(self.unpacked(self.picked({"items": items})), {"item": "trim(item)"})

    def review(self, target: Engine, counts: str) -> list[str]:
        if self.may_be_marked:
            self.refuse_faults(
                target,
                counts,
                "a list that can be read here. Store it as a JSON array; or pass --separator ',' "
                "if it is plain text, and its brackets belong to the items.",
            )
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
