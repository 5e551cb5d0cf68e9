"""The SQL of MySQL and MariaDB."""

import sys

from miner.dialects.standard import Dialect, Kind

# The session's settings.
READING = {
    "sql_select_limit": 2**64 - 1,  # any less would cut results short
    "max_sort_length": 8192,  # longer text would be sorted by its start alone
    "sort_buffer_size": 64 << 20,
    "optimizer_search_depth": 4,  # the default tries every order of many joins
}
MINING = {
    "group_concat_max_len": 1 << 30,  # a basket's list would be cut short
    "tmp_table_size": 256 << 20,
    "max_heap_table_size": 256 << 20,
}


class MySQLDialect(Dialect):
    name = "mysql"
    integer_type = bigint_type = "signed"
    real_type = "double"
    text_type = "longtext character set utf8mb4"
    timestamp_type = "datetime(6)"
    exact_collation = "utf8mb4_0900_bin"
    join_in_order = "straight_join"
    infinity = repr(sys.float_info.max)

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def string(self, value: str) -> str:
        # What a backslash means depends on the session's sql_mode, which is the user's.
        if "\\" in value or not value.isascii():
            return f"_utf8mb4 x'{value.encode().hex()}'"
        return super().string(value)

    def quotient(self, above: str, below: str) -> str:
        return f"({above}) div {below}"

    def text(self, value: str, kind: Kind = "other") -> str:
        spelt = f"hex({value})" if kind == "binary" else value
        if kind == "decimal":
            short = f"trim(trailing '.' from trim(trailing '0' from {value}))"
            spelt = f"if(instr({value}, '.'), {short}, {value})"
        return f"(convert({spelt} using utf8mb4) collate {self.exact_collation})"

    def long_text(self, value: str) -> str:
        return f"cast({value} as char(100000000) character set utf8mb4)"

    def length(self, text: str) -> str:
        return f"char_length({text})"

    def concat(self, *parts: str) -> str:
        return f"concat({', '.join(parts)})"

    def split(self, value: str, separator: str) -> str:
        return self.json_split(value, separator)

    def elements(self, array: str) -> str:
        column = f"value {self.text_type} path '$'"
        return f"json_table({array}, '$[*]' columns ({column})) as element"

    def exact(self, value: str, kind: Kind) -> str:
        return value if kind == "float" else super().exact(value, kind)  # there is no NaN


class MariaDBDialect(MySQLDialect):
    name = "mariadb"
    exact_collation = "utf8mb4_nopad_bin"
