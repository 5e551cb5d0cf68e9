"""The exact answers for the public data sets."""

import shlex

import pytest

from tests.results import COUNTERS, PAPER, answer_of, command, everyday, expected

ROWS = 13  # in expected.csv
QUICK = (2, 6, 9, 10, 11, 12)


@pytest.fixture
def reproduce(db, data, capsys):
    def check(n, method):
        assert len(expected(data)) == ROWS
        row = expected(data)[n]
        flags = [*shlex.split(row["options"]), "--db", db.url, "--name", "x"]
        flags += ["--method", *{"unpruned": ["setm", "--no-prune"]}.get(method, [method])]
        flags += ["--min-support", row["min_support"], "--min-confidence", row["min_confidence"]]
        outcome = command(capsys, "mine", data / row["file"], *flags)
        assert outcome.status == 0, outcome.err
        assert answer_of(db, "x") == row["answer"]

    return check


@pytest.mark.parametrize("n", everyday(range(ROWS), *QUICK))
def test_auto(reproduce, n):
    reproduce(n, "auto")


@pytest.mark.slow
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("method", COUNTERS)
@pytest.mark.parametrize("n", range(ROWS))
def test_each_method(reproduce, n, method):
    reproduce(n, method)


@pytest.mark.slow
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("method", PAPER)
@pytest.mark.parametrize("n", QUICK)
def test_the_papers_other_methods(reproduce, n, method):
    reproduce(n, method)
