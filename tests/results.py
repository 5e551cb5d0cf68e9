"""A run's results in the oracle's terms, and the command line in this process."""

import csv
from dataclasses import dataclass

import pytest

from miner.cli.main import run

COUNTERS = ("setm", "bitmap", "hashtree", "vertical")
METHODS = ("auto", "sql", *COUNTERS)
# The rest of the paper's. They share passes 1 and 2 with those above, so fewer tests run them.
PRUNING = ("aprioritid", "hybrid")
ON_THE_FLY = ("ais", "unpruned")
PAPER = (*PRUNING, *ON_THE_FLY)


def choosing(method):
    """The keywords that choose a method."""
    return {"method": "setm", "no_prune": True} if method == "unpruned" else {"method": method}


def itemsets_of(run, **filters):
    rows = list(run.itemsets(**filters))
    found = {frozenset(row["items"]): row["support_count"] for row in rows}
    assert len(found) == len(rows)
    return found


def sides(rule):
    return frozenset(rule["antecedent"]), frozenset(rule["consequent"])


def rules_of(run, **filters):
    rows = list(run.rules(**filters))
    counts = ("support_count", "antecedent_count", "consequent_count")
    found = {sides(row): tuple(row[count] for count in counts) for row in rows}
    assert len(found) == len(rows)
    return found


def expected(data):
    """The rows of expected.csv. Each one's `answer` is in the order of `answer_of`."""
    with (data / "expected.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [row | {"answer": tuple(map(int, list(row.values())[4:]))} for row in rows]


def answer_of(db, name):
    return (
        *db.sql(f"select baskets, min_count from miner_runs where name = '{name}'")[0],
        *db.sql(f"select count(*), max(size), sum(support_count) from {name}_itemsets")[0],
        *db.sql(f"select count(*), count(nullif(consequent_size > 1, true)) from {name}_rules")[0],
    )


def spelt(text):
    """spelt("a:3 ab:2") is two itemsets of letters, with their counts."""
    return {frozenset(word.split(":")[0]): int(word.split(":")[1]) for word in text.split()}


def arrows(text):
    """arrows("a>b ab>c") is two rules."""
    return {tuple(map(frozenset, word.split(">"))) for word in text.split()}


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def command(capture, *arguments):
    capture.readouterr()
    status = run([str(argument) for argument in arguments])
    return Outcome(status, *capture.readouterr())


def everyday(cases, *quick):
    """The cases as pytest's parameters. Those that are not named are marked slow."""
    return [pytest.param(case, marks=() if case in quick else pytest.mark.slow) for case in cases]
