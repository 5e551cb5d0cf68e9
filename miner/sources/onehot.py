"""The layout with a column for each item, whose cells say yes or no, or hold a quantity."""

import re
from collections import Counter
from collections.abc import Mapping

from miner.engines import Engine
from miner.errors import InputError
from miner.sources import cells
from miner.sources.layouts import Layout
from miner.sources.rows import Field
from miner.templates import render

YES = ("1", "true", "t", "yes", "y", "x", "on")
NO = ("0", "false", "f", "no", "n", "off", "0.0", "")
LIKE_A_KEY = r"(?i)(|.*[_ .])(id|key)|tid|index|transaction|column1|unnamed: 0|(?-i:.*[a-z]I[dD])"


class OneHot(Layout):
    def select(self) -> str:
        fields = self.item_fields()
        if not self.reading.basket and not self.reading.item:
            _refuse_key(fields)
        names = [field.name.rstrip() for field in fields]
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"Several columns are named {twice[0]!r}. Rename all but one.")
        values = dict(zip(names, map(self._cell, fields), strict=True))
        return render(
            "sources/onehot",
            cells=self._from_array(values) if self.dialect.has_lists else self._from_text(values),
            carried=self.carried,
            yes=self.dialect.literals(YES),
            no=self.dialect.literals(NO),
            quantity=cells.number(self.dialect, "replace(cell, ',', '.')"),
            fault=cells.fault(self.dialect, "name", "cell"),
        )

    def _cell(self, field: Field) -> str:
        """A cell as text. One whose type settles it is 1 or 0."""
        if field.kind == "boolean":
            return f"case when {field.sql} then '1' else '0' end"
        if field.kind in cells.NUMERIC:
            quantity = self.dialect.exact(field.sql, field.kind)
            return f"case when {quantity} > 0 then '1' else '0' end"
        return f"coalesce({field.untrimmed or self.dialect.text(field.sql, field.kind)}, '')"

    def _from_array(self, values: Mapping[str, str]) -> str:
        spellings = [spelt for word in NO for spelt in (word, word.upper(), word.title())]
        return render(
            "sources/flags",
            rows=self.picked({"cells": f"array[{', '.join(values.values())}]"}),
            carried=self.carried,
            names=self.dialect.literals(list(values)),
            first=self.dialect.string(next(iter(values))),
            no=self.dialect.literals(list(dict.fromkeys(spellings))),
        )

    def _from_text(self, values: Mapping[str, str]) -> str:
        """Packs each cell that does not say no as its column's name, padded, and its value."""
        dialect, width = self.dialect, max(map(len, values))
        marks = []
        for name, value in values.items():
            word = f"lower(trim({value}))"
            mark = dialect.concat(dialect.string(name.ljust(width)), word)
            marks.append(f"case when {word} not in ({dialect.literals(NO)}) then {mark} end")
        marked = self.unpacked(self.picked({"items": cells.packed(dialect, marks)}))
        parts = {"name": f"rtrim(substr(item, 1, {width}))", "cell": f"substr(item, {width + 1})"}
        return self.derived(marked, parts)

    def review(self, target: Engine, counts: str) -> list[str]:
        self.refuse_faults(
            target,
            counts,
            "yes, no or a quantity. Pass a key as --basket, name the columns of items with "
            "--item, or use --layout attributes.",
        )
        return []


def _refuse_key(fields: list[Field]) -> None:
    """A column of row numbers would pass for quantities, and be an item in every basket."""
    for field in fields:
        if field.kind != "boolean" and re.fullmatch(LIKE_A_KEY, field.name):
            raise InputError(
                f"The column {field.name!r} looks like a key. Pass it as --basket, or name the "
                "columns of items with --item."
            )
