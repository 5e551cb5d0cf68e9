"""DuckDB's SQL."""

from miner.dialects.standard import Dialect, Kind


class DuckDBDialect(Dialect):
    name = "duckdb"
    wide_type = "hugeint"
    has_lists = columnar = True

    def text(self, value: str, kind: Kind = "other") -> str:
        if kind in ("float", "decimal"):
            value = rf"regexp_replace(cast({value} as text), '\.0+$|(\.\d*[1-9])0+$', '\1')"
        return super().text(value)

    def json_array(self, value: str) -> str:
        return f"""from_json({value}, '["varchar"]')"""

    def bounded(self, value: str, below: int) -> str:
        return self.integer(f"cast({value} as uinteger) % {below}")

    def hash(self, key: str) -> str:
        return f"hash({key})"

    def unsigned(self, value: str) -> str:
        return f"cast({value} as ubigint)"

    def sorted_list(self, value: str) -> str:
        return f"list_sort(list({value}))"

    def sorted_set(self, value: str) -> str:
        """An aggregate: the distinct values in order, sooner than DISTINCT would give them."""
        return (
            f"list_transform([{self.sorted_list(value)}], lambda l: "
            "list_filter(l, lambda x, n: n = 1 or x <> l[n - 1]))[1]"
        )

    def quotient(self, above: str, below: str) -> str:
        return f"({above}) // {below}"
