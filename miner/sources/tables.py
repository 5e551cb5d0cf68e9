"""Sources inside the database: a table or view, a query, a SQLAlchemy select."""

from dataclasses import replace
from typing import Any

import duckdb

from miner.engines import Engine
from miner.errors import InputError, suggest
from miner.sources.origin import name_parts
from miner.sources.rows import Rows


def table_rows(name: str, engine: Engine) -> Rows:
    return replace(Rows.of(engine, find_table(name, engine)), is_named=True)


def query_rows(select: str, engine: Engine) -> Rows:
    engine.columns(unterminated(select))  # anything but one SELECT is refused here
    return Rows.of(engine, f"{enclosed(select)} as source")


def select_rows(select: Any, engine: Engine) -> Rows:
    import sqlalchemy as sa

    # DuckDB reads PostgreSQL's SQL. With named parameters, a % is not doubled.
    connection = getattr(engine, "connection", None)
    known = isinstance(connection, sa.Connection) and connection.dialect.name
    dialect = sa.make_url(f"{known or 'postgresql'}://").get_dialect()(paramstyle="named")  # type: ignore[call-arg]
    dialect._backslash_escapes = getattr(  # type: ignore[attr-defined]
        getattr(connection, "dialect", None), "_backslash_escapes", False
    )
    try:
        statement = sa.select(select) if isinstance(select, sa.FromClause) else select
        compiled = statement.compile(dialect=dialect, compile_kwargs={"literal_binds": True})
    except sa.exc.SQLAlchemyError as error:
        raise InputError(f"The select cannot be written as SQL: {error}") from None
    return query_rows(str(compiled), engine)


def find_table(name: str, engine: Engine) -> str:
    """The full, quoted name of the table or view that the user means."""
    relations, path = engine.relations_near(name_parts(name)), engine.search_path()
    for fold in (str, str.casefold):
        for parts in (name_parts(name), [name]):
            found = _matches(
                [fold(part) for part in parts],
                {relation: tuple(map(fold, relation)) for relation in relations},
                [tuple(map(fold, place)) for place in path],
            )
            if len(found) > 1:
                choices = " or ".join(".".join(relation) for relation in sorted(found))
                raise InputError(f"{name!r} could be {choices}. Give its exact name.")
            if found:
                return ".".join(map(engine.dialect.quote, found[0]))
    names = {
        r: r[-1] if r[:-1] in path and "." not in name else ".".join(r[-2:]) for r in relations
    }
    elsewhere = [shown for r, shown in names.items() if r[-1].casefold() == name.casefold()]
    near = f" Did you mean {elsewhere[0]!r}?" if elsewhere else suggest(name, names.values())
    raise InputError(f"There is no table, view or file {name!r}.{near}")


def _matches(
    parts: list[str], relations: dict[tuple[str, ...], tuple[str, ...]], path: list[tuple[str, ...]]
) -> list[tuple[str, ...]]:
    """The first on the search path wins; `db.table` stands for that database's main schema."""
    wanted = [(*place[: max(len(place) + 1 - len(parts), 0)], *parts) for place in path]
    if len(parts) == 2:
        wanted.append((parts[0], "main", parts[1]))
    for full in wanted:
        if found := [relation for relation, spelt in relations.items() if spelt == full]:
            return found
    return []


def enclosed(sql: str) -> str:
    """The user's SQL in brackets, on lines of its own since it may end in a comment."""
    return f"(\n{unterminated(sql)}\n)"


def unterminated(sql: str) -> str:
    """
    >>> unterminated("select ';' as é; -- done")
    "select ';' as é"
    """
    encoded = sql.encode(errors="replace")
    for start, _ in reversed(duckdb.tokenize(encoded.decode()) if ";" in sql else []):
        if encoded[start : start + 1] == b";":
            encoded = encoded[:start]
        elif not encoded.startswith((b"--", b"/*"), start):
            break
    return encoded.decode()
