"""Parsers for the values of options. Thresholds become exact fractions, never floats."""

import os
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Real

from miner.settings.options import Parser

LARGEST_COUNT = 2**31 - 1
LONGEST_NAME = 40  # bytes: with the longest suffix, a view's name still fits PostgreSQL's 63
_UNITS = {"kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12}
_UNITS |= {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}


def text(value: object) -> str:
    """Any value as the database would spell it."""
    spelt = str(value).lower() if isinstance(value, bool) else str(value)
    if isinstance(value, Real | Decimal) and re.fullmatch(r"-?\d+\.\d+", spelt):
        spelt = spelt.rstrip("0").rstrip(".")
    if "\0" in spelt:
        raise ValueError("it holds a NUL character.")
    if re.search("[\ud800-\udfff]", spelt):
        raise ValueError("it is not valid UTF-8.")
    return spelt


def rows(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("give the name of a table or a file, or a SELECT.")
    return text(os.fspath(value))


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("give True or False.")
    return value


def one_of(*choices: str) -> Parser:
    def parse(value: object) -> str:
        if value not in choices:
            raise ValueError(f"choose one of {', '.join(choices)}.")
        return str(value)

    return parse


def number(value: object) -> Fraction:
    """
    >>> number(0.07), number("0.5%")
    (Fraction(7, 100), Fraction(1, 200))
    """
    spelt = str(value).strip()
    try:
        if re.fullmatch(r"\d+/[1-9]\d*", spelt):
            return Fraction(spelt)
        decimal = Decimal(spelt.removesuffix("%"))
    except InvalidOperation:
        raise ValueError("that is not a number.") from None
    if not decimal.is_finite() or abs(decimal.adjusted()) > 30:
        raise ValueError("that is not a number in range.")
    return Fraction(decimal) / (100 if spelt.endswith("%") else 1)


def count(value: object) -> int:
    whole = number(value)
    if whole.denominator != 1 or not 1 <= whole <= LARGEST_COUNT:
        raise ValueError(f"give a whole number from 1 to {LARGEST_COUNT:,}.")
    return int(whole)


def share(value: object) -> Fraction:
    fraction = number(value)
    if not 0 <= fraction <= 1:
        hint = f" Did you mean {value}%?" if _could_be_percent(value, fraction) else ""
        raise ValueError(f"give a share from 0 to 1, or a percentage.{hint}")
    return fraction


def support(value: object) -> Fraction:
    fraction = number(value)
    if not 0 < fraction <= 1:
        meant = [f"{value}%"] if _could_be_percent(value, fraction) else []
        if fraction > 1 and fraction.denominator == 1 and "%" not in str(value):
            meant.append(f"--min-count {fraction}")
        hint = f" Did you mean {' or '.join(meant)}?" if meant else ""
        raise ValueError(f"give a share above 0 and up to 1, or a percentage.{hint}")
    return fraction


def lift(value: object) -> Fraction:
    fraction = number(value)
    if not 0 <= fraction <= LARGEST_COUNT:
        raise ValueError("give a number from 0 up, such as 1.2.")
    return comparable(fraction, largest=10**15)


def level(value: object) -> Fraction:
    fraction = number(value)
    if not 0 < fraction < 1:
        raise ValueError("give a level between 0 and 1, such as 0.05.")
    return fraction


def _could_be_percent(value: object, fraction: Fraction) -> bool:
    return 1 < fraction <= 100 and "%" not in str(value)


def size(value: object) -> int:
    """
    >>> size("1.5GB"), size("64 MiB")
    (1500000000, 67108864)
    """
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([kmgt]i?)b?)?", str(value).strip().lower())
    amount = Fraction(match[1]) * (_UNITS[match[2] + "b"] if match[2] else 1) if match else 0
    if amount < _UNITS["mb"]:
        raise ValueError("give a size of at least 1MB, such as 500MB or 2GB.")
    return int(amount)


def run_name(value: object) -> str:
    name = str(value).lower()
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError("a name is printable text, with no space at either end.")
    if len(name.encode()) > LONGEST_NAME:
        raise ValueError(f"too long; the names of its views allow at most {LONGEST_NAME} bytes.")
    return name


def comparable(threshold: Fraction, largest: int = LARGEST_COUNT) -> Fraction:
    """The least fraction, not below the threshold, whose denominator is at most `largest`.

    A ratio of counts meets one just when it meets the other, and products with it fit 64 bits.

    >>> comparable(Fraction(33333, 100000), largest=10)
    Fraction(1, 3)
    >>> comparable(Fraction(33334, 100000), largest=10)
    Fraction(3, 8)
    """
    near = threshold.limit_denominator(largest)
    if near >= threshold:
        return near
    a, b = near.as_integer_ratio()
    # The next such fraction after a/b is the c/d with bc − ad = 1 and the largest d.
    d = largest - (largest + pow(a, -1, b)) % b
    return Fraction((1 + a * d) // b, d)
