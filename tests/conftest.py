import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from secrets import token_hex

import duckdb
import pytest

import miner
from tests import cluster, servers
from tests.databases import EMBEDDED, ENGINES, Db
from tests.on_trino import chosen_cases


def pytest_addoption(parser):
    parser.addoption(
        "--engines",
        default=",".join(EMBEDDED),
        help=f"`all`, which is {','.join(ENGINES)}; some of those; or trino. A server that is "
        "named must be installed.",
    )
    parser.addoption("--after-everyday", action="store_true", help="Skip what `make test` runs.")


def chosen(config):
    wanted = config.getoption("engines")
    return ENGINES if wanted == "all" else tuple(wanted.split(","))


def pytest_configure(config):
    config.addinivalue_line("markers", "engines(*names): about something that only these have")
    if "trino" in chosen(config):
        stack = ExitStack()  # one cluster for all of pytest's processes
        config.add_cleanup(stack.close)
        stack.enter_context(cluster.available())


def pytest_generate_tests(metafunc):
    if "db" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("engines")
        metafunc.parametrize("db", marker.args if marker else (*ENGINES, "trino"), indirect=True)


def pytest_collection_modifyitems(config, items):
    def engine_of(item):
        return item.callspec.params.get("db") if hasattr(item, "callspec") else None

    engines = chosen(config)
    on_trino = set(chosen_cases(item for item in items if engine_of(item) == "trino"))

    def wanted(item):
        engine = engine_of(item)
        if engine == "trino" and not (item in on_trino or item.get_closest_marker("engines")):
            return False
        everyday = engine in (None, *EMBEDDED) and not item.get_closest_marker("slow")
        if everyday and config.getoption("after_everyday"):
            return False
        return engine in engines if engine else engines != ("trino",)

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


def pytest_terminal_summary(terminalreporter, config):
    left_out = [engine for engine in ENGINES if engine not in chosen(config)]
    if left_out and "trino" not in chosen(config):
        terminalreporter.line(
            f"Engines left out: {', '.join(left_out)}. `make test-all` runs them."
        )


@pytest.fixture(scope="session")
def server():
    """server("mysql") starts it on first use, and gives an administrator's engine."""
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(servers.running(name)))


@pytest.fixture
def catalog():
    """Where `db` is on Trino."""
    return "memory"


@pytest.fixture(scope="session")
def empty_duckdb(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    duckdb.connect(path).close()
    return path


@pytest.fixture
def db(request, tmp_path, server, empty_duckdb):
    """An empty database, on each engine in turn."""
    engine = request.param
    if engine in EMBEDDED:
        path = tmp_path / f"shop.{engine}"
        if engine == "duckdb":
            empty_duckdb.copy(path)
        else:
            path.touch()
        yield Db(engine, str(path) if engine == "duckdb" else f"sqlite:///{path}")
        return
    name = f"shop_{token_hex(4)}"
    if engine == "trino":
        with cluster.schema(request.getfixturevalue("catalog"), name) as url:
            yield Db(engine, url)
        return
    admin = server(engine)
    with admin.connect() as connection:
        connection.exec_driver_sql(f"create database {name}")
    yield Db(engine, str(admin.url.set(drivername=engine, database=name)))
    with admin.connect() as connection:
        force = " with (force)" if engine == "postgresql" else ""
        connection.exec_driver_sql(f"drop database {name}{force}")


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "miner.duckdb"
    miner.demo(path)
    return path


@pytest.fixture
def shop(demo_file, tmp_path):
    """The demo's run, in miner.duckdb."""
    return miner.open_run(demo_file.copy_into(tmp_path))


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
