"""Describes the columns of a source, and proposes the options that would read it as baskets."""

import re
from dataclasses import dataclass, replace
from typing import Any

from miner.engines.duckdb import DuckDB
from miner.errors import InputError
from miner.sources.onehot import LIKE_A_KEY, NO, YES
from miner.sources.rows import Rows, as_text, copy_as_text
from miner.templates import render

_BASKET = r"order|invoice|basket|trans|receipt|cart|session|bill|visit|ticket|^tid$"
_ITEM = r"item|product|sku|stock|article|description|goods|^(tags?|page)$"
_PERSON, _DAY = r"member|customer|user|client|patient", r"date|day"
_MEASURE = r"date|time|price|amount|qty|quantity|total|count$"
_FEW_VALUES = 20
SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    filled: int
    distinct: int
    example: str | None
    is_yes_or_no: bool = False
    is_whole: bool = False  # every value is a whole number
    is_list: bool = False  # an array, or mostly delimited text
    holds_a_name: bool = False  # a value is also in the header, which may then be a basket
    is_array: bool = False


def summarise(rows: Rows, scratch: DuckDB) -> list[ColumnSummary]:
    picked = {f"column{n}": field.sql for n, field in enumerate(rows.fields)}
    select = render("sources/picked", columns=picked, relation=rows.relation, where=None)
    engine, select = rows.engine, f"{select}\nlimit {SAMPLE_ROWS}"
    if engine.dialect.distributed:
        sample = f"(\n{as_text(engine, select)[0]}\n)"
    else:
        copy_as_text(engine, select, scratch, "sample")
        engine, sample = scratch, "sample"
    words = {"yes_or_no": YES + NO, "names": [field.name for field in rows.fields]}
    spelt = {name: engine.dialect.literals(values) for name, values in words.items()}
    found = engine.rows(render("profile/columns", sample=sample, cells=list(picked), **spelt))
    if not any(filled for filled, *_ in found):
        raise InputError("There is nothing to describe: the source is empty.")
    return [
        ColumnSummary(field.name, *row)
        if field.kind != "list"
        else replace(ColumnSummary(field.name, *row), is_list=True, is_array=True)
        for field, row in zip(rows.fields, found, strict=True)
    ]


def propose(columns: list[ColumnSummary]) -> dict[str, Any]:
    """The likeliest options, told from names and counts. They are shown, and never applied."""
    columns = [column for column in columns if column.filled]
    rows = max(column.filled for column in columns)
    repeating = [column for column in columns if column.distinct < column.filled]
    keys = [c for c in columns if re.fullmatch(LIKE_A_KEY, c.name) and c.distinct == rows]
    key = {"basket": keys[0].name} if keys else {}
    others = [column for column in columns if column not in keys[:1]]

    lists = _named(_ITEM, [c for c in others if c.is_list]) or [c for c in others if c.is_list]
    if lists and (len(others) == 1 or (keys and _named(_ITEM, lists))):
        return {"layout": "baskets", **key, "item": lists[0].name}
    baskets = _named(_BASKET, repeating) or _named(_PERSON, repeating)
    items = [column for column in _named(_ITEM, repeating or columns) if column not in baskets[:1]]
    arrays = [column for column in others if column.is_array]
    if arrays and not (baskets and items and items[0] not in arrays):
        return {"layout": "baskets", **key, "item": (_named(_ITEM, arrays) or arrays)[0].name}
    if baskets and items:
        days = [c for c in repeating if re.search(_DAY, c.name, re.IGNORECASE)]
        per_day = days[:1] if not _named(_BASKET, repeating) else []
        return {"basket": [c.name for c in baskets[:1] + per_day], "item": items[0].name}
    flags = [column for column in others if column.is_yes_or_no]
    if len(flags) * 2 > len(others):
        if all(column.is_yes_or_no or column.is_whole for column in others):
            return {"layout": "onehot", **key}
        return {"layout": "onehot", "item": [column.name for column in flags]}
    if sum(column.holds_a_name for column in columns) * 2 > len(columns):
        return {"layout": "baskets"}
    if 2 <= len(columns) <= 3 and columns[0] in repeating:
        return {"basket": columns[0].name, "item": columns[1].name}
    few = [column.name for column in repeating if 1 < column.distinct <= _FEW_VALUES]
    return {"layout": "attributes", "item": few or [column.name for column in others]}


def _named(pattern: str, columns: list[ColumnSummary]) -> list[ColumnSummary]:
    return [
        column
        for column in columns
        if re.search(pattern, column.name.lower()) and not re.search(_MEASURE, column.name.lower())
    ]
