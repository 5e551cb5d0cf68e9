"""The listings on the command line: formats, and what a terminal is given."""

import csv
import io
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import miner
from miner.cli.terminal import draw
from tests.results import command

ODD = ["=1+1", "[bold]x[/]", "\x1b[2Jwipe", "o'clock\\", "two\nlines", "日本"]


@pytest.mark.slow
def test_formats_and_odd_items(db, capfd):
    run = miner.mine(**db.baskets([ODD, ODD, ["other"]]), max_len=2)

    def listed(*arguments):
        outcome = command(capfd, *arguments, "--db", db.url, "--name", "sales")
        assert outcome.status == 0, outcome.err
        return outcome

    rules = list(run.rules())
    listed("rules", "--output", "rules.parquet")
    assert pq.read_table("rules.parquet").to_pylist() == rules
    exported = json.loads(listed("rules", "--format", "json").out)
    assert [row["antecedent"] for row in exported] == [row["antecedent"] for row in rules]
    assert db.is_mysql or exported[0]["conviction"] == "Infinity"
    for item in ODD:
        text = listed("itemsets", "--containing", item, "--size", 1, "--format", "csv").out
        assert [json.loads(row["items"]) for row in csv.DictReader(io.StringIO(text))] == [[item]]
    outcome = listed("related", "=1+1", "--format", "csv")
    assert {row["item"] for row in csv.DictReader(io.StringIO(outcome.out))} == {"'=1+1"}
    assert "apostrophe" in outcome.err

    for name in ("rules", "itemsets", "related"):
        page = listed(name).out
        assert "\x1b" not in page
        assert all(text in page for text in ("[bold]x[/]", "\\x1b[2Jwipe", "two\\nlines"))
    assert listed("rules").out.endswith("(20 of 30 rows; --format csv gives all)\n")
    assert listed("rules", "--limit", 25).out.endswith("(25 rows)\n")
    listed("rules", "--output", "rules.txt")
    assert Path("rules.txt").read_text() == listed("rules").out

    outcome = listed("rules", "--containing", "\x1b[2Jwip", "--format", "json")
    assert outcome.out == "[]\n"
    assert outcome.err == "The run has no item '\\x1b[2Jwip'. Did you mean '\\x1b[2Jwipe'?\n"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("width", [30, 60, 80, 120, 200])
@pytest.mark.parametrize("names", [("antecedent", "consequent"), ("one", "other")])
def test_a_narrow_terminal_loses_nothing(monkeypatch, width, names):
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    left, right = ["GREEN REGENCY TEACUP AND SAUCER", "PINK ONE"], ["ROSES TEAPOT WITH A LID"]
    columns = ["segment", *names, "support_count", "confidence", "excess_value"]
    screen = Terminal()
    draw(columns, [("Channel Islands", left, right, 12345, 0.8512, 98765.432)], screen)
    assert max(map(len, screen.getvalue().splitlines())) <= width
    words = f"Channel Islands {', '.join(left)} {right[0]} 12,345 0.8512 98,765.43".split()
    assert set(words + columns) <= set(screen.getvalue().replace(":", "").split())
