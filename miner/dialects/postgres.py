"""PostgreSQL's SQL."""

from miner.dialects.standard import Dialect, Kind


class PostgresDialect(Dialect):
    name = "postgresql"
    has_lists = True
    packs_lines = True

    def string(self, value: str) -> str:
        # An E string means the same whatever standard_conforming_strings is.
        plain = super().string(value)
        return "E" + plain.replace("\\", "\\\\") if "\\" in value else plain

    def text(self, value: str, kind: Kind = "other") -> str:
        return super().text(f"trim_scale({value})" if kind == "decimal" else value)

    def json_array(self, value: str) -> str:
        return f"array(select json_array_elements_text(cast({value} as json)))"

    def exact(self, value: str, kind: Kind) -> str:
        if kind == "decimal":  # without its scale, which a replaced view could not change
            return f"nullif(cast({value} as numeric), 'NaN')"
        return super().exact(value, kind)
