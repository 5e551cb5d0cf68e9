"""A fresh database on any engine, reached without the miner's own code."""

import re
from contextlib import closing, contextmanager
from itertools import repeat

import duckdb
import sqlalchemy as sa

EMBEDDED = ("duckdb", "sqlite")
ENGINES = (*EMBEDDED, "postgresql", "mysql", "mariadb")


class Db:
    def __init__(self, engine, url):
        self.engine = engine  # the engine's name
        self.url = url  # what a user passes as --db
        self.is_mysql = engine in ("mysql", "mariadb")

    def alchemy(self, **options):
        driver = {"postgresql": "+psycopg", "sqlite": "", "trino": ""}.get(self.engine, "+pymysql")
        url = self.url.replace("://", f"{driver}://", 1)
        return sa.create_engine(url, **{"poolclass": sa.NullPool, **options})

    @contextmanager
    def cursor(self):
        """A session of its own, in autocommit."""
        if self.engine == "duckdb":
            with duckdb.connect(self.url) as connection:
                yield connection
            return
        if not hasattr(self, "_engine"):
            plain = {"ssl_disabled": True} if self.is_mysql else {}  # TLS is slow to set up
            self._engine = self.alchemy(isolation_level="AUTOCOMMIT", connect_args=plain)
        with (
            self._engine.connect() as connection,
            closing(connection.connection.cursor()) as cursor,
        ):
            yield cursor

    def sql(self, *statements):
        """The rows of the last statement."""
        with self.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def quote(self, name):
        mark = "`" if self.is_mysql else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def table(self, name, columns, rows):
        """table("lines", "basket integer, item varchar(40)", [(1, "a")])"""

        def literal(value):
            if value is None or isinstance(value, int | float):
                return "null" if value is None else repr(value)
            text = str(value).replace("'", "''")
            return "'" + (text.replace("\\", "\\\\") if self.is_mysql else text) + "'"

        statements, casts = [f"create table {name} ({columns})"], repeat("{}")
        if self.engine == "trino":  # which has no `text`, and converts no literal itself
            self.sql(re.sub(r" text\b", " varchar", statements.pop()))
            casts = [f"cast({{}} as {kind})" for _, kind, *_ in self.sql(f"describe {name}")]
        spelt = (", ".join(map(str.format, casts, map(literal, row), strict=False)) for row in rows)
        if values := ", ".join(f"({row})" for row in spelt):
            statements.append(f"insert into {name} values {values}")
        if statements:
            self.sql(*statements)

    def baskets(self, baskets, name="sales"):
        """Stores lists of items as order lines, and returns the arguments that mine them."""
        rows = [(n, item) for n, basket in enumerate(baskets, 1) for item in basket or [None]]
        numbers = all(isinstance(item, int | None) for _, item in rows)
        self.table(name, f"basket integer, item {'integer' if numbers else 'varchar(60)'}", rows)
        return {"source": name, "db": self.url, "basket": "basket", "item": "item"}

    def objects(self):
        """The names of the tables and views in the default schema."""
        if self.engine == "sqlite":
            found = self.sql("select name from sqlite_master where type in ('table', 'view')")
        else:
            here = "database()" if self.is_mysql else "current_schema"
            here += "()" * (self.engine == "duckdb")
            listed = "select table_name from information_schema.tables where table_schema = "
            found = self.sql(listed + here)
        return {name for (name,) in found}
