"""What each dialect needs where no miner is connected: SQL for columns of unknown type, and the
statements around a SELECT."""

import re
from collections.abc import Sequence

from miner.dialects.duckdb import DuckDBDialect
from miner.dialects.mysql import MINING, READING, MariaDBDialect, MySQLDialect
from miner.dialects.postgres import PostgresDialect
from miner.dialects.sqlite import SQLiteDialect
from miner.dialects.standard import Dialect, Kind
from miner.dialects.trino import TrinoDialect
from miner.engines import Table
from miner.errors import InputError


class Client(Dialect):
    command: str  # runs the script, and stops at the first error
    session: Sequence[str] = ()  # what a script starts with
    tuning: Sequence[str] = ()  # that too, and each of dbt's tables
    transactional_ddl = True
    views_follow_renames = False
    renames_move = False
    has_schemas = True
    has_unlogged_tables = False
    grants_are_schema_wide = False
    current_schema = "current_schema()"

    def exact(self, value: str, kind: Kind) -> str:
        return self.exact_of_any_type(value) if kind == "unknown" else super().exact(value, kind)

    def exact_of_any_type(self, value: str) -> str:
        """As `exact`, and in the value's own type."""
        return super().exact(value, "other")

    def ignores_case(self, value: str) -> str | None:
        """Whether the value is of a type that no collation makes exact, if there can be one."""
        return None

    def bounded(self, value: str, below: int) -> str:
        return value  # the bound is not known when the statement is planned

    def string(self, value: str) -> str:
        if "\r" in value:
            raise InputError(f"An export cannot hold {value!r}: clients drop a carriage return.")
        return super().string(value)

    def names_in(self, schema: str | None, listed: str = "tables") -> str:
        here = self.current_schema if schema is None else self.string(schema)
        return f"select table_name from information_schema.{listed} where table_schema = {here}"

    def views_in(self, schema: str | None, naming: str) -> str:
        """The names of the views whose definitions have this text."""
        return f"{self.names_in(schema, 'views')} and view_definition like '%{naming}%'"

    def stop(self, reason: str) -> str:
        """A statement that fails with the `reason` of a one-row SELECT, unless that is NULL."""
        found = f"(\n{reason}\n) as found"
        return f"select {self.error('reason')} as problem from {found} where reason is not null"

    def error(self, text: str) -> str:
        return f"error({text})"

    def creation(self, name: str, table: Table) -> str:
        return f"create {'unlogged ' * (table.scratch and self.has_unlogged_tables)}table {name}"

    def readying(self, name: str, table: Table) -> list[str]:
        """What follows the making of a table."""
        return []

    def privacy(self, names: Sequence[str]) -> list[str]:
        """Takes back what default privileges gave on these tables and views."""
        return []

    def renaming(self, name: str, to: str, table: Table) -> list[str]:
        """Both names have the schema, if any is given. Some engines take none in the new name."""
        return [f"alter table {name} rename to {to if self.renames_move else to.split('.')[-1]}"]

    def view(self, name: str, select: str) -> list[str]:
        return [f"create or replace view {name} as\n{select}"]


class DuckDB(Client, DuckDBDialect):
    command = "duckdb -bail DATABASE < FILE"
    session = ("set default_order = 'asc'", "set default_collation = ''")
    # Only text takes a collation, and only a macro's overloads can tell it from the rest.
    tuning = ('create or replace temp macro miner_exact(x varchar) as x collate "C", (x) as x',)

    def exact_of_any_type(self, value: str) -> str:
        kind, text = f"typeof({value})", self.text(value)
        blank = f"{kind} ~ '(VARC|ENUM).*' and {text} = ''"
        missing = f"if({kind} in ('FLOAT', 'DOUBLE'), {text} like '%nan', {blank})"
        return f"miner_exact(if({missing}, null, {value}))"

    def text(self, value: str, kind: Kind = "other") -> str:
        if kind != "unknown":
            return super().text(value, kind)
        is_number = f"regexp_matches(typeof({value}), '^(FLOAT|DOUBLE|DECIMAL)')"
        return super().text(f"if({is_number}, {self.text(value, 'decimal')}, {self.text(value)})")

    def names_in(self, schema: str | None, listed: str = "tables") -> str:
        return super().names_in(schema, listed) + " and table_catalog = current_database()"


