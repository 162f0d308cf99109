"""Copilot CLI: `session-state/ID/events.jsonl`, or `session-state/ID.jsonl` in early versions."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from silly_memory.system.jsonl import Record
from silly_memory.tools import common_format, copilot
from silly_memory.tools.call import Call
from silly_memory.tools.copilot_log import is_subagents, spoken_text
from silly_memory.tools.notices import answer
from silly_memory.tools.transcripts.base import (
    ASSISTANT,
    USER,
    Step,
    ToolUse,
    Transcript,
    TranscriptTurn,
    Warn,
    command_call,
    edit_call,
    notes_shown,
    spoken,
)
from silly_memory.tools.transcripts.json_lines import records, string_at, timestamp, value_at

SHELLS = ("bash", "powershell")
EDITORS = ("create", "edit", "apply_patch", "str_replace_editor")
ANSWER_LEADS = ("User responded: ", "User selected: ")


def paths() -> Iterator[Path]:
    sessions = Path(copilot.folder(), "session-state")
    yield from sessions.glob("*/events.jsonl")
    yield from sessions.glob("*.jsonl")


def recognises(path: Path, opening: list[Record]) -> bool:
    return any(record.get("type") == "session.start" for record in opening)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    start = _session_start(path)
    session = string_at(start, "sessionId") or path.parent.name
    folder = string_at(start, "context", "cwd")
    yield Transcript(copilot.NAME, folder, spoken(_steps(path, session, string_at(start, "context", "branch"))))


def _session_start(path: Path) -> object:
    for record in records(path):
        if record.get("type") == "session.start":
            return record.get("data")
    return None


def _steps(path: Path, session: str, branch: str) -> Iterator[Step]:
    running: dict[str, object] = {}  # the tool calls that have started, by id
    for record in records(path):
        kind = record.get("type")
        data = record.get("data")
        when = timestamp(record.get("timestamp"))
        key = string_at(record, "id")
        if kind == "session.context_changed":
            branch = string_at(data, "branch")
        elif kind == "tool.execution_start":
            running[string_at(data, "toolCallId")] = data
        elif kind == "tool.execution_complete" and value_at(data, "success"):
            started = running.pop(string_at(data, "toolCallId"), None)
            yield from notes_shown(session, string_at(data, "result", "content"))
            if call := _call(started, data):
                yield ToolUse(session, call, when, key)
            elif said := _answer(started, data):
                yield TranscriptTurn(session, USER, said, when, key, aside=True)
        elif is_subagents(record):
            continue
        elif kind == "user.message" and _is_typed(data):
            yield TranscriptTurn(session, USER, string_at(data, "content"), when, key, branch=branch)
        elif said := spoken_text(record):
            yield TranscriptTurn(session, ASSISTANT, said, when, key, branch=branch)


def _is_typed(message: object) -> bool:
    """A skill's text and the nudges of autopilot come in the user's role too."""
    if value_at(message, "isAutopilotContinuation"):
        return False
    return string_at(message, "source") in ("", "user")


def _call(started: object, finished: object) -> Call | None:
    name = string_at(started, "toolName")
    arguments = value_at(started, "arguments")
    if name in SHELLS:
        result = string_at(finished, "result", "detailedContent") or string_at(finished, "result", "content")
        output, failed = copilot.shell_result(result)
        return command_call(string_at(arguments, "command"), output, failed)
    if name in EDITORS and string_at(arguments, "command") != "view":
        patch = string_at(arguments) or string_at(arguments, "input")
        return edit_call([string_at(arguments, "path"), *common_format.patched_files(patch)])
    return None


def _answer(started: object, finished: object) -> str:
    result = string_at(finished, "result", "content")
    if string_at(started, "toolName") != "ask_user" or not result.startswith(ANSWER_LEADS):
        return ""
    _, _, reply = result.partition(": ")
    return answer(string_at(started, "arguments", "question"), reply)
