"""What Copilot's hooks leave out, read from the end of its transcript: the reply, and the end of a compaction."""

from __future__ import annotations

import time

from silly_memory.system import jsonl
from silly_memory.tools.call import text
from silly_memory.tools.common_format import end_of_file, stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMPACTED = "session.compaction_complete"
TAIL_BYTES = 1024**2
LONGEST_WAIT_SECONDS = 2
POLL_SECONDS = 0.02


def reply_at_stop(payload: dict[str, Any]) -> str:
    """The transcript is written about a tenth of a second late, so this waits until it has reached the Stop."""
    path = text(payload, "transcript_path")
    stopped = text(payload, "timestamp")
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    is_written_late = "stop_reason" in payload and bool(path)  # VS Code writes it before it runs a hook
    lines = _last_lines(path)
    while is_written_late and not _has_reached(lines, stopped) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        lines = _last_lines(path)
    return _last_reply(lines)


def has_compacted_since(path: str, moment: float) -> bool:
    since = stamp(int(moment))
    mark = COMPACTED.encode()
    candidates = (line for line in _last_lines(path) if mark in line)
    for record in jsonl.parse(candidates):
        if record.get("type") == COMPACTED and not is_subagents(record):
            return not _has_failed(record) and text(record, "timestamp") >= since
    return False


def _has_failed(record: dict[str, Any]) -> bool:
    data = record.get("data")
    return isinstance(data, dict) and data.get("success") is False


def spoken_text(record: dict[str, Any]) -> str:
    """What the agent said in this record of a transcript, if anything."""
    kind = record.get("type")
    if kind == "session.task_complete":  # how a turn ends in autopilot mode
        return text(record, "data", "summary")
    if kind == "assistant.message":
        return text(record, "data", "content")
    return ""


def is_subagents(record: dict[str, Any]) -> bool:
    return bool(text(record, "agentId") or text(record, "data", "parentToolCallId"))


def _last_lines(path: str) -> list[bytes]:
    """Newest first."""
    return end_of_file(path, TAIL_BYTES).split(b"\n")[::-1]


def _has_reached(lines: list[bytes], stopped: str) -> bool:
    """Copilot records the start of our own hook. Its times are in UTC, so they compare as text."""
    newest = next(jsonl.parse(lines), None)
    return text(newest, "timestamp") >= stopped


def _last_reply(lines: list[bytes]) -> str:
    for record in jsonl.parse(lines):
        if is_subagents(record):
            continue
        if record.get("type") == "user.message":
            break
        if said := spoken_text(record).strip():
            return said
    return ""
