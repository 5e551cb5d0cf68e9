"""Tables, files and frames become (basket, item) rows."""

from miner.sources.lines import Lines, open_lines
from miner.sources.origin import Origin, identify

__all__ = ["Lines", "Origin", "identify", "open_lines"]
