"""The benchmark's command line."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import click

from benchmarks import calls, plot, report
from benchmarks.contenders import CONTENDERS, PEERS
from benchmarks.databases import original
from benchmarks.race import Case, race
from benchmarks.workloads import DATA, ENGINES, WORK, WORKLOADS

_NAMES = list(dict.fromkeys([*report.LIBRARIES, *CONTENDERS]))


def _cases(names: Sequence[str], engines: Sequence[str], held_out: bool) -> list[Case]:
    chosen = [w for w in WORKLOADS.values() if (w.name in names if names else not w.on_request)]
    if missing := [workload.name for workload in chosen if workload.is_missing]:
        click.echo(f"Left out {', '.join(missing)}: not in {DATA} (set MINER_DATA).", err=True)
    return [
        Case(workload, engine, second)
        for engine in engines
        for workload in chosen
        if engine in workload.engines and not workload.is_missing
        for second in ([False, True] if held_out and engine == "duckdb" else [False])
    ]


def _entrants(asked: Sequence[str], engine: str) -> list[str]:
    if not asked:  # where no peer runs, `sql` takes minutes, so it has to be asked for
        return list(CONTENDERS) if engine in ("duckdb", "postgresql") else ["auto"]
    return [n for n in CONTENDERS if n in asked or (n in PEERS and PEERS[n].library in asked)]


@click.command()
@click.argument("workloads", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option("-c", "--contender", "contenders", multiple=True, type=click.Choice(_NAMES))
@click.option("-e", "--engine", "engines", multiple=True, type=click.Choice(ENGINES))
@click.option("-r", "--repeats", default=3, type=click.IntRange(1), help="At most (default: 3).")
@click.option("--held-out", is_flag=True, help="Add the thresholds that nothing is tuned on.")
@click.option("--calls", "with_calls", is_flag=True, help="Time commands, listings and views.")
@click.option("--prepare", is_flag=True, help="Only make the cached data.")
def main(
    workloads: tuple[str, ...],
    contenders: tuple[str, ...],
    engines: tuple[str, ...],
    repeats: int,
    held_out: bool,
    with_calls: bool,
    prepare: bool,
) -> None:
    """Times the whole job, from order lines to rules, for the miner and its peers.

    With no filter it runs everything, and writes results.md, .json and .png to benchmarks/work.
    With one, it runs on DuckDB at the first threshold unless told otherwise, and writes quick.*.
    """
    filtered = bool(workloads or contenders or engines or held_out)
    full = not (filtered or with_calls)
    cases = _cases(workloads, engines or (ENGINES if full else ENGINES[:1]), held_out or full)
    WORK.mkdir(exist_ok=True)
    if prepare:
        for case in cases:
            original(case.workload, case.engine if case.engine == "sqlite" else "duckdb", "")
        return
    done = list(race(cases, partial(_entrants, contenders), repeats)) if full or filtered else []
    saved = WORK / ("results" if full else "quick")
    sections = [*report.races(done), report.method()] if done else []
    raw: dict[str, object] = {"cases": [asdict(case) for case in done]}
    try:
        if full or with_calls:
            raw["commands"] = commands = calls.whole_commands(repeats)
            sections.append(report.calls("Whole commands", {"seconds": commands}))
            raw["calls"] = stored = calls.on_stored_runs(repeats)
            sections.append(report.calls("Seconds for calls on a stored run", stored))
    finally:  # a call that fails does not lose the races
        text = "\n\n".join(filter(None, sections))
        click.echo(text)
        saved.with_suffix(".md").write_text(text + "\n")
        saved.with_suffix(".json").write_text(json.dumps(raw, indent=1))
        plot.draw(done, saved.with_suffix(".png"))
    if problems := [problem for case in done for problem in case.problems]:
        raise click.ClickException("\n".join(problems))


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
