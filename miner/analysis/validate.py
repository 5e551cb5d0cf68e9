"""Recounts a run's rules on other baskets."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa

from miner.analysis.book import Book, Counts, at_least
from miner.analysis.findings import Findings
from miner.analysis.options import VERDICTS, Check
from miner.analysis.other_baskets import copied, reading_like
from miner.analysis.recount import Integers, recount
from miner.analysis.stored import settings_of
from miner.engines import Database
from miner.errors import InputError
from miner.settings import Settings
from miner.store.views import Views

_KEPT_WHERE = "The run's own --where was applied. Give another, or `--where true` for every row."


def validate(
    database: Database, run: Views, source: object, wanted: Check, options: Mapping[str, Any]
) -> Findings:
    mined = settings_of(run)
    reading = reading_like(run, mined, source, options)
    if reading.by and not mined.by:
        raise InputError(f"The run {run.record.name!r} was not mined with --by.")
    notes = [_KEPT_WHERE] if reading.where and options.get("where") is None else []
    if mined.where and reading.where != mined.where:
        notes.append("The run's own --where was not applied. To keep it, add it to yours with AND.")
    book = Book(run)
    counts = np.zeros(len(book.members), np.int64)
    needed = np.flatnonzero(np.bincount(np.concatenate([book.whole, book.left, book.right])))
    try:
        with copied(run, source, reading) as other:
            counts[needed] = recount(other, book.names, book.members[needed])
            sizes = {name: int(n) for name, n in run.engine.rows(other.sql("analysis/sizes"))}
    except InputError as error:
        raise InputError(" ".join([str(error), *notes])) from None
    notes += other.contents.notes
    if len(needed) and not counts.any():
        notes.append("None of the rules' items is in these baskets. Check --item and --by.")

    found = book.counted(counts, [sizes.get(each.name, 0) for each in book.segments])
    verdicts = _verdicts(book, found, mined)
    summary = {"baskets": sum(sizes.values()), "rules": len(verdicts)}
    summary |= zip(VERDICTS, np.bincount(verdicts, minlength=len(VERDICTS)).tolist(), strict=True)

    def columns(rules: Integers) -> dict[str, pa.Array]:
        return {
            **book.described(rules),
            "verdict": pa.array(VERDICTS).take(verdicts[rules]),
            "holds": pa.array(verdicts[rules] == 0),
            **found[rules].columns(),
            **book.mined[rules].columns("mined_"),
            "antecedent_count": pa.array(found.a[rules]),
            "consequent_count": pa.array(found.c[rules]),
            "baskets": pa.array(found.n[rules]),
        }

    rules = book.best_first()
    if wanted.verdict:
        rules = rules[np.isin(verdicts[rules], [VERDICTS.index(each) for each in wanted.verdict])]
    return Findings(database, rules[: wanted.limit], columns, summary, notes)


def _verdicts(book: Book, found: Counts, mined: Settings) -> Integers:
    """A minimum count is taken as its share of the mined baskets, as there may be fewer now."""
    support, min_count = mined.floors
    frequent = at_least(found.x, found.n, support) & (found.x * book.mined.n >= min_count * found.n)
    faults = {
        "untested": found.a == 0,
        "low_confidence": ~at_least(found.x, found.a, mined.min_confidence),
        "low_lift": ~at_least(found.x * found.n, found.a * found.c, mined.min_lift or Fraction(0)),
        "low_support": ~frequent,
    }
    return np.select(list(faults.values()), [VERDICTS.index(fault) for fault in faults], 0)
