"""The options of a run: declared once, for Python, the command line and the store."""

from miner.settings.mining import Settings
from miner.settings.reading import Reading

__all__ = ["Reading", "Settings"]
