"""What a database administrator would ask: privileges, locks, and other people's objects."""

import sys
import threading
import traceback
from contextlib import contextmanager
from secrets import token_hex

import duckdb
import pytest
import sqlalchemy as sa

import miner
from miner.store import slot
from tests import oracle
from tests.databases import Db
from tests.results import command, rules_of
from tests.servers import ROOT

BASKETS = ["abc", "abc", "ab", "cd"]
COLUMNS = {"basket": "basket", "item": "item", "min_count": 2}
SERVERS = ("postgresql", "mysql", "mariadb")
ALCHEMY = ("sqlite", *SERVERS)
PASSWORD = "s3cret-Pw"


@pytest.fixture
def sales(db):
    return db.baskets(BASKETS) | COLUMNS


def role(db):
    """A new login with no privileges, as (its name in GRANT, the database as it sees it)."""
    name = f"role_{token_hex(4)}"
    how = "identified by" if db.is_mysql else "password"
    grantee = f"{name}@'127.0.0.1'" if db.is_mysql else name
    db.sql(f"create user {grantee} {how} '{PASSWORD}'")
    url = sa.make_url(db.url).set(username=name, password=PASSWORD)
    return grantee, Db(db.engine, url.render_as_string(hide_password=False))


@pytest.mark.engines(*SERVERS)
@pytest.mark.parametrize("method", ["sql", "vertical"])
def test_select_on_the_source_and_one_schema_are_enough(db, method):
    source, work = f"Raw_{token_hex(3)}", f"Work_{token_hex(3)}"
    table = f"{db.quote(source)}.{db.quote('Order')}"
    db.sql(f"create schema {db.quote(source)}", f"create schema {db.quote(work)}")
    rows = [(n, item) for n, basket in enumerate(BASKETS) for item in basket]
    db.table(table, f"{db.quote('Group')} integer, {db.quote('select')} varchar(9)", rows)
    grantee, limited = role(db)
    db.sql(f"grant select on {table} to {grantee}")
    if db.is_mysql:
        needed = "create, create view, alter, drop, insert, select"
        db.sql(f"grant {needed} on {db.quote(work)}.* to {grantee}")
        limited.url = limited.url.rsplit("/", 1)[0] + f"/{work}"
    else:
        db.sql(f"grant usage on schema {db.quote(source)} to {grantee}")
        db.sql(f"grant usage, create on schema {db.quote(work)} to {grantee}")

    options = {"db": limited.url, "basket": "Group", "item": "select", "min_count": 2}
    if db.is_mysql:
        for given in ({"source": f"{source}.Order"}, {"query": f"select * from {table}"}):
            with pytest.raises(miner.InputError, match="--schema"):
                miner.mine(**given, **options)
    for _ in range(2):
        run = miner.mine(f"{source}.Order", schema=work, method=method, **options)
    assert len(rules_of(run)) == 12
    for part in ("miner_catalogue", f"{run.record.prefix}journal"):
        assert PASSWORD not in str(db.sql(f"select * from {db.quote(work)}.{part}"))
    miner.drop(limited.url, "order", schema=work)


@pytest.mark.engines("duckdb")
def test_a_schema_named_like_the_file_and_a_renamed_file(db, sales, tmp_path):
    db.sql("create schema shop")
    miner.mine(**sales, schema="shop", method="sql")
    moved = (tmp_path / "shop.duckdb").rename(tmp_path / "moved.duckdb")
    assert len(rules_of(miner.open_run(moved, schema="shop"))) == 12
    with duckdb.connect() as other:
        other.execute(f"attach '{moved}' as elsewhere")
        assert other.sql("select count(*) from elsewhere.shop.sales_rules").fetchall() == [(12,)]


