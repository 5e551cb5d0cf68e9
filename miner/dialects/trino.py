"""Trino's SQL, with only the types that its Iceberg and Hive connectors can both store."""

import json
from collections.abc import Iterable, Mapping, Sequence

from miner.dialects.standard import Dialect, Kind


class TrinoDialect(Dialect):
    name = "trino"
    real_type = "double"
    text_type = "varchar"
    infinity = "infinity()"
    distributed = inlines_ctes = True

    def timestamp(self, value: str | None) -> str:
        return f"cast({self.literal(value)} as timestamp)"

    def bit(self, position: str) -> str:
        return f"bitwise_left_shift({self.bigint('1')}, {self.integer(position)})"

    def common_bits(self, left: str, right: str) -> str:
        return f"bitwise_and({left}, {right})"

    def all_bits(self, *words: str) -> str:
        first, *rest = words
        return f"bitwise_or({first},\n        {self.all_bits(*rest)})" if rest else first

    def union_of_bits(self, word: str) -> str:
        return f"bitwise_or_agg({word})"

    def gather(self, value: str) -> str:
        return f"array_join(array_agg({value}), ',')"

    def text(self, value: str, kind: Kind = "other") -> str:
        if kind == "binary":
            return f"to_hex({value})"
        if kind == "list":
            return f"json_format(cast({value} as json))"
        text = self.long_text(value)
        spelt = {"float": _without_exponent(text), "decimal": _without_zeros(text)}
        if kind == "unknown":
            return (
                f"case when typeof({value}) in ('real', 'double') then {spelt['float']} "
                f"when typeof({value}) like 'decimal%' then {spelt['decimal']} else {text} end"
            )
        return spelt.get(kind, text)

    def split(self, value: str, separator: str) -> str:
        return f"split({value}, {self.string(separator)})"

    def json_array(self, value: str) -> str:
        return f"cast(json_parse({value}) as array(varchar))"

    def exact(self, value: str, kind: Kind) -> str:
        if kind == "integer":  # Iceberg has no tinyint or smallint
            return self.bigint(value)
        if kind == "float":
            return f"if(not is_nan({value}), {value})"
        return super().exact(value, kind)

    def hash(self, text: str) -> str:
        return f"from_big_endian_64(xxhash64(to_utf8({text})))"

    def set_of(self, value: str) -> str:
        """An aggregate: an array of the distinct values that are not NULL, or NULL if none is."""
        return f"array_distinct(array_agg({value}) filter (where {value} is not null))"

    def holds(self, array: str, value: str) -> str:
        return f"contains({array}, {value})"

    def given_rows(self, rows: Iterable[Sequence[object]], types: Mapping[str, str]) -> str:
        """A SELECT of rows that the statement carries. VALUES would be planned cell by cell."""
        cells = self.string(json.dumps(list(rows), separators=(",", ":"), ensure_ascii=False))
        columns = ", ".join(
            f"from_hex(cells[{n}]) as {name}"
            if kind == "varbinary"
            else f"cast(cells[{n}] as {kind}) as {name}"
            for n, (name, kind) in enumerate(types.items(), 1)
        )
        array = f"cast(json_parse({cells}) as array(array(varchar)))"
        return f"select {columns} from unnest({array}) as given (cells)"


def _without_zeros(text: str) -> str:
    return rf"regexp_replace({text}, '\.0+$|(\.\d*[1-9])0+$', '$1')"


def _without_exponent(text: str) -> str:
    """Trino spells 12.5 as 1.25E1. A number that is very large or small keeps its exponent."""
    plain = _without_zeros(f"cast(cast({text} as decimal(38, 21)) as varchar)")
    return rf"if(regexp_like({text}, 'E(-[1-4]|\d|1[0-5])$'), {plain}, {text})"
