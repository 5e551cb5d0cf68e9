"""How an option is declared and checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from textwrap import shorten
from typing import Any, Self

from miner.errors import InputError, suggest

# Takes what the user gave, as text or as a Python value. A ValueError says what is wanted.
type Parser = Callable[[Any], Any]


def option(parse: Parser, metavar: str, about: str, default: Any = None) -> Any:
    """A field that is also a flag. A tuple default makes it repeatable; False, a switch."""
    return field(default=default, metadata={"parse": parse, "metavar": metavar, "about": about})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parsed(name: str, parse: Parser, value: Any) -> Any:
    try:
        return parse(value)
    except ValueError as error:
        raise InputError(f"{flag(name)} {shorten(str(value), 60)}: {error}") from None


@dataclass(frozen=True)
class Options:
    """A set of checked options."""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Checks keyword arguments. None means that an option was not given."""
        declared = {each.name: each for each in fields(cls)}
        values = {}
        for name, value in given.items():
            if name not in declared:
                raise InputError(f"There is no option {name!r}.{suggest(name, declared)}")
            if value is None:
                continue
            parse = declared[name].metadata["parse"]
            if isinstance(declared[name].default, tuple):
                single = isinstance(value, str | bytes) or not isinstance(value, Iterable)
                several = [value] if single else value
                values[name] = tuple(parsed(name, parse, one) for one in several)
            else:
                values[name] = parsed(name, parse, value)
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults, in a form that `of` reads back."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}
