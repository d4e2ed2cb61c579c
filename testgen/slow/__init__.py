"""Grows inputs toward the limits, and keeps the one on which each program is slowest."""

from testgen.slow.search import SlowSearch, slowest_inputs
from testgen.slow.timing import Slowest

__all__ = ["SlowSearch", "Slowest", "slowest_inputs"]
