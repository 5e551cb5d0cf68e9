"""`make paper`, in its quick form."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

from benchmarks.paper.__main__ import PAGE, main
from benchmarks.paper.claims import CLAIMS, HEADER
from benchmarks.paper.data import Data
from benchmarks.paper.experiments import disagreements
from benchmarks.paper.results import Results
from benchmarks.paper.trial import METHODS, Trial


@pytest.mark.slow
def test_the_quick_form(tmp_path):
    page = PAGE.read_text()
    outcome = CliRunner().invoke(main, ["--quick", "--folder", tmp_path], catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    assert outcome.stdout.startswith(HEADER)
    assert outcome.stdout.strip() in (tmp_path / "quick.md").read_text()
    assert PAGE.read_text() == page
    plots = [plot.name for plot in tmp_path.glob("*.png")]
    assert len(plots) == page.count("![") == sum(f"images/{name}" in page for name in plots)

    results = Results.load(tmp_path / "quick.json")
    case = results.cases("support")[-1]
    assert list(case) == list(METHODS)
    assert len({tuple(trial.answer) for trial in case.values()}) == 1
    ais, setm, apriori = (case[method].levels[2] for method in ("AIS", "SETM", "Apriori"))
    assert ais.candidates == setm.candidates > apriori.candidates >= apriori.frequent > 0

    wrong = replace(case["AIS"], answer=results.cases("support")[0]["AIS"].answer)
    assert len(disagreements([*results.trials, wrong])) == 1


@pytest.mark.slow
def test_a_hopeless_contender_is_stopped(tmp_path):
    trial = Trial("support", "T50.I6", 1, "SETM")
    trial.run(Data(50, 6, 2000).file(tmp_path), cap=0.5, min_count=1)
    assert (trial.whole, trial.counting) == (None, None)


def test_the_page_has_every_claim():
    rows = PAGE.read_text().partition(HEADER)[2].partition("\n\n")[0].splitlines()
    assert [row.split(" | ")[0] for row in rows] == [f"| {claim.__doc__}" for claim in CLAIMS]
