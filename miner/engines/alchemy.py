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
from miner.engines.trino import Trino
from miner.errors import DatabaseError, InputError

# What a plain URL means: the driver, and the extra that installs it.
_BACKENDS = {
    "postgresql": ("postgresql+psycopg", "postgres"),
    "postgres": ("postgresql+psycopg", "postgres"),
    "mysql": ("mysql+pymysql", "mysql"),
    "mariadb": ("mariadb+pymysql", "mysql"),
    "sqlite": ("sqlite", ""),
    "trino": ("trino", "trino"),
}
_ENGINES: dict[str, type[DriverEngine]] = {
    "postgresql": Postgres,
    "mysql": MySQL,
    "mariadb": MariaDB,
    "sqlite": SQLite,
    "trino": Trino,
}
_SECRETS = ("password", "passwd", "access_token")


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
    except sa.exc.ArgumentError, ValueError:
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
        options = _trino_options(url) if extra == "trino" else {}
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=options)
    except ImportError, sa.exc.NoSuchModuleError:
        install = f"pip install 'sqlminer[{extra}]'"
        if url.drivername != driver:
            install += f", and start the URL with {url.get_backend_name()}://"
        raise InputError(f"The driver for {url.drivername} is missing. Run: {install}") from None
    except ValueError:
        raise InputError(f"The driver cannot read the URL {url.set(query={})!r}.") from None


def _trino_options(url: sa.URL) -> dict[str, str]:
    """The driver takes only port 443 for HTTPS, and Trino takes no credentials without it."""
    signs_in = url.password or {"access_token", "cert", "externalAuthentication"} & {*url.query}
    secure = signs_in and url.query.get("allow_insecure_auth") != "true"
    scheme = url.query.get("http_scheme", "https" if secure else "")
    return {"http_scheme": str(scheme), "source": str(url.query.get("source", "sqlminer"))}


def _connect(engine: sa.Engine) -> sa.Connection:
    try:
        return engine.connect()
    except (sa.exc.SQLAlchemyError, TypeError) as error:
        reason = str(getattr(error, "orig", error)).strip()
    url = engine.url
    for secret in (url.password, *map(url.query.get, _SECRETS)):
        if secret:
            reason = re.sub(rf"(?<!\w){re.escape(str(secret))}(?!\w)", "***", reason)
    # Raised out here, so that no chained exception carries the connection's arguments.
    raise DatabaseError(f"Cannot connect to {url.set(query={})!r}: {reason}")


def _unsupported(name: str) -> InputError:
    return InputError(
        f"The engine {name!r} is not supported. These are: DuckDB (a file name or its own "
        "connection), PostgreSQL (postgresql://), MySQL (mysql://), MariaDB (mariadb://), "
        "SQLite (sqlite:///) and Trino (trino://)."
    )
