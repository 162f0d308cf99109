"""The text in an event, a session's summary or any other record of the log."""

from __future__ import annotations

from collections.abc import Callable

from silly_memory.system.jsonl import Record

# Every other field counts as text, so that a new one is redacted and scrubbed without being listed.
NOT_TEXT = frozenset(
    (
        "id", "kind", "tool", "session", "checkout", "step", "facts",  # of an event
        "source", "conversation_id", "started", "last_activity", "ended",  # of a session's summary
        "keys", "sessions",  # of a known error
    )
)  # fmt: skip


def changed(record: Record, change: Callable[[str], str]) -> Record:
    """`record` with each of its texts passed through `change`."""
    result = dict(record)
    for name, value in record.items():
        if name not in NOT_TEXT:
            result[name] = _changed(value, change)
    return result


def _changed(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_changed(item, change) for item in value]
    if isinstance(value, dict):
        return {name: _changed(item, change) for name, item in value.items()}
    return value
