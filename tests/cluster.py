"""Starts a Trino coordinator and two workers on loopback, in a scratch folder."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from tests.databases import Db
from tests.servers import ROOT

HOME = Path(os.environ.get("MINER_TRINO_HOME", ROOT / ".servers" / "trino"))
SERVER = HOME / "opt" / "trino-server"
URL = "MINER_TRINO_URL"  # the variable that names a cluster which is running already
WORKERS = ("worker1", "worker2")

# Three small JVMs share a few cores, and nearly every statement is too short to be worth compiling.
JAVA = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256M", "-Xss4M"]
JAVA += [
    "-XX:+ExitOnOutOfMemoryError",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dfile.encoding=UTF-8",
]
JAVA += ["-Xms1G", "-Xmx2G"]


def catalogues(folder):
    """The two lake connectors keep their metastore and their tables in local files."""
    return {
        "memory": {"connector.name": "memory", "memory.max-data-per-node": "512MB"},
        "iceberg": {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "testing_file_metastore",
            "hive.metastore.catalog.dir": (folder / "iceberg").as_uri(),
        },
        "hive": {
            "connector.name": "hive",
            "hive.metastore": "file",
            "hive.metastore.catalog.dir": (folder / "hive").as_uri(),
            "hive.security": "allow-all",
        },
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def write(path, properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))


def start(folder, node, port, coordinator_port):
    home = folder / node
    for name, properties in catalogues(folder).items():
        write(home / "etc" / "catalog" / f"{name}.properties", properties)
    config = {
        "coordinator": str(port == coordinator_port).lower(),
        "node.id": node,
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://127.0.0.1:{coordinator_port}",
        "plugin.dir": folder / "plugins",
        "task.concurrency": 1,
        "query.max-memory-per-node": "1GB",
    }
    if port == coordinator_port:
        config["node-scheduler.include-coordinator"] = "false"
    write(home / "config.properties", config)
    command = [HOME / "bin" / "java", *JAVA, "-Dconfig=config.properties"]
    command += ["-cp", f"{SERVER}/lib/*", "io.trino.server.TrinoServer"]
    with (home / "log").open("w") as log:
        return subprocess.Popen(command, cwd=home, stdout=log, stderr=log)


@contextmanager
def running():
    """Yields the cluster's URL."""
    if not SERVER.is_dir():
        raise RuntimeError("Trino is not installed; `make test-trino` installs it")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sqlminer-")))
        (folder / "plugins").mkdir()
        for name in catalogues(folder):
            (folder / "plugins" / name).symlink_to(SERVER / "plugin" / name)
        ports = {node: free_port() for node in ("coordinator", *WORKERS)}
        nodes = {}
        for node, port in ports.items():
            nodes[node] = start(folder, node, port, ports["coordinator"])
            stack.callback(nodes[node].wait)
            stack.callback(nodes[node].kill)  # the data is thrown away
        url = f"trino://miner@127.0.0.1:{ports['coordinator']}"
        wait_for(sa.create_engine(url, poolclass=sa.NullPool), nodes, folder)
        yield url


def wait_for(admin, nodes, folder):
    active = "select count(*) from system.runtime.nodes where state = 'active'"
    deadline = time.monotonic() + 600
    while time.monotonic() < deadline:
        for node, process in nodes.items():
            if process.poll() is not None:
                raise RuntimeError((folder / node / "log").read_text()[-5000:])
        with suppress(sa.exc.DBAPIError), admin.connect() as connection:
            if connection.exec_driver_sql(active).scalar() == len(nodes):
                return
        time.sleep(1)
    raise RuntimeError((folder / "coordinator" / "log").read_text()[-5000:])


@contextmanager
def available():
    """Starts a cluster unless the environment names one, and names it there for subprocesses."""
    with ExitStack() as stack:
        if URL not in os.environ:
            os.environ[URL] = stack.enter_context(running())
            stack.callback(os.environ.pop, URL)
        yield


@contextmanager
def schema(catalog, name):
    """Yields the URL of a new schema."""
    admin = Db("trino", os.environ[URL])
    admin.sql(f"create schema {catalog}.{name}")
    yield f"{admin.url}/{catalog}/{name}"
    admin.sql(f"drop schema {catalog}.{name} cascade")
