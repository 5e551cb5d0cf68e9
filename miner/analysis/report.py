"""One HTML file about a run, for a reader who writes no SQL."""

from base64 import b64encode
from contextlib import suppress
from fractions import Fraction
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from jinja2 import Environment, StrictUndefined

from miner.analysis import plots
from miner.analysis.book import Book
from miner.analysis.recount import Integers
from miner.analysis.stored import settings_of
from miner.errors import DatabaseError, InputError
from miner.settings.options import flag
from miner.settings.values import text
from miner.store.views import Views

BEST = 1000  # rules by each measure
SAMPLE = 1500  # rules in the plot
GRAPH_RULES, GRAPH_ITEMS = 14, 22
COMMONEST = 12
_USERS_SQL = ("query", "where", "value", "labels", "taxonomy")  # which is the owner's alone


def report(run: Views) -> str:
    book = Book(run)
    mined, total = book.mined, len(book.whole)
    sample = np.random.default_rng(0).permutation(total)[:SAMPLE]
    by_lift = np.lexsort((-mined.confidence, -mined.x, -mined.lift))
    best = [np.argsort(-m, kind="stable")[:BEST] for m in (mined.confidence, mined.support)]
    strongest = _strongest(book, by_lift)
    chosen = np.concatenate([by_lift[:BEST], *best, sample, strongest])
    chosen = by_lift if total <= 3 * BEST + SAMPLE else by_lift[np.isin(by_lift, chosen)]
    rules = _rules(book, chosen)

    figures = {}
    if total:
        figures["scatter"] = plots.scatter([rules[n] for n in sample])
        figures["graph"] = plots.graph([rules[n] for n in strongest])
    folder = files(__package__)
    page, style, script = (
        (folder / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(page)
    return template.render(
        record=run.record,
        run=run.contents,
        source=Path(run.record.source).name,
        settings=_settings(run),
        segments=len(book.segments),
        commonest=_commonest(book),
        figures=figures,
        shown={"listed": len(rules), "plotted": len(sample), "graph": len(strongest), "best": BEST},
        data=_data(book, list(rules.values())),
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _strongest(book: Book, by_lift: Integers) -> Integers:
    """By lift, one for each itemset, for as long as the graph has room for their items."""
    firsts = np.sort(np.unique(book.whole[by_lift], return_index=True)[1])
    rules = by_lift[firsts[:GRAPH_RULES]]
    sides = (book.members[book.left[rules]], book.members[book.right[rules]])
    while len(rules) > 1 and max(len(np.unique(s[: len(rules)])) for s in sides) > GRAPH_ITEMS:
        rules = rules[:-1]
    return rules


def _rules(book: Book, chosen: Integers) -> dict[int, plots.Rule]:
    labels = book.labels.to_pylist()
    columns = {"segment": book.described(chosen)["segment"]} | book.mined[chosen].columns()
    rules = dict(zip(chosen.tolist(), pa.table(columns).to_pylist(), strict=True))
    for row, (n, rule) in enumerate(rules.items()):
        rule["link"] = f"#rule-{row}"
        for side, itemsets in (("antecedent", book.left), ("consequent", book.right)):
            places = [place - 1 for place in book.members[itemsets[n]].tolist() if place]
            rule |= {side: [labels[place] for place in places], f"{side}_places": places}
            rule[f"{side}_values"] = [book.names[place][1] for place in places]
    return rules


def _data(book: Book, rules: list[plots.Rule]) -> dict[str, Any]:
    """For the page's script, with each label once."""
    sides = ("antecedent_places", "consequent_places")
    used = sorted({place for rule in rules for side in sides for place in rule[side]})
    measures = ("support", "confidence", "lift")
    return {
        "labels": {place: book.labels[place].as_py() for place in used},
        "rules": [
            [rule["segment"], *(rule[side] for side in sides), rule["support_count"]]
            + [float(f"{rule[measure]:.6g}") for measure in measures]
            for rule in rules
        ],
    }


def _commonest(book: Book) -> list[tuple[str, int]]:
    """Over all segments."""
    counts: dict[tuple[str, str], int] = {}
    for (_, value), label, count in zip(
        book.names, book.labels.to_pylist(), book.item_counts.tolist(), strict=True
    ):
        counts[value, label] = counts.get((value, label), 0) + count
    return [
        (item[1], counts[item]) for item in sorted(counts, key=lambda i: -counts[i])[:COMMONEST]
    ]


def _settings(run: Views) -> dict[str, str]:
    record = run.record
    given: dict[str, Any] = {
        "min_support": record.min_support or None,
        "min_confidence": record.min_confidence,
    }
    with suppress(DatabaseError, InputError):  # a reader who is not the owner gets the rest
        given |= settings_of(run).given()

    def spelt(name: str, value: Any) -> str:
        if name in _USERS_SQL:
            return "given (SQL is not shown)"
        if isinstance(value, Fraction | float):
            return f"{float(value):g}"
        return ", ".join(value) if isinstance(value, tuple) else text(value)

    return {flag(name): spelt(name, value) for name, value in given.items() if value is not None}
