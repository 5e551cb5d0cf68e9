"""SQLite's SQL."""

import re

from miner.dialects.standard import Dialect, Kind


class SQLiteDialect(Dialect):
    name = "sqlite"
    wide_type = "integer"  # which turns into floating point where it would overflow
    real_type = "real"
    exact_collation = "binary"
    join_in_order = "cross join"
    infinity = "9e999"

    def union_of_bits(self, word: str) -> str:
        return f"sum({word})"

    def least(self, *values: str) -> str:
        return f"min({', '.join(values)})"

    def greatest(self, *values: str) -> str:
        return f"max({', '.join(values)})"

    def like(self, value: str, pattern: str) -> str:
        # LIKE ignores case here, and GLOB does not.
        def glob(match: re.Match[str]) -> str:
            sign = match[0][-1]
            return {"%": "*", "_": "?"}.get(match[0], f"[{sign}]" if sign in "*?[" else sign)

        translated = re.sub(r"\\?.", glob, pattern, flags=re.DOTALL)
        return f"{value} glob {self.string(translated)}"

    def split(self, value: str, separator: str) -> str:
        return self.json_split(value, separator)

    def elements(self, array: str) -> str:
        return f"json_each({array}) as element"

    def exact(self, value: str, kind: Kind) -> str:
        if kind == "text":
            return super().exact(value, kind)
        # A column can hold values of any type, and NaN is stored as NULL. 1.0 equals 1, so it
        # is kept as 1, and both are spelt alike.
        whole = f"typeof({value}) = 'real' and {value} = cast({value} as integer)"
        return f"nullif(iif({whole}, cast({value} as integer), {value}) collate binary, '')"