@pytest.mark.engines("postgresql")
def test_default_privileges_do_not_expose_the_baskets_or_the_users_sql(db, sales):
    grantee, reader = role(db)
    db.sql(f"alter default privileges grant select on tables to {grantee}, public")
    for _ in range(2):
        run = miner.mine(**sales, keep="all", where="item <> 'a secret'")
    names = db.objects() - {"sales"}
    readable = {name for name in names if name in reader.objects()}
    assert {"sales_rules", "miner_runs"} <= readable
    assert len(rules_of(miner.open_run(reader.url))) == 12
    for name in readable:
        found = miner.query(f"select * from {name}", reader.url).to_arrow()
        assert not {"basket", "basket_id"} & set(found.column_names), name
        assert "a secret" not in str(found.to_pylist())
    assert {"sales_baskets", "sales_r2", f"{run.record.prefix}lines"} <= names - readable


def test_the_users_views_and_grants_survive_a_new_run(db, sales):
    miner.mine(**sales | {"min_count": 3})
    db.sql("create view mine as select antecedent from sales_rules")
    db.sql("create view pairs as select item1 from sales_l2")
    reader = db
    if db.engine in SERVERS:
        grantee, reader = role(db)
        db.sql(f"grant select on sales_rules to {grantee}")
    miner.mine(**sales, method="vertical", alpha=0.99, value="1")
    miner.mine(**sales)
    assert len(db.sql("select * from mine")) == len(reader.sql("select * from sales_rules")) == 12
    assert len(db.sql("select * from pairs")) == 3


@pytest.mark.engines("postgresql")
def test_an_object_that_would_block_is_named_before_any_mining(db, sales):
    run = miner.mine(**sales)
    grantee, reader = role(db)
    db.sql(f"grant select on sales_l2 to {grantee}", "create view pairs as select * from sales_l2")
    events = []
    numbers = {"db": db.url, "name": "sales", "min_count": 1, "progress": events.append}
    with pytest.raises(miner.InputError, match=r"pairs \(on sales_l2\)"):
        miner.mine([[1, 2]], **numbers)
    with pytest.raises(miner.InputError, match=r"pairs \(on sales_l2\)"):
        miner.drop(db.url, "sales")
    db.sql("drop view pairs", f"create view nosy as select * from {run.record.prefix}l2")
    with pytest.raises(miner.InputError, match="nosy"):
        miner.mine([[1, 2]], **numbers)
    assert {event.stage for event in events} == {"copy"}
    assert len(rules_of(run)) == 12

    db.sql("drop view nosy", f"grant select (item) on sales_items to {grantee}")
    miner.mine([[1, 2]], **numbers)
    assert reader.sql("select item1, item2 from sales_l2") == [(1, 2)]
    assert reader.sql("select item from sales_items order by 1") == [(1,), (2,)]


@pytest.mark.engines(*SERVERS)
def test_the_source_is_read_once_and_no_writer_waits(db, sales):
    with db.cursor() as writer:
        writer.execute("begin")
        writer.execute("update sales set item = 'z'")  # a locking read would wait for this

        def commit_after_the_copy(event):
            if getattr(event, "step", None) == "prepare/codes":
                writer.execute("commit")

        run = miner.mine(**sales, progress=commit_after_the_copy)
    assert db.sql("select distinct item from sales") == [("z",)]
    assert len(rules_of(run)) == 12


@pytest.mark.engines(*SERVERS)
def test_an_update_goes_through_while_the_source_is_being_read(db, sales):
    lock, unlock = "pg_advisory_lock(7)", "pg_advisory_unlock(7)"
    waits = "pg_advisory_lock_shared(7 + basket * 0) is not null"
    waiting = "select 1 from pg_locks where not granted"
    if db.is_mysql:
        lock, unlock = "get_lock('gate', 0)", "release_lock('gate')"
        waits = "(basket < 2 or get_lock(if(basket > 0, 'gate', ''), 60))"
        waiting = "select info from information_schema.processlist where state = 'User lock'"
    with db.cursor() as gate:
        gate.execute(f"select {lock}")
        run = threading.Thread(target=miner.mine, kwargs=sales | {"where": waits})
        run.start()
        while run.is_alive() and not db.sql(waiting):
            run.join(0.02)
        db.sql("update sales set item = upper(item)")
        assert run.is_alive()
        gate.execute(f"select {unlock}")
        run.join()
    assert rules_of(miner.open_run(db.url)) == oracle.rules(oracle.itemsets(BASKETS, 2), 0.5)


