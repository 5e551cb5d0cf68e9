"""Whatever stops a run, the old result is whole, `resume` is exact, and `drop` leaves nothing."""

import itertools
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import duckdb
import pytest

import miner
from miner.engines.driver import DriverEngine
from miner.engines.duckdb import DuckDB
from miner.engines.worker import Worker
from tests import oracle
from tests.results import rules_of

BASKETS = ["abc", "abc", "ab", "cd"]
OLD, NEW = (oracle.rules(oracle.itemsets(BASKETS, count), 0.5) for count in (3, 2))
LEFT = {"sales", "miner_catalogue", "miner_runs"}


@contextmanager
def failing(monkeypatch, after, dies):
    """The real statements run, and then one fails; in a run that dies, so do all the later ones."""
    done = []

    def counted(real):
        def statement(engine, sql, *rest):
            if dies and len(done) >= after:
                raise miner.DatabaseError("gone")
            result = real(engine, sql, *rest)
            done.append(sql)
            if len(done) == after:
                raise miner.DatabaseError("failed")
            return result

        return statement

    with monkeypatch.context() as patch:
        patch.setattr(DuckDB, "rows", counted(DuckDB.rows))
        patch.setattr(DriverEngine, "_run", counted(DriverEngine._run))
        yield done


def fail_after_each_statement(db, monkeypatch, dies, method, stride):
    sales = db.baskets(BASKETS)
    outcomes = set()
    for after in itertools.count(1, stride):
        miner.mine(**sales, min_count=3, method="vertical")
        with failing(monkeypatch, after, dies) as done, suppress(miner.DatabaseError):
            miner.mine(**sales, min_count=2, method=method)
        if len(done) < after:
            break

        standing = rules_of(miner.open_run(db.url))
        assert standing in (OLD, NEW), done[-1]
        if not (db.is_mysql and dies):  # there, views are replaced one by one
            assert db.sql("select count(*) from sales_rules") == [(len(standing),)], done[-1]

        begun = standing == NEW or miner.runs(db.url).count() == 2
        try:
            resumed = rules_of(miner.resume(db.url))
        except miner.InputError as error:
            resumed = str(error)
        early = not any(sql.startswith("insert") and "journal" in sql for sql in done)
        unstarted = "The run 'sales' stopped before it began. Mine it again."
        assert resumed == (OLD if not begun else unstarted if early else NEW), done[-1]
        if resumed == NEW:
            assert db.sql("select count(*) from sales_rules") == [(len(NEW),)]
        outcomes.add((standing == OLD, resumed == NEW))

        miner.drop(db.url, "sales")
        assert db.objects() == LEFT, done[-1]
    assert outcomes >= {(True, False), (True, True)}


@pytest.mark.slow
@pytest.mark.engines("duckdb", "postgresql")
def test_a_failure_after_each_statement(db, monkeypatch):
    dies, method = (False, "vertical") if db.engine == "duckdb" else (True, "sql")
    with db.cursor():  # so that a claim that is left does not end with DuckDB's file
        fail_after_each_statement(db, monkeypatch, dies, method, stride=1)


@pytest.mark.slow
@pytest.mark.parametrize(("dies", "method"), [(False, "sql"), (True, "vertical")])
def test_a_failure_after_some_statements(db, monkeypatch, dies, method):
    fail_after_each_statement(db, monkeypatch, dies, method, stride=17)


