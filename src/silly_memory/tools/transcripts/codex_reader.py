"""Codex: `sessions/Y/M/D/rollout-*.jsonl`.

Its `response_item` records give the user's role to injected context as well, so turns come from `event_msg` records.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from silly_memory.system import files
from silly_memory.system.jsonl import Record
from silly_memory.tools import codex
from silly_memory.tools.call import Call
from silly_memory.tools.codex import NAME
from silly_memory.tools.common_format import patched_files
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
    as_dict,
    as_list,
    json_object,
    records,
    string_at,
    strings_in,
    text_of,
    timestamp,
    value_at,
)

SPEAKERS = {"UserMessage": USER, "AgentMessage": ASSISTANT, "user_message": USER, "agent_message": ASSISTANT}
SHELLS = ("exec_command", "shell_command", "shell")
SCRIPT_OPTIONS = ("-c", "-lc", "-Command")
BEFORE_OUTPUT = "\nOutput:\n"
EXITED = re.compile(r"^(?:Process exited with code|Exit code:) (?P<code>-?\d{1,10})$", re.MULTILINE)
RUNNING = re.compile(r"^Process running with session ID (?P<process>\d+)$", re.MULTILINE)


def paths() -> Iterator[Path]:
    for folder in ("sessions", "archived_sessions"):
        yield from Path(codex.folder(), folder).rglob("rollout-*.jsonl*")  # old ones may be compressed


def recognises(path: Path, opening: list[Record]) -> bool:
    return any(record.get("type") == "session_meta" for record in opening)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    meta = _session_meta(path)
    if not meta or _is_codex_own(meta):
        return
    folder = string_at(meta, "cwd")
    session = string_at(meta, "id") or path.stem
    branch = string_at(meta, "git", "branch")
    blank = TranscriptTurn(session, USER, "", None, branch=branch, unattended=value_at(meta, "source") == "exec")
    yield Transcript(NAME, folder, spoken(_steps(path, blank, folder)))


def _is_codex_own(meta: object) -> bool:
    """A subagent's session, or that of the background job which writes Codex's memories."""
    if value_at(meta, "source", "subagent") or value_at(meta, "source", "internal"):
        return True
    folder = string_at(meta, "cwd")
    return files.is_plain(folder) and codex.is_own_job(folder)


def _session_meta(path: Path) -> object:
    for record in records(path):
        if record.get("type") == "session_meta":
            return record.get("payload")
    return None


def _steps(path: Path, blank: TranscriptTurn, folder: str) -> Iterator[Step]:
    calls = FunctionCalls(blank.session, folder)
    found: list[Step] = []
    prompts: list[int] = []  # where those stand that are not rewound
    for record in records(path):
        payload = record.get("payload")
        when = timestamp(record.get("timestamp"))
        if value_at(payload, "type") == "item_completed":
            payload = value_at(payload, "item")
        kind = string_at(payload, "type")
        if kind in SPEAKERS and record.get("type") == "event_msg":
            if SPEAKERS[kind] == USER:
                prompts.append(len(found))
            text = string_at(payload, "message") or text_of(value_at(payload, "content"))
            found.append(blank._replace(speaker=SPEAKERS[kind], text=text, at=when))
        elif kind == "thread_rolled_back":
            count = value_at(payload, "num_turns")
            if prompts and isinstance(count, int) and count > 0:
                first = prompts[-count:][0]
                found[first:] = as_rewound(found[first:])
                del prompts[-count:]
        else:
            found += calls.steps(payload, when)
    yield from found


class FunctionCall(NamedTuple):
    key: str
    name: str
    arguments: Record


class FunctionCalls:
    """Some versions report a finished command or patch as an event. All keep the call and the text that it got back."""

    def __init__(self, session: str, folder: str) -> None:
        self.session = session
        self.folder = folder
        self.open: dict[str, FunctionCall] = {}  # by key
        self.running: dict[str, FunctionCall] = {}  # by process: the call that began it

    def steps(self, payload: object, when: float | None) -> Iterator[Step]:
        """A call that is reported twice has one key, so it counts once."""
        kind = string_at(payload, "type")
        key = string_at(payload, "call_id") or string_at(payload, "id")
        if kind in ("function_call", "custom_tool_call"):
            self.open[key] = FunctionCall(key, string_at(payload, "name"), _arguments(payload))
        elif kind.endswith("_call_output") and key in self.open:
            function = self._close(key)
            yield from self._returned(function, string_at(payload, "output"), when)
        elif call := self._reported(kind, payload):
            self.open.pop(key, None)
            yield ToolUse(self.session, call, when, key)

    def _close(self, key: str) -> FunctionCall:
        """What `write_stdin` gets back belongs to the long command that it waited for."""
        function = self.open.pop(key)
        if function.name != "write_stdin":
            return function
        process = str(function.arguments.get("session_id"))
        return self.running.pop(process, function)

    def _reported(self, kind: str, event: object) -> Call | None:
        if kind in ("CommandExecution", "exec_command_end"):
            return self._reported_command(event)
        if kind in ("FileChange", "patch_apply_end"):
            return self._reported_patch(event)
        return None

    def _reported_command(self, event: object) -> Call | None:
        code = value_at(event, "exit_code")
        if code is None or value_at(event, "status") == "declined":
            return None
        script = _script(value_at(event, "command"))
        output = string_at(event, "aggregated_output")
        cwd = _folder(string_at(event, "cwd")) or self.folder
        return command_call(script, output, failed=code != 0, cwd=cwd)

    def _reported_patch(self, event: object) -> Call | None:
        if value_at(event, "success") or value_at(event, "status") == "completed":
            changes_by_path = as_dict(value_at(event, "changes"))
            return edit_call(changes_by_path, self.folder)
        return None

    def _returned(self, function: FunctionCall, returned: str, when: float | None) -> Iterator[Step]:
        key, name, arguments = function
        yield from notes_shown(self.session, returned)
        if name == "request_user_input":
            answers = _answers(arguments, json_object(returned))
            for number, text in enumerate(answers):
                yield TranscriptTurn(self.session, USER, text, when, f"{key} {number}", aside=True)
        elif name in SHELLS and (process := _running_process(returned)):
            self.running[process] = function
        elif call := self._finished(name, arguments, returned):
            yield ToolUse(self.session, call, when, key)

    def _finished(self, name: str, arguments: Record, returned: str) -> Call | None:
        code, output = _outcome(returned)
        if name in SHELLS and code is not None:
            command = arguments.get("cmd") or arguments.get("command")
            cwd = os.path.join(self.folder, string_at(arguments, "workdir"))
            return command_call(_script(command), output, failed=code != 0, cwd=cwd)
        if name == "apply_patch" and code == 0:
            patch = string_at(arguments, "input")
            return edit_call(patched_files(patch), self.folder)
        return plan_call(name, arguments)


def _arguments(payload: object) -> Record:
    """A custom tool takes one text in their place."""
    if arguments := json_object(value_at(payload, "arguments")):
        return arguments
    return {"input": value_at(payload, "input")}


def _folder(given: str) -> str:
    if given.startswith("file://"):
        return unquote(given.removeprefix("file://"))
    return given


def _running_process(returned: str) -> str:
    """The id of the command's process, if it has not ended yet."""
    header, _, _ = returned.partition(BEFORE_OUTPUT)
    running = RUNNING.search(header)
    return running["process"] if running else ""


def _outcome(returned: str) -> tuple[object, str]:
    """The exit code, if there is one, and the output: from JSON in older versions, and from lines of text in newer."""
    if result := json_object(returned):
        return value_at(result, "metadata", "exit_code"), string_at(result, "output")
    header, _, output = returned.partition(BEFORE_OUTPUT)
    if exited := EXITED.search(header):
        return int(exited["code"]), output
    return None, output


def _script(command: object) -> str:
    """A command is a string, or a list such as `["bash", "-lc", SCRIPT]`."""
    if isinstance(command, str):
        return command
    words = strings_in(command)
    if len(words) > 2:
        *_, option, script = words
        if option in SCRIPT_OPTIONS:
            return script
    return " ".join(words)


def _answers(arguments: Record, result: Record) -> Iterator[str]:
    for question in as_list(arguments.get("questions")):
        question_id = string_at(question, "id")
        said = strings_in(value_at(result, "answers", question_id, "answers"))
        reply = "\n".join(text.removeprefix("user_note: ") for text in said)
        yield answer(string_at(question, "question"), reply)
