"""Failures that a person can act on. Each carries one sentence and an exit code."""


class SillyMemoryError(Exception):
    """An expected failure."""

    exit_code = 1


class UsageError(SillyMemoryError):
    """The request itself is wrong."""

    exit_code = 2


class NotFoundError(SillyMemoryError):
    """No fact or turn has the given id."""


class BusyError(SillyMemoryError):
    """Another process held a lock for longer than the caller would wait."""

    exit_code = 75