@pytest.mark.parametrize("then", ["drop", "mine"])
def test_what_a_dead_run_left_is_removed(db, monkeypatch, then):
    sales = db.baskets(BASKETS)
    with failing(monkeypatch, 10**6, False) as done:
        miner.mine(**sales, min_count=2, name="trial")
    miner.drop(db.url, "trial")
    with failing(monkeypatch, len(done) // 2, True), pytest.raises(miner.DatabaseError):
        miner.mine(**sales, min_count=2)
    left = db.objects() - LEFT
    assert left
    miner.drop(db.url, "sales") if then == "drop" else miner.mine(**sales)
    assert not left & db.objects()


@pytest.mark.parametrize("method", ["setm", "bitmap", "hashtree", "vertical"])
def test_resume_needs_only_the_runs_own_tables(db, method):
    def interrupt(event):
        if getattr(event, "k", None) == 3:
            raise KeyboardInterrupt

    with pytest.raises(miner.Interrupted):
        miner.mine(**db.baskets(BASKETS), min_count=2, method=method, progress=interrupt)
    db.sql("drop table sales")
    assert len(db.sql("select * from sales_partial_l2")) == 3
    assert rules_of(miner.resume(db.url)) == NEW


def test_ctrl_c_just_after_the_claim_leaves_the_callers_connection_free(monkeypatch):
    connection, wait = duckdb.connect(), Worker._wait

    def interrupted(worker, future):
        result = wait(worker, future)
        attached = connection.cursor().sql("select database_name from duckdb_databases()")
        if any(name.startswith("miner claim") for (name,) in attached.fetchall()):
            monkeypatch.setattr(Worker, "_wait", wait)
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(Worker, "_wait", interrupted)
    job = {"source": [list(basket) for basket in BASKETS], "db": connection, "min_count": 2}
    with pytest.raises(miner.Interrupted):
        miner.mine(**job)
    assert rules_of(miner.mine(**job)) == NEW


ENDLESS = (
    "select a.basket, a.item from sales a, n b, n c, n d, n e "
    "where (b.n + c.n) * (d.n + e.n) * a.basket = 10007"  # a prime that no sum reaches
)
RUNNING = {
    "postgresql": "select pid from pg_stat_activity where state = 'active' and query like '/* sqlminer%n e%'",  # noqa: E501
    "mysql": "select id from information_schema.processlist where info like '/* sqlminer%n e%'",
    "trino": "select query_id from system.runtime.queries where state not in ('FINISHED', 'FAILED') and query like '/* sqlminer%n e%'",  # noqa: E501
}  # fmt: skip


def running(db):
    query = RUNNING.get("mysql" if db.is_mysql else db.engine)
    return db.sql(query) if query else None


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def endless_run(db):
    """A run in another process, in a statement that would take hours."""
    miner.mine(**db.baskets(BASKETS), min_count=3)
    db.table("n", "n integer", [(n,) for n in range(1000)])
    arguments = ["mine", "--query", ENDLESS, "--db", db.url, "--name", "sales"]
    script = (
        "import logging, sys, miner.cli.mine, miner.cli.main, contextlib;"
        "miner.cli.mine.progress = lambda: contextlib.nullcontext(lambda e: print(e, flush=True));"
        "miner.cli.main.main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments, "--basket", "basket", "--item", "item"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "prepare/store" in process.stdout.readline(), process.stderr.read()
            time.sleep(0.3)
            eventually(lambda: running(db) != [])
            yield process
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_statement(db, sign):
    with endless_run(db) as process:
        process.send_signal(sign)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    assert not running(db)
    assert rules_of(miner.open_run(db.url)) == OLD
    assert sorted(row["status"] for row in miner.runs(db.url)) == ["complete", "stopped"]


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_killed_one_leaves_no_claim(db):
    sales = {"source": "sales", "db": db.url, "basket": "basket", "item": "item", "min_count": 2}
    with endless_run(db) as process:
        with pytest.raises(miner.MinerError, match=r"another (session|program)|locked"):
            miner.mine(**sales)
        if running(db):
            assert rules_of(miner.mine(**sales, name="beside")) == NEW
        process.kill()
    assert rules_of(miner.open_run(db.url, "sales")) == OLD
    assert rules_of(miner.mine(**sales, name="sales")) == NEW
    eventually(lambda: not running(db))


@pytest.mark.engines("postgresql", "mysql", "mariadb")
def test_a_lost_connection(db):
    with endless_run(db) as process:
        ((session,),) = running(db)
        db.sql(f"kill {session}" if db.is_mysql else f"select pg_terminate_backend({session})")
        assert process.wait(60) == 1
        assert "Traceback" not in process.stderr.read()
    assert rules_of(miner.open_run(db.url)) == OLD


@pytest.mark.slow
@pytest.mark.engines("duckdb", "sqlite")
def test_a_full_disk(db):
    import resource

    baskets = [[(n * step) % 997 for step in range(1, 9)] for n in range(6000)]
    sales = db.baskets(baskets)
    old = rules_of(miner.mine(**sales, min_count=3, where="basket < 1200", max_len=2))
    size = max(path.stat().st_size for path in miner.runs(db.url).files() if path.exists())

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 200_000,) * 2)

    flags = ["--basket", "basket", "--item", "item", "--min-count", "3", "--method", "sql"]
    failed = subprocess.run(
        [sys.executable, "-m", "miner", "mine", "sales", "--db", db.url, *flags, "--max-len", "4"],
        preexec_fn=fill,
        capture_output=True,
        text=True,
    )
    assert failed.returncode == 1, failed.stderr
    assert "Traceback" not in failed.stderr
    assert rules_of(miner.open_run(db.url)) == old
    assert miner.resume(db.url).record.contents.itemsets == len(oracle.itemsets(baskets, 3, 4))
