"""Moved to `learn/echoes.py`."""

from silly_memory.learn.echoes import Redactor, in_running_sessions

__all__ = ["Redactor", "in_running_sessions"]