@pytest.mark.engines(*SERVERS)
def test_an_open_reader_makes_publishing_give_up_and_resume_finishes(db, sales, monkeypatch):
    monkeypatch.setattr(slot, "SWAP_TRIES", 2)
    miner.mine(**sales | {"min_count": 3})
    with db.cursor() as reader:
        reader.execute("begin")
        reader.execute("select * from sales_rules")
        with pytest.raises(miner.DatabaseError, match="Another session"):
            miner.mine(**sales)
        assert (
            len(db.sql("select * from sales_rules")),
            len(db.sql("select * from sales_l2")),
        ) == (2, 1)
        reader.execute("commit")
    assert len(rules_of(miner.resume(db.url))) == 12


@contextmanager
def callers_connection(db):
    if db.engine == "duckdb":
        with duckdb.connect(db.url) as connection:
            yield connection, lambda sql: connection.execute(sql).fetchall()
        return
    with db.alchemy().connect() as connection:

        def sql(text):
            result = connection.exec_driver_sql(text)
            return result.fetchall() if result.returns_rows else None

        yield connection, sql


def test_an_open_transaction_is_refused_unharmed(db, sales):
    with callers_connection(db) as (connection, sql):
        if db.engine == "duckdb":
            connection.begin()
        sql("insert into sales values (9, 'z')")
        with pytest.raises(miner.InputError, match="Commit or roll back"):
            miner.mine(**sales | {"db": connection})
        assert db.sql("select * from sales where basket = 9") == []
        connection.commit()
    assert db.sql("select * from sales where basket = 9") == [(9, "z")]
    assert db.objects() == {"sales"}


def test_a_callers_connection_is_as_it_was(db, sales):
    change, settings = {
        "duckdb": ("set memory_limit = '3GiB'", "select name, value from duckdb_settings()"),
        "sqlite": ("pragma cache_size = 77", "select * from pragma_cache_size, pragma_query_only"),
        "postgresql": ("set work_mem = '7MB'", "select name, setting from pg_settings"),
    }.get(db.engine, ("set sort_buffer_size = 77777", "show session variables"))
    moving = ("timestamp", "statement_id", "pseudo_thread_id", "rand_seed1", "rand_seed2")
    with callers_connection(db) as (connection, sql):
        sql(change)
        sql("create temporary table own as select * from sales")
        connection.commit()
        before = [row for row in sql(settings) if row[0] not in moving]
        connection.commit()
        own = {"source": None, "query": "select * from own", "db": connection}
        assert len(rules_of(miner.mine(**sales | own, memory_limit="1GB"))) == 12
        assert [row for row in sql(settings) if row[0] not in moving] == before
        if db.engine != "duckdb":  # it is not left in autocommit
            sql("delete from sales")
            connection.rollback()
        assert len(sql("select * from sales")) == 10
        connection.commit()
        miner.mine(**sales, name="run")  # nor does it still hold the name


@pytest.mark.parametrize("method", ["sql", "vertical"])
def test_the_sessions_settings_change_no_result(db, sales, method):
    odd = {
        "duckdb": ["set default_order = 'desc'", "set default_collation = 'nocase'"],
        "sqlite": ["pragma reverse_unordered_selects = 1"],
        "postgresql": ["set client_encoding = 'latin1'", "set standard_conforming_strings = off"],
        "mysql": ["set sql_select_limit = 2", "set sql_require_primary_key = 1"],
        "mariadb": ["set sql_select_limit = 2", "set sql_mode = 'ANSI'"],
    }
    with callers_connection(db) as (connection, sql):
        for setting in odd[db.engine]:
            sql(setting)
        connection.commit()
        run = miner.mine(**sales | {"db": connection}, method=method, exclude_like="x\\")
        assert rules_of(run) == oracle.rules(oracle.itemsets(BASKETS, 2), 0.5)


