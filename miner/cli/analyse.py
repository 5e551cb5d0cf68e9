"""The commands that put a stored run to use."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import miner
from miner.analysis.options import READING, Advice, Check, Comparison, Question
from miner.cli import flags
from miner.cli.inspect import opened
from miner.cli.show import show
from miner.cli.terminal import say, tell
from miner.errors import InputError
from miner.settings import Reading
from miner.settings.values import count

if TYPE_CHECKING:
    from miner import Listing

_RULE = ["segment", "antecedent", "consequent"]
_VERDICTS = {
    "low_confidence": "under the confidence",
    "low_lift": "under the lift",
    "low_support": "confident but under the support",
    "untested": "with no basket that holds their left",
}


def _show(found: Listing, options: dict[str, Any], columns: list[str], rows: str | None) -> None:
    show(found, options["format"], options["output"], columns, count(rows) if rows else None)


def _listing_flags(options: dict[str, Any]) -> dict[str, Any]:
    """Takes --format and --output out of the options."""
    source, output = options.get("source") or options.get("baskets"), options["output"]
    if source and output and output.exists():
        from miner.sources import identify

        if any(map(output.samefile, identify(source, Reading()).files)):
            raise InputError(f"Writing {output} would destroy the source. Choose another file.")
    return {name: options.pop(name) for name in ("format", "output")}


@click.command()
@click.argument("items", metavar="ITEM...", nargs=-1, required=True)
@flags.stored_run
@flags.declared(Question, only=["then", "segment"])
@click.option("--format", type=click.Choice(["table", "json"]), help="Text, or one JSON object.")
@click.option("--output", type=Path, metavar="FILE", help="Write to a file.")
def explain(**options: Any) -> None:
    """Say why an itemset or a rule is in the result, or is not.

    \b
    miner explain beer diapers
    miner explain pasta --then pesto
    """
    from miner.writers.file import replacing

    format, output = _listing_flags(options).values()
    run = opened(options)
    answer = run.explain(**options)
    as_json = format == "json" or (not format and output and output.suffix.lower() == ".json")
    text = json.dumps(answer.to_dict(), indent=2, default=str) if as_json else str(answer)
    if output:
        with replacing(output, run.passes().files()) as file:
            file.write(f"{text}\n".encode())
    else:
        say(text)


@click.command()
@click.argument("items", metavar="[ITEM]...", nargs=-1)
@flags.stored_run
@flags.declared(Advice, only=["segment", "top"])
@click.option("--baskets", metavar="SOURCE", help="Score every basket of this table or file.")
@click.option("--into", metavar="NAME", help="Where in the database those scores go.")
@flags.declared(Reading, only=READING)
@flags.output
def recommend(**options: Any) -> None:
    """Rank the items that the rules suggest for a basket.

    --baskets is read with the run's own columns and options, but for those that are given.

    \b
    miner recommend pasta wine
    miner recommend --baskets carts --into suggestions --top 5
    """
    listing = _listing_flags(options)
    run = opened(options)
    found = run.recommend(**options | {"items": options["items"] or None})
    names = ["item", "label"] if "labels" in run.record.contents.tables else ["item"]
    columns = ["rank", *names, "confidence", "lift", "support_count", "antecedent", "consequent"]
    if options["into"] is None:
        _show(found, listing, columns, options["top"])
    else:
        tell(f"Stored the recommendations as {options['into'].lower()}.")
        _show(found, listing, ["segment", "basket", *columns], None)


@click.command()
@click.argument("source", required=False)
@flags.stored_run
@flags.declared(Check)
@flags.declared(Reading, only=READING)
@flags.output
def validate(**options: Any) -> None:
    """Recount a run's rules on other baskets.

    SOURCE is read with the run's own columns and options, but for those that are given.

    \b
    miner validate orders --where "day >= '2011-07-01'"
    """
    listing = _listing_flags(options)
    found = opened(options).validate(**options)
    measures = [
        f"{of}{name}" for name in ("support", "confidence", "lift") for of in ("mined_", "")
    ]
    _show(found, listing, [*_RULE, *measures, "verdict"], options["limit"])
    total = found.summary
    others = ", ".join(f"{total[v]:,} {words}" for v, words in _VERDICTS.items() if total[v])
    _sum_up(
        listing,
        f"{total['holds']:,} of {total['rules']:,} rules still hold in {total['baskets']:,} baskets"
        + (f". The others: {others}." if others else "."),
    )


@click.command()
@click.argument("old")
@click.argument("new")
@flags.db
@flags.schema
@flags.name("Compare two segments of this run: OLD and NEW are then their values.")
@flags.declared(Comparison)
@flags.output
def diff(**options: Any) -> None:
    """List the rules that are new, gone, stronger or weaker.

    \b
    miner diff spring summer
    miner diff harbour suburb --name by_store
    """
    listing = _listing_flags(options)
    if options["name"] and any(options[f"{side}segment"] for side in ("", "old_", "new_")):
        raise InputError("With --name, OLD and NEW are the segments. Leave out the other flags.")
    found = miner.diff(**options)
    measures = [f"{of}_{name}" for name in ("support", "confidence") for of in ("old", "new")]
    _show(found, listing, ["change", *_RULE, *measures], options["limit"])
    _sum_up(listing, f"Rules: {', '.join(f'{n:,} {kind}' for kind, n in found.summary.items())}.")


def _sum_up(listing: dict[str, Any], summary: str) -> None:
    """Below a table it is part of the result. It must not end up in a pipe's CSV or JSON."""
    (say if listing["format"] in (None, "table") else tell)(summary)


@click.command()
@click.argument("path", metavar="FILE.html", type=Path)
@flags.stored_run
def report(path: Path, **options: Any) -> None:
    """Write one HTML page about a run, which works offline."""
    tell(f"Wrote {opened(options).report(path)}.")
