"""Finds the engine behind a SQLAlchemy URL, engine or connection."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

import sqlalchemy as sa

from miner.engines.driver import DriverEngine
from miner.engines.files import PRIVATE, database_file
from miner.engines.mysql import MariaDB, MySQL
from miner.engines.postgres import Postgres
from miner.engines.sqlite import SQLite
from miner.errors import DatabaseError, InputError

# What a plain URL means: the driver, and the extra that installs it.
_BACKENDS = {
    "postgresql": ("postgresql+psycopg", "postgres"),
    "postgres": ("postgresql+psycopg", "postgres"),
    "mysql": ("mysql+pymysql", "mysql"),
    "mariadb": ("mariadb+pymysql", "mysql"),
    "sqlite": ("sqlite", ""),
}
_ENGINES: dict[str, type[DriverEngine]] = {
    "postgresql": Postgres,
    "mysql": MySQL,
    "mariadb": MariaDB,
    "sqlite": SQLite,
}


def open_engine(db: object, schema: str | None, stack: ExitStack, create: bool) -> DriverEngine:
    """Whatever is opened here is closed by the stack; nothing of the caller's is."""
    if isinstance(db, str | sa.URL):
        db = _from_url(db, stack, create)
        stack.callback(db.dispose)
    if not isinstance(db, sa.Engine | sa.Connection):
        raise InputError(
            "db must be a DuckDB file or connection, or a SQLAlchemy URL, engine or connection, "
            f"not {type(db).__name__}."
        )
    if db.dialect.name not in _ENGINES:
        raise _unsupported(db.dialect.name)
    connection = stack.enter_context(_connect(db)) if isinstance(db, sa.Engine) else db
    if connection.closed:
        raise InputError("The connection is closed.")
    name = "mariadb" if getattr(connection.dialect, "is_mariadb", False) else db.dialect.name
    return _ENGINES[name](connection, schema)


def _from_url(given: str | sa.URL, stack: ExitStack, create: bool) -> sa.Engine:
    try:
        url = sa.make_url(given)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # An unescaped @ in a password would put the rest of it in the host, and so in an error.
    stray = isinstance(given, str) and re.match(r"(?!sqlite).*(@|[?&]pass\w*=).*@", given)
    if url is None or stray:
        raise InputError(
            "--db is not a URL such as postgresql://user:password@host/shop. "
            "In a password, write @ as %40."
        )
    if url.get_backend_name() not in _BACKENDS:
        raise _unsupported(url.get_backend_name())
    driver, extra = _BACKENDS[url.get_backend_name()]
    if "+" not in url.drivername:
        url = url.set(drivername=driver)
    if extra == "postgres" and "client_encoding" not in url.query:
        url = url.update_query_dict({"client_encoding": "utf8"})
    if driver == "sqlite":
        if url.database in (None, "", ":memory:"):
            raise InputError(
                "SQLite in memory would vanish with the run. Pass a file or an engine."
            )
        if "uri" not in url.query:
            path = Path(url.database or "")
            stack.enter_context(database_file(path, create))
            if not path.exists():
                with suppress(OSError):  # connecting will say what is wrong
                    path.touch(PRIVATE)
    try:
        return sa.create_engine(url, poolclass=sa.NullPool)
    except (ImportError, sa.exc.NoSuchModuleError):
        install = f"pip install 'sqlminer[{extra}]'"
        if url.drivername != driver:
            install += f", and start the URL with {url.get_backend_name()}://"
        raise InputError(f"The driver for {url.drivername} is missing. Run: {install}") from None


def _connect(engine: sa.Engine) -> sa.Connection:
    try:
        return engine.connect()
    except (sa.exc.SQLAlchemyError, TypeError) as error:
        reason = str(getattr(error, "orig", error)).strip()
    url = engine.url
    for secret in (url.password, url.query.get("password"), url.query.get("passwd")):
        if secret:
            reason = re.sub(rf"(?<!\w){re.escape(str(secret))}(?!\w)", "***", reason)
    # Raised out here, so that no chained exception carries the connection's arguments.
    raise DatabaseError(f"Cannot connect to {url.set(query={})!r}: {reason}")


def _unsupported(name: str) -> InputError:
    return InputError(
        f"The engine {name!r} is not supported. These are: DuckDB (a file name or its own "
        "connection), PostgreSQL (postgresql://), MySQL (mysql://), MariaDB (mariadb://) "
        "and SQLite (sqlite:///)."
    )
