"""SQL for single values of the layouts that have a row per basket, the same on every engine."""

from collections.abc import Sequence

from miner.engines import Dialect, Kind

SEPARATOR = "\x1f"  # between the items that a row is packed into
FAULT = "\x1e"  # starts an item that reports a bad value: no SQL raises an error on every engine
NUMERIC = ("integer", "float", "decimal")


def packed(dialect: Dialect, cells: Sequence[str], *, keep_blanks: bool = False) -> str:
    """An array of these texts, so that one scan turns columns into rows. NULL ones are left out."""
    if dialect.has_lists:
        array = f"array[{', '.join(cells)}]"
        if keep_blanks:
            return array
        if dialect.name == "duckdb":
            return f"list_filter({array}, lambda cell: cell is not null)"
        return f"array_remove({array}, null)"
    between = dialect.string(SEPARATOR)
    blank = between if keep_blanks else "''"
    parts = [
        f"coalesce({dialect.concat(between, marked(dialect, cell))}, {blank})" for cell in cells
    ]
    while len(parts) > 1:  # a tree, since engines limit the depth of an expression
        parts = [dialect.concat(*parts[n : n + 8]) for n in range(0, len(parts), 8)]
    return dialect.split(f"substr({parts[0]}, 2)", SEPARATOR)


def marked(dialect: Dialect, text: str) -> str:
    """Without arrays, text is split at SEPARATOR. A value that holds it becomes a fault instead."""
    return f"replace({text}, {dialect.string(SEPARATOR)}, {dialect.string(FAULT)})"


def spelt(dialect: Dialect, value: str, kind: Kind) -> str:
    """A value as exact text, or NULL if it is blank. The float 3.0 is spelt 3, as it was typed."""
    if kind != "float":
        return f"nullif({dialect.text(dialect.exact(value, kind), kind)}, '')"
    ended = dialect.concat(dialect.text(dialect.exact(value, kind), kind), "' '")
    return f"trim(replace({ended}, '.0 ', ''))"


def number(dialect: Dialect, text: str) -> str:
    """The number that trimmed text spells, or NULL. Not every engine has regular expressions."""
    unsigned = (
        f"case when substr({text}, 1, 1) in ('-', '+') then substr({text}, 2) else {text} end"
    )
    signs = unsigned
    for digit in range(10):
        signs = f"replace({signs}, '{digit}', '')"
    return (
        f"case when {signs} in ('', '.', 'e+', 'e-', '.e+', '.e-') and {signs} <> {unsigned} "
        f"and substr({text}, 1, 1) <> 'e' "
        f"then {dialect.real(text)} end"
    )


def fault(dialect: Dialect, column: str, value: str) -> str:
    """An item that reports a bad value. Both arguments are SQL for text."""
    mark = dialect.string(FAULT)
    return dialect.concat(mark, column, mark, f"substr({value}, 1, 60)")
