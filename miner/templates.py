"""Turns the files in `sql/` into statements."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def numbered(pattern: str, count: int, between: str = ", ") -> str:
    """Repeats a pattern with 1, 2, … in place of `#`.

    >>> numbered("p.item# = q.item#", 2, " and ")
    'p.item1 = q.item1 and p.item2 = q.item2'
    """
    return between.join(pattern.replace("#", str(n)) for n in range(1, count + 1))


def comment(run: str, step: str) -> str:
    """What a statement starts with, so that it can be found in a query log.

    >>> comment("shop", "pass 3: candidates/apriori_gen")
    '/* sqlminer run=shop step=pass 3: candidates/apriori_gen */ '
    """
    plain = re.sub(r"[^\w =:/-]", "_", f"run={run} step={step}")
    return f"/* sqlminer {plain} */ "


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("miner_sql", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["numbered"] = numbered
    environment.filters["quoted"] = lambda name, db: db.quote(name)
    return environment


def render(template: str, /, **values: object) -> str:
    """The SQL of `sql/<template>.sql`. Values go in as they are, so quote them first."""
    return _environment().get_template(f"{template}.sql").render(values).strip()
