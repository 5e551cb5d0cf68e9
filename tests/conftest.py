import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from secrets import token_hex

import duckdb
import pytest

from tests import servers
from tests.databases import EMBEDDED, ENGINES, Db


def pytest_addoption(parser):
    parser.addoption(
        "--engines",
        default=",".join(EMBEDDED),
        help=f"`all`, or some of {','.join(ENGINES)}. A server that is named must be installed.",
    )


def chosen(config):
    wanted = config.getoption("engines")
    return ENGINES if wanted == "all" else tuple(wanted.split(","))


def pytest_configure(config):
    config.addinivalue_line("markers", "engines(*names): about something that only these have")


def pytest_generate_tests(metafunc):
    if "db" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("engines")
        metafunc.parametrize("db", marker.args if marker else ENGINES, indirect=True)


def pytest_collection_modifyitems(config, items):
    def left_out(item):
        engine = getattr(item, "callspec", None) and item.callspec.params.get("db")
        return engine and engine not in chosen(config)

    config.hook.pytest_deselected(items=[item for item in items if left_out(item)])
    items[:] = [item for item in items if not left_out(item)]


def pytest_terminal_summary(terminalreporter, config):
    if left_out := [engine for engine in ENGINES if engine not in chosen(config)]:
        terminalreporter.line(
            f"Engines left out: {', '.join(left_out)}. `make test-all` runs them."
        )


@pytest.fixture(scope="session")
def server():
    """server("mysql") starts it on first use, and gives an administrator's engine."""
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(servers.running(name)))


@pytest.fixture
def db(request, tmp_path, server):
    """An empty database, on each engine in turn."""
    engine = request.param
    if engine in EMBEDDED:
        path = tmp_path / f"shop.{engine}"
        if engine == "duckdb":
            duckdb.connect(path).close()
        else:
            path.touch()
        yield Db(engine, str(path) if engine == "duckdb" else f"sqlite:///{path}")
        return
    admin, name = server(engine), f"shop_{token_hex(4)}"
    with admin.connect() as connection:
        connection.exec_driver_sql(f"create database {name}")
    yield Db(engine, str(admin.url.set(drivername=engine, database=name)))
    with admin.connect() as connection:
        force = " with (force)" if engine == "postgresql" else ""
        connection.exec_driver_sql(f"drop database {name}{force}")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which is not part of the project."""
    folder = Path(os.environ.get("MINER_DATA", servers.ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no public data sets in {folder}")
    return folder


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MINER_DB", raising=False)
