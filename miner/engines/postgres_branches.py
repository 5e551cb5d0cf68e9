"""Gets PostgreSQL to work on several cores where it would not by itself.

It gathers arrays in one process only. But it runs the branches of a UNION ALL side by side.
"""

from itertools import islice, pairwise
from typing import Any

from miner.engines.engine import Engine, Row

BRANCHES = 3  # the session and the two workers that a server lends it by default
FEWEST_BRANCHED = 50_000  # rows; with fewer, starting the workers takes longer than the work
ROWS_PER_PAGE = 100  # in a table that was never analysed

# The planner cannot see how many elements an array has. So it is told to hash where it can, and
# to give workers whole branches, and never parts of one scan.
_ON_ARRAYS = ["enable_sort = off", "enable_nestloop = off", "min_parallel_table_scan_size = '1TB'"]
_SIDE_BY_SIDE = ["parallel_setup_cost = 0", "parallel_tuple_cost = 0"]


def branches_for(rows: float) -> int:
    return BRANCHES if rows >= FEWEST_BRANCHED else 1


def planning(branches: int) -> list[str]:
    """The settings for a statement of so many branches."""
    return _ON_ARRAYS * (branches > 0) + _SIDE_BY_SIDE * (branches > 1)


def stretches(engine: Engine, table: str) -> list[str]:
    """Ranges of pages. The last has no end, so the table may grow before it is read."""
    # Reading `ctid` takes SELECT on the whole table, and not only on some of its columns.
    plain = engine.rows(f"""
        select reltuples, pg_relation_size(c.oid) / current_setting('block_size')::integer
        from pg_class as c join pg_am as method on method.oid = relam
        where c.oid = to_regclass({engine.dialect.string(table)}) and amname = 'heap'
            and not (relhassubclass or relrowsecurity) and has_table_privilege(c.oid, 'select')""")
    rows, pages = plain[0] if plain else (0, 0)
    count = branches_for(rows if rows > 0 else pages * ROWS_PER_PAGE)
    cuts = [f"'({pages * n // count},0)'" for n in range(1, count)]
    between = (f"ctid >= {start} and ctid < {end}" for start, end in pairwise(cuts))
    return [f"ctid < {cuts[0]}", *between, f"ctid >= {cuts[-1]}"] if cuts else []


class Stream:
    """Stands in for a cursor on the server, which would never get workers."""

    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor
        self._rows: Any = None

    def execute(self, sql: str) -> None:
        self._rows = self._cursor.stream(sql, binary=True, size=256)

    def fetchmany(self, size: int) -> list[Row]:
        return list(islice(self._rows, size))

    def close(self) -> None:
        if self._rows:
            self._rows.close()  # which cancels what is left
        self._cursor.close()