def test_the_sql_is_ascii_so_that_a_database_of_any_encoding_takes_it():
    files = list((ROOT / "sql").rglob("*.sql"))
    assert files
    assert [file.name for file in files if not file.read_text().isascii()] == []


@pytest.mark.engines("mysql", "mariadb")
def test_only_a_table_of_another_schema_needs_an_explicit_schema(db, sales):
    other = f"other_{token_hex(3)}"
    db.sql(f"create schema {other}", f"create table {other}.item as select * from sales")
    miner.mine(**sales, where=f"item <> 'www.{other}.item' -- or {other}.item")
    with pytest.raises(miner.InputError, match="--schema"):
        miner.mine(**sales | {"source": None}, query=f"select * from `{other}` /**/ . item")


@pytest.mark.engines(*ALCHEMY)
def test_a_sqlalchemy_engine(db, sales):
    engine = db.alchemy(poolclass=sa.QueuePool, pool_size=1, max_overflow=0)
    assert len(rules_of(miner.mine(**sales | {"db": engine}, method="vertical"))) == 12
    assert engine.pool.checkedout() == 0
    engine.dispose()


@pytest.mark.engines("postgresql")
def test_psycopg2(db, sales):
    url = db.url.replace("://", "+psycopg2://")
    assert len(rules_of(miner.mine(list(map(list, BASKETS)), db=url, method="vertical"))) == 12


@pytest.mark.engines("duckdb")
def test_two_threads_under_one_name(db, sales):
    errors = []
    with duckdb.connect(db.url) as connection:

        def second_run(event):
            if getattr(event, "k", None) == 1:
                with pytest.raises(miner.InputError) as error:
                    miner.mine(**sales | {"db": connection.cursor()})
                errors.append(str(error.value))

        miner.mine(**sales | {"db": connection}, progress=second_run)
    assert "another session" in errors[0]


@pytest.mark.parametrize(
    "sql",
    [
        "delete from sales",
        "select 1; delete from sales",
        "select 1; commit; delete from sales",
        "select 1) as x; commit; delete from sales; select * from (select 1",
        "with gone as (delete from sales returning *) select * from gone",
        "select * into copied from sales",
        "copy sales to 'copied.csv'",
        "",
    ],
)
def test_query_runs_one_select_and_nothing_else(db, sales, sql, capsys, tmp_path):
    assert command(capsys, "query", "--db", db.url, sql).status == 2
    assert (db.objects(), len(db.sql("select * from sales"))) == ({"sales"}, 10)
    assert not (tmp_path / "copied.csv").exists()
    assert list(miner.query("select ';%:x' as t -- ;", db.url)) == [{"t": ";%:x"}]


@pytest.mark.engines(*SERVERS)
@pytest.mark.parametrize(
    "form", ["{user}:{password}@{place}", "{user}@{place}?password={password}"]
)
@pytest.mark.parametrize("password", [PASSWORD, "s3cret@Pw"])
def test_the_password_reaches_no_error(db, form, password):
    place = db.url.split("@")[1] + "_missing"
    url = f"{db.engine}://" + form.format(user="nobody", password=password, place=place)
    with pytest.raises(miner.MinerError) as error:
        miner.runs(url)
    told = "".join(traceback.format_exception(error.value))
    assert "s3cret" not in told
    assert "Pw" not in told


def test_a_missing_driver_and_an_unknown_engine(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(miner.InputError, match=r"pip install 'sqlminer\[mysql\]'"):
        miner.runs("mysql://127.0.0.1/shop")
    with pytest.raises(miner.InputError, match=r"DuckDB.*PostgreSQL.*MySQL.*MariaDB.*SQLite"):
        miner.runs("oracle://127.0.0.1/shop")
