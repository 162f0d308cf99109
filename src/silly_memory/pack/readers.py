"""Moved."""

from silly_memory.pack.instructions import Readers

__all__ = ["Readers"]
