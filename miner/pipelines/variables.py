"""The thresholds as dbt's vars, read as exactly as a live run reads its options."""

from dataclasses import dataclass
from fractions import Fraction

from miner.settings import Settings
from miner.settings.values import LARGEST_COUNT, comparable

# Leaves `NAME` as [numerator, denominator]. In billionths, products with a count fit 64 bits.
_READ = """\
{% set given = var('VAR', DEFAULT) | string | trim %}
{% set scaled = given.rstrip('%') | float(-1) * (10**7 if '%' in given else 10**9) %}
{% set NAME = given.split('/') | map('int', -1) | list if '/' in given
    else [scaled | round | int if (scaled - scaled | round) | abs < 1e-4 else -1, 10**9] %}
{% if not (NAME | length == 2 and 0 < NAME[1] < 2**31 and VALID) %}
{{ exceptions.raise_compiler_error('VAR must be WANTED, and is ' ~ given) }}
{% endif %}
"""
_SHARE = "0 <= NAME[0] <= NAME[1]", "a share such as 0.005, 0.5% or 1/3, of up to 9 decimals"
_CHECKS = {
    "min_support": _SHARE,
    "min_confidence": _SHARE,
    "min_count": (
        f"NAME[0] % NAME[1] == 0 and 1 <= NAME[0] // NAME[1] <= {LARGEST_COUNT}",
        "a whole number from 1 up",
    ),
    "min_lift": ("0 <= NAME[0] < 10**6 * NAME[1]", "a number such as 1.2, of up to 9 decimals"),
}
_FLOORS = {"min_support": ("min_count", 0), "min_count": ("min_support", 1)}


@dataclass(frozen=True)
class _Ratio:
    """Takes the place of a Fraction in a template."""

    numerator: str
    denominator: str


def _ratio(name: str) -> _Ratio:
    return _Ratio(f"{{{{ {name}[0] }}}}", f"{{{{ {name}[1] }}}}")


class Variables:
    def __init__(self, run: str, settings: Settings) -> None:
        self.run = run
        support, min_count = settings.floors
        self.defaults = {
            "min_support": support,
            "min_count": Fraction(min_count),
            "min_confidence": settings.min_confidence,
            "min_lift": settings.min_lift or Fraction(0),
        }
        self.has_no_floor = settings.min_support is None and settings.min_count is None
        self.values = {  # by the names that the templates use
            "support": _ratio("min_support"),
            "min_count": "{{ min_count[0] // min_count[1] }}",
            "confidence": _ratio("min_confidence"),
            "min_lift": _ratio("min_lift") if settings.min_lift else None,
        }

    def read_by(self, select: str) -> str:
        """What a model starts with, for the vars that it uses."""
        return "".join(self._read(name) for name in self.defaults if f"{{{{ {name}[" in select)

    def _read(self, name: str) -> str:
        valid, wanted = _CHECKS[name]
        default = comparable(self.defaults[name])
        decimal = f"{float(default):.9f}".rstrip("0").rstrip(".")
        parts = {"VALID": valid, "WANTED": wanted, "NAME": name, "VAR": f"{self.run}_{name}"}
        parts["DEFAULT"] = repr(decimal if Fraction(decimal) == default else str(default))
        if self.has_no_floor and name in _FLOORS:  # the usual two hold only if neither is given
            other, nothing = _FLOORS[name]
            parts["DEFAULT"] += f" if var('{self.run}_{other}', '') == '' else {nothing}"
        text = _READ
        for mark, part in parts.items():
            text = text.replace(mark, part)
        return text
