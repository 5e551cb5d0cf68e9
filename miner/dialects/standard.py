"""How an engine spells things. Templates call these by name, and never ask which engine it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

# A script does not know its source's types, so its columns are "unknown".
type Kind = Literal[
    "integer", "text", "float", "decimal", "boolean", "binary", "list", "other", "unknown"
]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind  # an integer fits a signed 64-bit word; "other" is compared but never computed on
    type: str = ""  # the engine's own name for it, where the driver tells


class Dialect:
    """Standard SQL. A subclass states only where its engine differs."""

    name: str
    integer_type = "integer"
    bigint_type = "bigint"
    wide_type = "decimal(38)"
    real_type = "double precision"
    text_type = "text"
    timestamp_type = "timestamp"
    exact_collation = '"C"'
    infinity = "cast('Infinity' as double precision)"

    join_in_order = "join"
    """An inner join that looks its right side up by an index, where a planner needs telling."""

    has_lists = False
    """Whether `array_agg` and `unnest` are there."""

    columnar = False
    """Whether it works on columns: unnesting beats a join, and lines stream as fast as lists.

    Such a dialect also has `sorted_list`, `sorted_set`, `hash` and `unsigned`.
    """

    packs_lines = False
    """Whether a row costs so much that the copy of the source should hold its lines in arrays."""

    distributed = False
    """Whether a statement runs on many machines, where numbering rows gathers them on one.

    Its data may outgrow the client too, so no basket is fetched unless the user asks.
    Such a dialect also has `given_rows`, `hash`, `set_of` and `holds`.
    """

    inlines_ctes = False
    """Whether a WITH query is planned anew wherever it is named."""

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def literal(self, value: str | float | None) -> str:
        if value is None:
            return "null"
        return self.string(value) if isinstance(value, str) else repr(value)

    def literals(self, values: Sequence[str | float | None]) -> str:
        return ", ".join(map(self.literal, values))

    def timestamp(self, value: str | None) -> str:
        """A time such as 2026-01-31 23:59:00, as a value to insert."""
        return self.literal(value)

    def json_split(self, value: str, separator: str) -> str:
        # Escapes are set aside first, since the separator may be a character of one.
        text = f"replace({value}, {self.string(separator)}, {self.string(chr(31))})"
        marker = f"substr(json_quote({self.string(chr(31))}), 2, 6)"
        return self.concat("'['", f"""replace(json_quote({text}), {marker}, '","')""", "']'")

    def string(self, value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    def integer(self, value: str) -> str:
        return f"cast({value} as {self.integer_type})"

    def bigint(self, value: str) -> str:
        return f"cast({value} as {self.bigint_type})"

    def wide(self, value: str) -> str:
        """An integer with room for a product of three counts."""
        return f"cast({value} as {self.wide_type})"

    def real(self, value: str) -> str:
        return f"cast({value} as {self.real_type})"

    def ratio(self, above: str, below: str) -> str:
        """Division in floating point, which is NULL where the divisor is 0."""
        return f"{self.real(above)} / nullif({below}, 0)"

    def quotient(self, above: str, below: str) -> str:
        """Division of integers, rounded down."""
        return f"({above}) / {below}"

    def bit(self, position: str) -> str:
        """A word with one bit set. Bit 63 would be the sign."""
        return f"({self.bigint('1')} << {self.integer(position)})"

    def common_bits(self, left: str, right: str) -> str:
        return f"({left} & {right})"

    def all_bits(self, *words: str) -> str:
        """The bits that any of the words has."""
        return "\n        | ".join(words)

    def union_of_bits(self, word: str) -> str:
        """An aggregate, over words that share no bit."""
        return self.bigint(f"bit_or({word})")

    def bounded(self, value: str, below: int) -> str:
        """An integer from 0 to below a bound, which is passed on to a planner that can use it."""
        return value

    def gather(self, value: str) -> str:
        """An aggregate: integers in the form that `Engine.lists` reads."""
        return f"array_agg({value})" if self.has_lists else f"group_concat({value})"

    def least(self, *values: str) -> str:
        return f"least({', '.join(values)})"

    def greatest(self, *values: str) -> str:
        return f"greatest({', '.join(values)})"

    def text(self, value: str, kind: Kind = "other") -> str:
        """Any value as text that is compared and sorted by code point, whatever the collation.

        A number has no zeros at the end of its fraction, so 1, 1.0 and 1.00 are spelt alike.
        """
        return f"(cast({value} as {self.text_type}) collate {self.exact_collation})"

    def long_text(self, value: str) -> str:
        """Text for a column that will later take values of any length."""
        return f"cast({value} as {self.text_type})"

    def length(self, text: str) -> str:
        """In characters."""
        return f"length({text})"

    def concat(self, *parts: str) -> str:
        """The parts joined, or NULL if any is."""
        return f"({' || '.join(parts)})"

    def split(self, value: str, separator: str) -> str:
        """Text as an array of its pieces: a JSON array where the engine has no other."""
        return f"string_to_array({value}, {self.string(separator)})"

    def json_array(self, value: str) -> str:
        """Text that holds a JSON array, as an array for `elements`."""
        return value

    def elements(self, array: str) -> str:
        """A table `element`, to be left joined `on true`, with a row's array in `element.value`."""
        return f"unnest({array}) as element (value)"

    def like(self, value: str, pattern: str) -> str:
        """A case-sensitive LIKE on exact text, where a backslash escapes `%` and `_`."""
        escape = self.string("\\")
        pattern += "\\" * (
            (len(pattern) - len(pattern.rstrip("\\"))) % 2
        )  # at the end it is itself
        return f"{value} like {self.string(pattern)} escape {escape}"

    def matches(self, value: str, names: Sequence[str], patterns: Sequence[str] = ()) -> str:
        """Whether exact text is one of the names, or is like one of the patterns."""
        tests = [f"{value} in ({self.literals(names)})"] if names else []
        tests += [self.like(value, pattern) for pattern in patterns]
        return f"({' or '.join(tests) or '1 = 0'})"

    def exact(self, value: str, kind: Kind) -> str:
        """A key or an item as it is stored: compared exactly, and NULL if it is empty or NaN."""
        if kind == "text":
            return f"nullif({self.text(value)}, '')"
        return f"nullif({value}, 'NaN')" if kind == "float" else value
