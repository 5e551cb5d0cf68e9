"""The command line: what goes where, and what bad input gets."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import duckdb
import pytest

import miner
from tests.results import command

MINE = ["mine", "order_lines", "--basket", "order_id", "--item", "product"]
MINER = [sys.executable, "-m", "miner"]


def test_every_command_on_each_engine(db, capfd, monkeypatch):
    monkeypatch.setenv("MINER_DB", db.url)

    def out(*arguments):
        outcome = command(capfd, *arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    assert "miner rules --containing pasta" in out("demo")
    assert "demo_c<k>" in out("demo")
    assert "demo_pruned3" in out("passes", "--show")
    assert [row["k"] for row in json.loads(out("passes", "--format", "json"))] == [1, 2, 3, 4]
    assert "20 of 113 rows" in out("itemsets")
    assert len(out("rules", "--format", "csv").splitlines()) == 1 + 62
    assert "diapers" in out("related", "wipes")
    assert "The prune step" in out("sql")
    assert json.loads(out("runs", "--format", "json"))[0]["rules"] == 62
    assert "113" in out("query", "select count(*) from demo_itemsets;")
    assert "62 rules" in out("resume")
    out("drop", "--name", "DEMO")
    assert "0 rows" in out("runs")


def test_results_go_to_standard_output_and_notes_to_standard_error(shop, capsys):
    outcome = command(capsys, *MINE, "--exclude", "milk")
    assert "pass 2:" in outcome.err
    assert "excluded" in outcome.err
    assert "pass 2:" not in outcome.out
    assert "order_lines_rules" in outcome.out
    assert "latest run, order_lines" in command(capsys, "rules").err


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["mine", "order_line", *MINE[2:]], 2, "'order_lines'"),
        ([*MINE[:-1], "prodcut"], 2, "'product'"),
        (MINE[:2], 2, "--basket"),
        (["mine", "nothing.csv", *MINE[2:]], 2, "no file"),
        (["mine"], 2, "--query"),
        ([*MINE, "--db", "minre.duckdb"], 2, "'miner.duckdb'"),
        ([*MINE, "--db", "sqlite:///typo.db"], 2, "no database file"),
        ([*MINE, "--db", "host=127.0.0.1 password=x"], 2, "neither a file nor a URL"),
        ([*MINE, "--schema", "mian"], 2, "'main'"),
        ([*MINE, "--min-confidence", "80"], 2, "80%"),
        ([*MINE, "--min-count", "0"], 2, "--min-count"),
        ([*MINE, "--method", "quick"], 2, "hashtree"),
        ([*MINE, "--memory-limit", "2"], 2, "2GB"),
        ([*MINE, "--where", "nope = 1"], 2, "nope"),
        ([*MINE, "--max-rules", "3"], 3, "--max-rules"),
        ([*MINE, "--min-suport", "3"], 2, "--min-support"),
        (["rules", "--name", "deom"], 2, "'demo'"),
        (["rules", "--db", "other.duckdb"], 2, "no database file"),
        (["rules", "--db", "x" * 300], 2, "Cannot read"),
        (["rules", "--output", "miner.duckdb", "--format", "csv"], 2, "miner.duckdb"),
        (["query", "select * from demo_rule"], 2, "demo_rules"),
        (["mine", "miner.duckdb.csv", *MINE[2:], "--db", "new.duckdb"], 2, "no file"),
        (["drop"], 2, "--name"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(shop, capsys, arguments, status, says):
    outcome = command(capsys, *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert says in outcome.err
    assert [path.name for path in Path().iterdir()] == ["miner.duckdb"]
    assert shop.rules().count() == 62


@pytest.mark.parametrize("new", ["new.duckdb", "sqlite:///new.db"])
def test_bad_input_leaves_no_new_database(capsys, new):
    Path("lines.csv").write_text("order_id,sku\n1,a\n")
    assert command(capsys, "mine", "lines.csv", *MINE[2:], "--db", new).status == 2
    assert [path.name for path in Path().iterdir()] == ["lines.csv"]


@pytest.mark.parametrize("scheme", ["", "sqlite:///"])
def test_a_new_database_is_its_owners_alone(scheme):
    miner.mine([["a"]], db=f"{scheme}new.db")
    assert Path("new.db").stat().st_mode & 0o077 == 0


def test_a_file_that_is_not_duckdbs_is_refused(capsys):
    Path("lines.csv").write_text("order_id,product\n1,a\n")
    assert command(capsys, "mine", "lines.csv", *MINE[2:], "--db", "sqlite:///s.db").status == 0
    for db, says in (("s.db", "--db sqlite:///"), ("lines.csv", "data file")):
        outcome = command(capsys, "mine", "lines.csv", *MINE[2:], "--db", db)
        assert (outcome.status, says in outcome.err) == (2, True)
    assert {path.name for path in Path().iterdir()} == {"lines.csv", "s.db"}


def test_the_demo_leaves_the_users_table_alone(capsys):
    with duckdb.connect("miner.duckdb") as connection:
        connection.execute("create table order_lines as select 1 as mine")
    assert command(capsys, "demo").status == 2
    assert list(miner.query("from order_lines", "miner.duckdb")) == [{"mine": 1}]


def test_listings_share_the_file_and_a_writer_is_told_it_is_locked(shop):
    with duckdb.connect("miner.duckdb", read_only=True):
        assert subprocess.run([*MINER, "rules"], capture_output=True).returncode == 0
        locked = subprocess.run([*MINER, *MINE], capture_output=True, text=True)
    assert locked.returncode == 1
    assert "locked by another program" in locked.stderr


def test_a_run_in_python_holds_no_lock(shop):
    rules = shop.rules()
    assert rules.count() == 62
    assert subprocess.run([*MINER, *MINE], capture_output=True).returncode == 0


def test_a_listing_and_the_callers_own_result_do_not_disturb_each_other():
    connection = duckdb.connect()
    rules = miner.demo(connection).rules()
    assert connection.execute("from range(100000)").fetchone() == (0,)
    assert rules.count() == 62
    assert connection.fetchone() == (1,)


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [(["--help"], {"duckdb", "numpy", "rich", "jinja2"}), (MINE, {"numba", "sqlalchemy", "scipy"})],
)
def test_small_jobs_import_nothing_slow(shop, arguments, unused):
    script = "import sys, miner.cli.main as m; m.run(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "click" in loaded
    assert not unused & loaded


def test_a_terminal_shows_the_step_under_way(shop):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*MINER, *MINE], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how the end of a terminal reads
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"pass 1: candidates/forecast" in shown or b"finish: publish" in shown
