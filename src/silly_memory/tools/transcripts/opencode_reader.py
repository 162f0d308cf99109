"""OpenCode: one SQLite file for every project, or before 1.2 JSON files. A message is a list of texts and tool uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from silly_memory.store.index import external_database
from silly_memory.system.jsonl import Record
from silly_memory.tools import config_folder
from silly_memory.tools.call import Call
from silly_memory.tools.common_format import patched_files
from silly_memory.tools.notices import answer, before_attachments
from silly_memory.tools.opencode import NAME, unquoted
from silly_memory.tools.transcripts.base import (
    ASSISTANT,
    USER,
    Step,
    ToolUse,
    Transcript,
    TranscriptTurn,
    Warn,
    as_rewound,
    command_call,
    edit_call,
    notes_shown,
    plan_call,
    spoken,
)
from silly_memory.tools.transcripts.json_lines import (
    as_list,
    document,
    json_object,
    string_at,
    strings_in,
    text_of,
    timestamp,
    value_at,
)

SESSIONS = "session_v2"
OLDER_TABLES = {"session", "message", "part"}
SESSION_FILES = "session/*/ses_*.json"
BEFORE_REASON = "The user rejected permission to use this specific tool call with the following feedback: "


def paths() -> Iterator[Path]:
    folder = Path(config_folder("XDG_DATA_HOME", "~/.local/share"), "opencode")
    yield from folder.glob("opencode*.db")
    yield from folder.glob(f"storage/{SESSION_FILES}")


def recognises(path: Path, opening: list[Record]) -> bool:
    tables = external_database.tables(path)
    return SESSIONS in tables or tables >= OLDER_TABLES or path.match(SESSION_FILES)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    """After an upgrade the database has both versions' tables."""
    tables = external_database.tables(path)
    if SESSIONS in tables:
        for session in external_database.records(path, SESSIONS, "time_created", parent_id=None):
            yield _transcript(session, _in_database(path, str(session.get("id"))))
    if tables >= OLDER_TABLES:
        for session in external_database.records(path, "session", "time_created", parent_id=None):
            yield _transcript(session, _in_older_database(path, str(session.get("id"))))
    if not tables and not (session := document(path)).get("parentID"):
        storage = path.absolute().parents[2]
        yield _transcript({**session, "id": path.stem}, _in_files(storage, path.stem))


class _Message(NamedTuple):
    id: str
    speaker: str
    parts: Sequence[object]
    created: object


def _transcript(session: Record, messages: Iterator[_Message]) -> Transcript:
    return Transcript(NAME, string_at(session, "directory"), spoken(_steps(session, messages)))


def _steps(session: Record, messages: Iterator[_Message]) -> Iterator[Step]:
    """Messages that were undone stay until the next prompt, and the session names the first."""
    first_undone = string_at(json_object(session.get("revert")), "messageID")
    is_undone = False
    for message in messages:
        if first_undone and message.id == first_undone:
            is_undone = True
        found = in_message(str(session.get("id")), message.speaker, message.parts, message.created)
        yield from as_rewound(found) if is_undone else found


def _in_database(path: Path, session: str) -> Iterator[_Message]:
    for row in external_database.records(path, "session_message", "seq", session_id=session):
        message = json_object(row.get("data"))
        speaker = string_at(row, "type")
        parts = [{"text": message.get("text")}] if speaker == USER else as_list(message.get("content"))
        yield _Message(string_at(row, "id"), speaker, parts, row.get("time_created"))


def _in_older_database(path: Path, session: str) -> Iterator[_Message]:
    messages = external_database.rows(path, "message", ("id", "data"), "time_created, id", session_id=session)
    for message_id, data in messages:
        parts = external_database.rows(path, "part", ("data",), "id", message_id=message_id)
        yield _older_message(str(message_id), json_object(data), [json_object(part) for (part,) in parts])


def _in_files(storage: Path, session: str) -> Iterator[_Message]:
    for file in sorted((storage / "message" / session).glob("*.json")):
        parts = sorted((storage / "part" / file.stem).glob("*.json"))
        yield _older_message(file.stem, document(file), [document(part) for part in parts])


def _older_message(name: str, message: Record, parts: list[Record]) -> _Message:
    """The host adds attached files, reminders and shell escapes as synthetic parts."""
    speaker = "" if message.get("summary") is True else string_at(message, "role")  # a compaction's is nobody's
    own = [part for part in parts if not part.get("synthetic") and not part.get("ignored")]
    return _Message(name, speaker, own, value_at(message, "time", "created"))


def in_message(session: str, speaker: str, parts: Sequence[object], created: object) -> Iterator[Step]:
    if speaker == USER:
        prompt = text_of(parts)
        typed = unquoted(prompt)
        is_from_run = typed != before_attachments(prompt)
        yield _turn(session, USER, typed, created)._replace(unattended=is_from_run)
    elif speaker == ASSISTANT:
        yield _turn(session, ASSISTANT, text_of(parts), created)
        yield from _in_tool_uses(session, parts, created)


def _in_tool_uses(session: str, parts: Sequence[object], created: object) -> Iterator[Step]:
    for number, part in enumerate(parts):
        name = string_at(part, "name") or string_at(part, "tool")
        state = value_at(part, "state")
        yield from notes_shown(session, _output(state))
        if call := _call(name, state):
            yield ToolUse(session, call, timestamp(created), f"{name} {created} {number}")
        for text in _typed(name, state):
            key = f"{name} {created} {text}"
            yield TranscriptTurn(session, USER, text, timestamp(created), key, aside=True)


def _turn(session: str, speaker: str, text: str, created: object) -> TranscriptTurn:
    """A fork gives its copies of messages new ids, but keeps their times."""
    key = f"{speaker} {created} {len(text)}"
    return TranscriptTurn(session, speaker, text, timestamp(created), key)


def _call(name: str, state: object) -> Call | None:
    if value_at(state, "status") != "completed":  # a command that ran and failed is completed too
        return None
    arguments = value_at(state, "input")
    if name in ("shell", "bash"):
        command = string_at(arguments, "command")
        cwd = string_at(arguments, "workdir")
        return command_call(command, _output(state), _has_failed(state), cwd)
    if name in ("write", "edit", "multiedit"):
        return edit_call([string_at(arguments, "path"), string_at(arguments, "filePath")])
    if name in ("patch", "apply_patch"):
        patch = string_at(arguments, "patchText")
        return edit_call(patched_files(patch))
    return plan_call(name, arguments)


def _output(state: object) -> str:
    if output := string_at(state, "output"):
        return output
    content = as_list(value_at(state, "content"))
    return text_of(content[:1])


def _has_failed(state: object) -> bool | None:
    code = value_at(state, "metadata", "exit")
    if code is None:
        return None
    return bool(code != 0)


def _typed(name: str, state: object) -> Iterator[str]:
    """The reason for a refusal, or the answers to questions."""
    error = string_at(state, "error") or string_at(state, "error", "message")
    error = error.removeprefix("Error: ")
    if error.startswith(BEFORE_REASON):
        yield error.removeprefix(BEFORE_REASON)
    if name == "question":
        questions = as_list(value_at(state, "input", "questions"))
        answers = as_list(value_at(state, "metadata", "answers"))
        for question, choices in zip(questions, answers):
            reply = "\n".join(strings_in(choices))
            yield answer(string_at(question, "question"), reply)
