"""The layout in which each column gives an item `column=value`, and numbers may become ranges."""

from itertools import pairwise, permutations

from miner.engines import Engine
from miner.errors import InputError
from miner.settings.reading import cuts
from miner.sources import cells
from miner.sources.layouts import Layout
from miner.sources.rows import Field
from miner.templates import render

MISSING = "(missing)"


class Attributes(Layout):
    def select(self) -> str:
        dialect, bins = self.dialect, self._bins()
        self.fields = list(dict.fromkeys([*self.item_fields(), *bins]))
        for one, other in permutations((field.name for field in self.fields), 2):
            if other.startswith(f"{one}="):
                raise InputError(f"The items of {one!r} and {other!r} could be equal. Rename one.")
        columns, items, ranked = {}, [], {}
        for n, field in enumerate(self.fields):
            label = f"cell{n}"
            columns[label] = self.spelt(field)
            if wanted := bins.get(field):
                columns[f"number{n}"] = self._number(field)
                if isinstance(wanted, int):
                    ranked[n] = wanted
                label = self._range(n, wanted)
            if self.reading.missing == "item":
                label = f"coalesce({label}, {dialect.string(MISSING)})"
            item = dialect.concat(dialect.string(f"{field.name}="), label)
            if wanted:
                fault = cells.fault(dialect, dialect.string(field.name), f"cell{n}")
                bad = f"number{n} is null and cell{n} is not null"
                item = f"case when {bad} then {fault} else {item} end"
            items.append(item)
        rows = self.picked(columns)
        if ranked:
            rows = render("sources/ranges", rows=rows, ranges=ranked, dialect=dialect)
        packed = cells.packed(dialect, items, keep_blanks=True)
        return self.unpacked(self.derived(rows, {"items": packed}))

    def _bins(self) -> dict[Field, int | tuple[float, ...]]:
        bins = {self.single(name): wanted for name, wanted in map(cuts, self.reading.bin)}
        if len(bins) < len(self.reading.bin):
            raise InputError("--bin names a column twice.")
        return bins

    def _number(self, field: Field) -> str:
        if field.kind in cells.NUMERIC:
            return self.dialect.real(self.dialect.exact(field.sql, field.kind))
        text = field.untrimmed or self.dialect.text(field.sql)
        return cells.number(self.dialect, f"lower(trim({text}))")

    def _range(self, n: int, wanted: int | tuple[float, ...]) -> str:
        if isinstance(wanted, int):
            low, high = (cells.spelt(self.dialect, f"{end}{n}", "float") for end in ("low", "high"))
            return self.dialect.concat("'['", low, "','", high, "']'")
        points = [repr(point).removesuffix(".0") for point in wanted]
        cases = [f"when number{n} < {points[0]} then '(-inf,{points[0]})'"]
        cases += [f"when number{n} < {b} then '[{a},{b})'" for a, b in pairwise(points)]
        cases += [f"when number{n} >= {points[-1]} then '[{points[-1]},inf)'"]
        return f"case {' '.join(cases)} end"

    def review(self, target: Engine, counts: str) -> list[str]:
        self.refuse_faults(target, counts, "a number such as 12.5, so --bin cannot place it.")
        string = target.dialect.string
        lines, *filled = target.rows(
            render(
                "sources/filled",
                counts=counts,
                item=target.dialect.text("item"),
                prefixes={string(f"{f.name}="): len(f.name) + 1 for f in self.fields},
                missing=string(MISSING if self.reading.missing == "item" else ""),
            )
        )[0]
        rows = int(lines or 0) // len(self.fields)
        blanks = [
            f"{field.name} {rows - int(count or 0):,}"
            for field, count in zip(self.fields, filled, strict=True)
            if rows > (count or 0)
        ]
        fate = "give no item (--missing item makes them items)"
        if self.reading.missing == "item":
            fate = f"are the item column={MISSING}"
        return [f"Blanks {fate}: {', '.join(blanks)}."] if blanks else []
