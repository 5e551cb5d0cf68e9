"""What an export is asked for, checked with no database to look at."""

import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from miner.errors import InputError
from miner.mining.given import is_query
from miner.mining.job import default_name
from miner.settings import Settings
from miner.settings.exporting import EXPORTED
from miner.settings.options import flag, parsed
from miner.settings.values import one_of, text
from miner.sources import identify
from miner.sources.origin import format_of, name_parts

MOST_PASSES = 20  # the rules view joins two tables for each, and MySQL allows 61
_NAME = r"(?!.*__)[a-z]([a-z0-9_]{0,28}[a-z0-9])?"  # with a prefix and a suffix, within 63 bytes
_CHOICES = {"layout": ("lines",), "method": ("auto", "sql", "setm"), "keep": ("passes", "results")}
_BECAUSE = {
    "alpha": "Fisher's test is worked out in Python",
    "taxonomy": "ancestors are found in Python",
    **dict.fromkeys(("max_candidates", "max_rules"), "a statement cannot be skipped for its size"),
    "memory_limit": "that is the database's own setting",
    "no_prune": "it counts the candidates of join and prune",
}


@dataclass(frozen=True)
class Request:
    table: list[str] | None  # the parts of the source's name; None for --query
    name: str
    settings: Settings

    @classmethod
    def of(cls, source: object, name: str | None, options: dict[str, Any]) -> Self:
        settings = Settings.of(options)
        _refuse_unhonoured(options)
        origin = identify(source, settings)
        if not (isinstance(source, str | None) and origin.in_database):
            raise InputError("An export reads a table, a view or --query. Load the file first.")
        if not settings.basket or len(settings.item) != 1:
            raise InputError("An export needs --basket and one --item, spelt as in the database.")
        if settings.max_len is None or settings.max_len > MOST_PASSES:
            raise InputError(
                f"An export cannot loop, so it needs --max-len, of at most {MOST_PASSES}."
            )
        labels = (settings.labels or "").strip()
        if not is_query(labels) and format_of(Path(labels)):
            raise InputError("--labels: an export reads a table or a query. Load the file first.")
        name = default_name(origin.name) if name is None else parsed("name", text, name).lower()
        if not re.fullmatch(_NAME, name):
            raise InputError(
                f"{name!r} cannot name an export. Give --name up to 30 letters a-z, digits and "
                "single underscores between them, starting with a letter."
            )
        return cls(None if source is None else name_parts(source), name, settings)


def _refuse_unhonoured(options: dict[str, Any]) -> None:
    for each in fields(Settings):
        name, value = each.name, options.get(each.name)
        if value is None or value is False or value in ((), []):
            continue
        if name in _CHOICES:
            try:
                parsed(name, one_of(*_CHOICES[name]), value)
            except InputError as error:
                raise InputError(f"An export cannot honour {error}") from None
        elif name not in EXPORTED:
            because = _BECAUSE.get(name, "it reads order lines that are in the database")
            raise InputError(f"An export cannot honour {flag(name)}: {because}.")