class Postgres(Client, PostgresDialect):
    command = "psql -v ON_ERROR_STOP=1 -f FILE"
    session = (
        "set local client_encoding = 'utf8'",
        "set local client_min_messages = 'warning'",
        "set local lock_timeout = '5s'",  # readers queue behind a statement that waits for a view
    )
    tuning = ("set local work_mem = '128MB'", "set local jit = off")
    views_follow_renames = has_unlogged_tables = True
    packs_lines = False

    def exact_of_any_type(self, value: str) -> str:
        is_number = f"pg_typeof({value}) in ('real', 'double precision', 'numeric')"
        missing = f"{self.text(value)} = case when {is_number} then 'NaN' else '' end"
        # The collation of the NULL holds for text, and is dropped for any other type.
        return f'case when {missing} then null collate "C" else {value} end'

    def text(self, value: str, kind: Kind = "other") -> str:
        if kind != "unknown":
            return super().text(value, kind)
        plain = self.text(value)
        number = self.text(f"cast({plain} as numeric)", "decimal")
        is_decimal = f"pg_typeof({value}) = cast('numeric' as regtype)"
        return f"(case when {is_decimal} then {number} else {plain} end)"

    def ignores_case(self, value: str) -> str:
        return f"cast(pg_typeof({value}) as text) like '%citext'"

    def error(self, text: str) -> str:
        return self.integer(text)

    def readying(self, name: str, table: Table) -> list[str]:
        return [f"analyze {name}"]

    def privacy(self, names: Sequence[str]) -> list[str]:
        revoke = _REVOKE.format(names=self.literals(names))
        quote = "$" + "_" * max(map(len, re.findall(r"\$_*", revoke)), default=0) + "$"
        return [f"do {quote}{revoke}{quote}"] if names else []


_REVOKE = """
declare revoking text;
begin
    for revoking in
        select format('revoke all on %s from %s', oid::regclass,
            coalesce(nullif(grantee, 0)::regrole::text, 'public'))
        from pg_class, aclexplode(relacl)
        where oid = any(array[{names}]::regclass[]) and grantee <> relowner
    loop execute revoking; end loop;
end """


class MySQL(Client, MySQLDialect):
    command = "mysql --comments DATABASE < FILE, without --force"
    session = (
        "set names utf8mb4",
        "set session transaction isolation level read committed",
        *(f"set session {name} = {value}" for name, value in (READING | MINING).items()),
    )
    transactional_ddl = False
    renames_move = grants_are_schema_wide = True
    current_schema = "database()"
    unindexed: Sequence[str] = ("item", "basket")  # long text needs a length, so these are hashed

    def exact_of_any_type(self, value: str) -> str:
        return f"if(length({value}) > 0, {value}, null)"  # `readying` sees to the collation

    def text(self, value: str, kind: Kind = "other") -> str:
        if kind != "unknown":
            return super().text(value, kind)
        # Neither bytes nor numbers have a character set, but a number is the more coercible.
        plain = self.text(value)
        return self.text(
            f"case when charset({value}) <> 'binary' then {plain} "
            f"when coercibility({value}) < 5 then {self.text(value, 'binary')} "
            f"when {plain} regexp '^-?[0-9]+[.][0-9]+$' then {self.text(value, 'decimal')} "
            f"else {plain} end"
        )

    def stop(self, reason: str) -> str:
        # No function raises an error of our own wording, but a wrong setting is quoted in full.
        return f"set session sql_mode = coalesce((\n{reason}\n), @@session.sql_mode)"

    def readying(self, name: str, table: Table) -> list[str]:
        changes = [f"add index ({key})" for key in table.keys if key not in self.unindexed]
        if table.name in ("lines", "all_lines"):  # which alters the columns that are text
            changes.append(f"convert to character set utf8mb4 collate {self.exact_collation}")
        alter = [f"alter table {name} {', '.join(changes)}"] if changes else []
        return [*alter, f"analyze table {name}"]


class MariaDB(MySQL, MariaDBDialect):
    command = "mariadb --comments DATABASE < FILE, without --force"
    unindexed = ()


class SQLite(Client, SQLiteDialect):
    command = "sqlite3 -bail DATABASE < FILE"
    has_schemas = False
    session = ("pragma legacy_alter_table = on",)  # or a rename fails on a view that has no table

    def names_in(self, schema: str | None, listed: str = "tables") -> str:
        return "select lower(name) from sqlite_master"

    def views_in(self, schema: str | None, naming: str) -> str:
        return f"{self.names_in(schema)} where type = 'view' and sql like '%{naming}%'"

    def error(self, text: str) -> str:
        return f"json_extract('null', {text})"

    def readying(self, name: str, table: Table) -> list[str]:
        keys = enumerate(table.keys)
        return [f"create index {name}_key{n} on {name} ({key})" for n, key in keys]

    def renaming(self, name: str, to: str, table: Table) -> list[str]:
        # An index keeps its name, which the next run needs.
        dropped = [f"drop index {name}_key{n}" for n in range(len(table.keys))]
        return [*dropped, *super().renaming(name, to, table), *self.readying(to, table)]

    def view(self, name: str, select: str) -> list[str]:
        return [f"drop view if exists {name}", f"create view {name} as\n{select}"]


class Trino(Client, TrinoDialect):
    command = "trino --catalog CATALOG --schema SCHEMA --file FILE, without --ignore-errors"
    transactional_ddl = False
    renames_move = grants_are_schema_wide = True
    current_schema = "current_schema"

    def exact_of_any_type(self, value: str) -> str:
        nan = f"if(typeof({value}) in ('real', 'double'), 'NaN', '')"
        return f"if(cast({value} as varchar) <> {nan}, {value})"

    def error(self, text: str) -> str:
        return f"fail({text})"


CLIENTS: dict[str, type[Client]] = {
    each.name: each for each in (DuckDB, Postgres, MySQL, MariaDB, SQLite, Trino)
}
