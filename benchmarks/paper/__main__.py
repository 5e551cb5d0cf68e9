"""The command line of the paper's experiments."""

import re
import time
from pathlib import Path

import click

from benchmarks.paper import plots
from benchmarks.paper.claims import HEADER, claims
from benchmarks.paper.experiments import FULL, QUICK, Bench, disagreements
from benchmarks.paper.results import Results
from benchmarks.workloads import ROOT, WORK

PAGE = ROOT / "docs" / "paper.md"


@click.command()
@click.option("--quick", is_flag=True, help="A few small cases, which leave docs/ alone.")
@click.option("--redraw", is_flag=True, help="Run nothing, and use the saved results.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=WORK / "paper",
    help="For the data and the results (default: benchmarks/work/paper).",
)
def main(quick: bool, redraw: bool, folder: Path) -> None:
    """Runs the paper's experiments, and prints each of its claims beside what was measured.

    It writes every figure to results.json and results.md, and puts the plots and the table of
    claims in docs/.
    """
    folder.mkdir(parents=True, exist_ok=True)
    saved, start = folder / ("quick.json" if quick else "results.json"), time.perf_counter()
    if not redraw:
        Results(list(Bench(QUICK if quick else FULL, folder).trials())).save(saved)
        click.echo(f"The experiments took {time.perf_counter() - start:.0f} s.", err=True)
    elif not saved.exists():
        raise click.UsageError(f"There is no {saved} to draw.")
    results = Results.load(saved)
    if problems := disagreements(results.trials):
        raise click.ClickException("\n".join(problems))

    table = claims(results)
    click.echo(table)
    saved.with_suffix(".md").write_text("\n\n".join([table.strip(), *results.tables()]) + "\n")
    plots.draw(results, folder if quick else PAGE.parent / "images")
    if not quick:
        old = re.escape(HEADER) + r"(\|.*\n)*"
        PAGE.write_text(re.sub(old, lambda _: table, PAGE.read_text()))


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.paper")
