"""Running unattended: what is printed, what is logged, and what an empty result does."""

import inspect
import json
import logging
import re
import subprocess
import sys

import pytest

import miner
from miner.engines.driver import DriverEngine
from miner.events import Pass
from tests.results import command, rules_of

MINE = ["mine", "order_lines", "--basket", "order_id", "--item", "product"]
AS_JSON = ["--max-len", 2, "--format", "json"]


def test_without_a_terminal_each_pass_is_one_plain_line(shop, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as some schedulers do
    arguments = [sys.executable, "-m", "miner", *MINE]
    done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert not re.search(b"[\x1b\r]", done.stdout + done.stderr)
    passes = [b"%d" % row["k"] for row in miner.open_run("miner.duckdb", "order_lines").passes()]
    assert re.findall(rb"(?m)^pass (\d):", done.stderr) == passes != []


def test_quiet_prints_only_errors(shop, capsys):
    assert vars(command(capsys, *MINE, "--quiet")) == {"status": 0, "out": "", "err": ""}
    stopped = command(capsys, *MINE, "--quiet", "--max-rules", 3)
    assert (stopped.status, stopped.out, len(stopped.err.splitlines())) == (3, "", 1)
    resumed = command(capsys, "resume", "--quiet", "--format", "json", "--max-rules", 999)
    assert (json.loads(resumed.out)["status"], resumed.err) == ("complete", "")


def test_the_summary_as_json_is_what_the_views_say(shop, capsys):
    summary = json.loads(command(capsys, *MINE, "--exclude", "milk", *AS_JSON).out)
    run = miner.open_run("miner.duckdb", "order_lines")
    assert summary == run.summary()
    (row,) = (each for each in miner.runs("miner.duckdb") if each["name"] == run.name)
    assert {name: str(summary[name]) for name in row} == {n: str(v) for n, v in row.items()}
    assert summary["passes"] == list(run.passes())
    assert "order_lines_rules" in summary["views"]
    assert any("excluded" in note for note in summary["notes"])


def test_in_python_progress_is_logged_or_called_back_and_never_printed(caplog, capsys):
    baskets, events = [["a", "b"], ["a", "b"]], []
    with caplog.at_level(logging.INFO, "miner"):
        miner.mine(baskets)
        miner.mine(baskets, progress=events.append)
    assert [message[:6] for message in caplog.messages] == ["pass 1", "pass 2"]
    assert [event.k for event in events if isinstance(event, Pass)] == [1, 2]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("broken", "options", "says"),
    [
        ("1 = 0", {}, "no baskets"),
        ("item = 'a'", {}, "no rule in 3 baskets"),
        ("basket = 3", {"no_rules": True}, "no frequent itemset in 1 basket,"),
    ],
)
def test_an_empty_result_does_not_replace_a_good_one(db, broken, options, says):
    sales = db.baskets([["a", "b"], ["a", "b"], ["a"]]) | {"fail_if_empty": True}
    good = miner.mine(**sales)
    rules, objects = rules_of(good), db.objects()
    with pytest.raises(miner.InputError, match=says):
        miner.mine(**sales, where=broken, **options)
    assert len(rules) == 2
    assert (rules_of(good), db.objects()) == (rules, objects)


def test_a_resumed_run_that_ends_empty_leaves_its_name_usable(db):
    sales = db.baskets(["abc", "abc"]) | {"fail_if_empty": True}
    with pytest.raises(miner.LimitError):
        miner.mine(**sales, min_lift=9, max_candidates=3)
    with pytest.raises(miner.InputError, match="no rule"):
        miner.resume(db.url, max_candidates=9)
    assert len(db.sql("select * from sales_partial_l2")) == 3
    assert len(rules_of(miner.mine(**sales))) == 12
    miner.drop(db.url, "sales")
    assert db.objects() == {"sales", "miner_catalogue", "miner_runs"}


@pytest.mark.engines("sqlite", "postgresql", "mysql")
def test_each_statement_of_a_run_names_the_run_and_the_step(db, monkeypatch):
    sent, cursor = [], DriverEngine.cursor

    class Listening:
        def __init__(self, engine):
            self.real = cursor(engine)

        def execute(self, sql, *values):
            sent.append(sql)
            return self.real.execute(sql, *values)

        def __getattr__(self, name):
            return getattr(self.real, name)

    monkeypatch.setattr(DriverEngine, "cursor", lambda engine: Listening(engine))
    miner.mine(**db.baskets([["a", "b", "c"]] * 2), name="Night */ly", method="sql")
    working = [sql for sql in sent if re.search(r"miner_[0-9a-f]{10}_", sql)]
    assert len(working) > 40
    assert [sql for sql in working if not sql.startswith("/* sqlminer run=night _/ly step=")] == []
    assert any("step=pass 3: candidates/apriori_gen */ create table" in sql for sql in working)


def test_a_scheduler_can_read_the_signature_of_a_task(shop):
    owners = (miner, shop, shop.rules())
    tasks = [task for owner in owners for _, task in inspect.getmembers(owner, inspect.isroutine)]
    signatures = {t.__name__: inspect.signature(t) for t in tasks if t.__name__[0] != "_"}
    assert "db" in signatures["mine"].parameters
    assert {"diff", "explain", "to_pandas"} <= set(signatures)
