"""Gemini CLI: `tmp/<project>/chats/session-*.jsonl`, where a later line with the same id updates the earlier one.

Older versions kept a session as one object, in a `.json` file.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from silly_memory.system import files
from silly_memory.system.jsonl import Record
from silly_memory.tools import gemini
from silly_memory.tools.call import Call
from silly_memory.tools.gemini import EDITORS, NAME, SHELL
from silly_memory.tools.notices import answer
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
    blocks,
    document,
    head,
    json_object,
    records,
    string_at,
    text_of,
    timestamp,
    value_at,
)

SPEAKERS = {"user": USER, "gemini": ASSISTANT}
ECHOED_CONTEXT = "<hook_context>"  # only a headless run puts it in the prompt
FAILURE = re.compile(r"\nExit Code: -?[1-9]")


def paths() -> Iterator[Path]:
    for suffix in ("jsonl", "json"):
        yield from Path(gemini.folder()).glob(f"tmp/*/chats/session-*.{suffix}")


def clue(root: str) -> str:
    """Older versions name a project only by this hash."""
    return hashlib.sha256(os.fsencode(root)).hexdigest()


def recognises(path: Path, opening: list[Record]) -> bool:
    return any("projectHash" in record for record in opening) or _is_one_object(path)


def _is_one_object(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return False
    start = head(path)
    return start.startswith("{") and '"projectHash"' in start


def _records(path: Path) -> Iterator[object]:
    """The header, and then the messages."""
    if _is_one_object(path):
        whole = document(path)
        return iter([whole, *as_list(whole.get("messages"))])
    return records(path)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    header = _header(path)
    if not header or value_at(header, "kind") == "subagent":
        return
    root_file = path.absolute().parent.parent / ".project_root"
    folder = files.read_text(str(root_file)).strip()
    session = string_at(header, "sessionId") or path.stem
    steps = spoken(_steps(path, session))
    yield Transcript(NAME, folder, steps, clue=string_at(header, "projectHash"))


def _header(path: Path) -> object:
    for record in _records(path):
        if value_at(record, "projectHash"):
            return record
    return None


def _steps(path: Path, session: str) -> Iterator[Step]:
    """Lists under `$set` are passed over: they restate the history for the model, with summaries in it."""
    messages: dict[str, list[Step]] = {}
    for record in _records(path):
        if rewound_to := string_at(record, "$rewindTo"):
            names = list(messages)
            first = names.index(rewound_to) if rewound_to in messages else 0  # as Gemini itself does
            for name in names[first:]:
                messages[name] = as_rewound(messages[name])
        elif (steps := list(_in_message(record, session))) or string_at(record, "id") not in messages:
            messages[string_at(record, "id")] = steps
    for steps in messages.values():
        yield from steps


def _in_message(message: object, session: str) -> Iterator[Step]:
    speaker = SPEAKERS.get(string_at(message, "type"))
    key = string_at(message, "id")
    content = value_at(message, "displayContent") or value_at(message, "content")
    when = timestamp(value_at(message, "timestamp"))
    if speaker and not _is_tool_result(content):
        text = text_of(content)
        yield TranscriptTurn(session, speaker, text, when, key, unattended=text.startswith(ECHOED_CONTEXT))
    uses = as_list(value_at(message, "toolCalls"))
    for number, use in enumerate(uses):
        yield from _in_tool_use(use, session, when, key=f"{key} {number}")


def _is_tool_result(content: object) -> bool:
    return any(value_at(block, "functionResponse") for block in blocks(content))


def _in_tool_use(use: object, session: str, message_time: float | None, key: str) -> Iterator[Step]:
    when = timestamp(value_at(use, "timestamp")) or message_time
    yield from notes_shown(session, _told(use))
    if call := _call(use):
        yield ToolUse(session, call, when, key)
    elif value_at(use, "name") == "ask_user":
        for number, text in enumerate(_answers(use)):
            yield TranscriptTurn(session, USER, text, when, f"{key} {number}", aside=True)


def _told(use: object) -> str:
    """What the model was told of the result."""
    parts = as_list(value_at(use, "result"))
    return "".join(string_at(part, "functionResponse", "response", "output") for part in parts)


def _answers(use: object) -> Iterator[str]:
    told = _told(use).strip()
    unwrapped = told.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>")
    result = json_object(unwrapped.strip())
    questions = as_list(value_at(use, "args", "questions"))
    for number, question in enumerate(questions):
        reply = string_at(result, "answers", str(number))
        yield answer(string_at(question, "question"), reply)


def _call(use: object) -> Call | None:
    if value_at(use, "status") != "success":  # a command that ran and failed is a success too
        return None
    name = string_at(use, "name")
    arguments = value_at(use, "args")
    if name == SHELL:
        told = _told(use)
        output = string_at(use, "resultDisplay") or told
        failed = bool(FAILURE.search(told))
        cwd = string_at(arguments, "dir_path")
        return command_call(string_at(arguments, "command"), output, failed, cwd)
    if name in EDITORS:
        return edit_call([string_at(arguments, "file_path")])
    return plan_call(name, arguments)
