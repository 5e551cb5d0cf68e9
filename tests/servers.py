"""Starts real database servers on loopback, each in a scratch folder."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

ROOT = Path(__file__).parent.parent
AS_NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
MYSQL_HOME = Path(os.environ.get("MINER_MYSQL_HOME", ROOT / ".servers" / "mysql"))


def program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"], "/usr/sbin"])
    if found := shutil.which(name, path=path):
        return found
    raise RuntimeError(f"{name} is not installed; `make servers` installs it")


def postgres(data, port, durable):
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if home := os.environ.get("MINER_POSTGRES_HOME"):
        folders = [Path(home, "bin").resolve(strict=True)]
    make = [program("initdb", *folders), "-A", "trust", "-N", "-U", "postgres", "-E", "UTF8"]
    # A linguistic default collation, as production databases have.
    make += ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en", data]
    start = [program("postgres", *folders), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
    url = f"postgresql+psycopg://postgres@127.0.0.1:{port}/postgres"
    return make, start + ([] if durable else ["-F"]), url, AS_NOBODY


def mysql_options(data, port, durable):
    options = ["--no-defaults", f"--datadir={data}", f"--port={port}", "--bind-address=127.0.0.1"]
    options += [f"--socket={data}.sock", "--skip-log-bin", "--character-set-server=utf8mb4"]
    options += ["--user=root"] if AS_NOBODY else []
    quick = ["--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0"]
    return options + ([] if durable else [*quick, "--innodb-doublewrite=0"])


def mysql(data, port, durable):
    start = [program(str(MYSQL_HOME / "bin" / "mysqld")), *mysql_options(data, port, durable)]
    start += ["--mysqlx=0", "--performance-schema=0"]
    url = f"mysql+pymysql://root@127.0.0.1:{port}/mysql"
    return [*start, "--initialize-insecure"], start, url, {}


def mariadb(data, port, durable):
    make = [program("mariadb-install-db"), "--no-defaults", f"--datadir={data}", "--skip-test-db"]
    make += ["--auth-root-authentication-method=normal"]
    start = [program("mariadbd"), *mysql_options(data, port, durable)]
    return make, start, f"mariadb+pymysql://root@127.0.0.1:{port}/mysql", {}


SERVERS = {"postgresql": postgres, "mysql": mysql, "mariadb": mariadb}


@contextmanager
def running(name, durable=False):
    """Yields an administrator's engine. A durable server syncs to disk, as a real one does."""
    in_memory = "/dev/shm" if not durable and free_bytes("/dev/shm") > 4 << 30 else None
    with tempfile.TemporaryDirectory(prefix="sqlminer-", dir=in_memory) as folder:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = str(listener.getsockname()[1])
        make, start, url, account = SERVERS[name](f"{folder}/data", port, durable)
        if account:
            os.chown(folder, account["user"], account["group"])
        log = Path(folder, "log")
        with log.open("w") as output:
            how = {"cwd": folder, "stdout": output, "stderr": output, **account}
            if subprocess.run(make, **how).returncode:
                raise RuntimeError(log.read_text())
            server = subprocess.Popen(start, **how)
        admin = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
        try:
            wait_for(admin, server, log)
            yield admin
        finally:
            server.send_signal(3 if name == "postgresql" else 9)  # the data is thrown away
            server.wait()


def free_bytes(folder):
    return shutil.disk_usage(folder).free if Path(folder).is_dir() else 0


def wait_for(admin, server, log):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return admin.connect().close()
        except sa.exc.OperationalError:
            time.sleep(0.1)
    raise RuntimeError(log.read_text())
