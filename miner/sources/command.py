"""Spells options as a command that can be pasted into a shell."""

import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

from miner.settings.options import flag


def command(verb: str, source: object, options: Mapping[str, Any]) -> str:
    """
    >>> command("mine", "my sales", {"basket": ["a", "b"], "db": "mysql://me:secret@host/shop"})
    "miner mine 'my sales' --basket a --basket b --db mysql://me@host/shop"
    """
    words = ["miner", *verb.split()]
    if source is not None:
        words.append(os.fsdecode(source) if isinstance(source, str | os.PathLike) else "SOURCE")
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, bool):
                words.append(flag(name))
                continue
            spelt = _without_password(str(value)) if name == "db" else str(value)
            words += [flag(name), "tab" if spelt == "\t" else spelt]
    return shlex.join(words)


def _without_password(url: str) -> str:
    url = re.sub(r"(?<=://)([^:/]*):.*@", r"\1@", url, flags=re.DOTALL)
    secret = r"(?i)(?<=[?&])\w*(passw|pwd|token|credential|http_headers)\w*=[^&]*&?"
    return re.sub(secret, "", url).rstrip("?&")
