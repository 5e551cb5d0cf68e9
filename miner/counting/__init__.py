"""The ways to count support. Each stores the same tables."""

from miner.counting.choice import Counters
from miner.counting.counter import TooManyPairs

__all__ = ["Counters", "TooManyPairs"]
