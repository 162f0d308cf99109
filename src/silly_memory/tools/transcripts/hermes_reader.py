"""Hermes Agent: `state.db`, one SQLite file for the sessions of every folder and channel."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from silly_memory.store.index import external_database
from silly_memory.system.jsonl import Record
from silly_memory.tools import hermes
from silly_memory.tools.call import TOOL, Call
from silly_memory.tools.transcripts.base import (
    ASSISTANT,
    USER,
    Step,
    ToolUse,
    Transcript,
    TranscriptTurn,
    Warn,
    notes_shown,
    spoken,
)
from silly_memory.tools.transcripts.json_lines import as_list, string_at, text_of, timestamp, value_at

OWN_SOURCES = ("cli", "tui", "desktop", "acp")  # not subagents, schedules, or channels in which others may speak
JSON_MARK = "\0json:"  # before a message that is a list of blocks


def paths() -> Iterator[Path]:
    yield from Path(hermes.folder()).glob("state.db")
    yield from Path(hermes.folder()).glob("profiles/*/state.db")


def recognises(path: Path, opening: list[Record]) -> bool:
    return {"sessions", "messages", "state_meta"} <= external_database.tables(path)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    for session in external_database.records(path, "sessions", "started_at"):
        if session.get("source") in OWN_SOURCES:
            steps = spoken(_steps(path, str(session.get("id")), string_at(session, "git_branch")))
            yield Transcript(hermes.NAME, string_at(session, "cwd"), steps)


def _steps(path: Path, session: str, branch: str) -> Iterator[Step]:
    running: dict[str, object] = {}  # the tool calls that have been asked for, by id
    for message in external_database.records(path, "messages", "id", session_id=session):
        role = string_at(message, "role")
        text = _text(string_at(message, "content"))
        time = message.get("timestamp")
        key = f"{role} {time} {len(text)}"  # a compaction writes the messages that it keeps again
        rewound = message.get("active") == 0 and not message.get("compacted")
        turn = TranscriptTurn(session, role, text, timestamp(time), key, branch=branch, rewound=rewound)
        if role == USER:
            yield turn._replace(text=hermes.typed(text))
        elif role == ASSISTANT and not text.startswith(hermes.NOTICES):
            for asked in as_list(_parsed(message.get("tool_calls"))):
                running[string_at(asked, "id")] = value_at(asked, "function")
            yield turn
        elif (call_id := string_at(message, "tool_call_id")) in running:
            yield from notes_shown(session, text)
            yield ToolUse(session, _call(running.pop(call_id), text), turn.at, call_id)


def _call(function: object, result: str) -> Call:
    found = Call(TOOL)
    arguments = _parsed(value_at(function, "arguments"))
    hermes.describe_tool(found, string_at(function, "name"), arguments, result)
    if value_at(_parsed(result), "error"):
        found.edited = ()
    return found


def _text(content: str) -> str:
    if not content.startswith(JSON_MARK):
        return content
    message = _parsed(content.removeprefix(JSON_MARK))
    return text_of(message)


def _parsed(stored: object) -> Any:
    try:
        return json.loads(string_at(stored))
    except (ValueError, RecursionError):
        return None
