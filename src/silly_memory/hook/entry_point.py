"""The hook: one event in, at most one JSON object out, and exit 0 whatever happens."""

from __future__ import annotations

import os
import sys

from silly_memory import tools
from silly_memory.errors import SillyMemoryError
from silly_memory.store.home import Home
from silly_memory.system import native, quick_json
from silly_memory.tools import call as kinds
from silly_memory.tools.notices import own_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool

LONGEST_INPUT = 16_000_000  # bytes
GUARDS = "guards"  # `pack/guard_list.py` makes this folder, and most homes have none
WAKING = (kinds.STOP, kinds.COMPACT, kinds.END)
NOTE = "memory note"
NOT_SAVED = "Memory could not save this prompt. Do not tell the user that anything in it will be remembered."


def main(arguments: list[str]) -> int:
    try:
        reply = _handle(_options(arguments))
    except Exception as error:  # noqa: BLE001  # nothing that goes wrong here may stop the agent
        _log(error)
        reply = {}
    if reply is not None:
        text = quick_json.dumps(reply, ascii=native.SHELLS_RECODE_OUTPUT)
        sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
    return 0


def _log(error: Exception) -> None:
    from silly_memory.store import failures

    failures.failure(Home(), "hook", error)


def _options(arguments: list[str]) -> dict[str, str]:
    """argparse is slow to import, and its exit code for a mistake would block the user's prompt."""
    words = []
    for argument in arguments:
        words += argument.split("=", 1)
    return dict(zip(words[::2], words[1::2]))


def _read_event() -> str:
    text = sys.stdin.buffer.read(LONGEST_INPUT).decode(errors="replace").removeprefix("\ufeff")
    if sys.stdin.buffer.read(1):
        while sys.stdin.buffer.read(1 << 20):
            pass  # the agent is still writing, and would take a closed pipe for a failure
        raise SillyMemoryError(f"an event longer than {LONGEST_INPUT:,} bytes was left out")
    return text


def _handle(options: dict[str, str]) -> dict[str, Any] | None:
    event = _read_event()
    payload = quick_json.loads(event)
    if not isinstance(payload, dict):
        raise SillyMemoryError("an event was not a JSON object")
    payload.setdefault("hook_event_name", options.get("--event"))
    tool = tools.load(options["--tool"]) if "--tool" in options else tools.guess(payload)
    call = tool.parse(payload)
    if not call:
        return {}
    call.transcript = kinds.text(payload, "transcript_path")
    call.folder = native.usual_form(call.folder)
    if not os.path.isabs(call.folder):
        return {}
    if os.environ.get("SILLY_MEMORY_PROBE"):
        return {"probe": tool.NAME}
    if call.kind == kinds.BEFORE:
        reason, line = _before_command(call)
        return tool.refusal(reason, line) if reason else {}
    if call.kind in (kinds.TOOL, kinds.PROMPT) and NOTE in event.lower():
        call.shown = payload if call.kind == kinds.TOOL else _pasted(call.text)
    context, warning = _answer(tool, call)
    if call.kind == kinds.COMPACT:
        return None  # what a hook prints now would be handed to the summariser
    return tool.reply(payload, context, warning)


def _pasted(prompt: str) -> str:
    """Few tools mark a paste, so any prompt of several lines may be one."""
    words = own_words(prompt)
    return words if "\n" in words else ""


def _project(home: Home, call: Call) -> Project:
    from silly_memory.store.project import Project

    return Project.at(home, call.folder, own_marker_wins=call.own_marker_wins)


def _is_silent(project: Project) -> bool:
    return bool(os.environ.get("SILLY_MEMORY_SILENT")) or project.is_off


def _before_command(call: Call) -> tuple[str, str]:
    from silly_memory.hook import guards

    home = Home()
    named = guards.for_command(home, call)
    if not named:
        return "", ""
    project = _project(home, call)
    if _is_silent(project):
        return "", ""
    project.store.format()
    return guards.hold_back(project, call, named)


def _answer(tool: Tool, call: Call) -> tuple[str, str]:
    home = Home()
    project = _project(home, call)
    recording = os.environ.get("SILLY_MEMORY", "").lower() != "off" and not project.is_off
    if not recording:
        from silly_memory.store.log import unrecorded

        unrecorded.add(home, call.session)
    if _is_silent(project):
        return "", ""
    try:
        project.store.format()
    except SillyMemoryError as error:
        _log(error)
        return "", f"silly-memory: {error}" if call.kind == kinds.START else ""
    lost = _record(project, tool, call) if recording else ""
    if lost:
        context, _ = _context(project, tool, call, recording=False)  # which promises nothing
        return _joined(context, NOT_SAVED if call.kind == kinds.PROMPT else ""), lost
    unregistered = _register_server(project, tool) if recording and call.kind == kinds.START else ""
    context, warning = _context(project, tool, call, recording)
    return _joined(_file_rules(project, call), context), warning or unregistered


def _joined(*parts: str) -> str:
    said = [part for part in parts if part]
    if len(said) < 2:
        return "".join(said)
    from silly_memory.pack import pack_text

    return pack_text.cut("\n".join(said), pack_text.OFFER_BYTES)


def _record(project: Project, tool: Tool, call: Call) -> str:
    """Returns a line for the user if something that they would expect to be remembered was lost."""
    from silly_memory.hook import capture

    lost = ""
    try:
        project.create()
        if call.shown:
            from silly_memory.learn import shown_notes

            shown_notes.record(project.store, call.session, call.shown)
        capture.record(project, tool.NAME, call)
    except (SillyMemoryError, OSError) as error:
        _log(error)  # on a full disk or with damaged settings, what is already known can still be told
        lost = _loss(call, getattr(error, "strerror", None) or str(error))
    if call.kind in WAKING:
        from silly_memory.worker import background

        background.wake(project)
    return lost


def _loss(call: Call, cause: str) -> str:
    if call.agent:
        return ""
    if call.kind == kinds.PROMPT and own_words(call.text):
        return f"silly-memory: this prompt was not saved ({cause}), so it changes nothing in memory."
    if call.kind in (kinds.REPLY, kinds.STOP) and NOTE in call.text.lower():
        return f"silly-memory: the note in this reply was not saved ({cause})."
    return ""


def _register_server(project: Project, tool: Tool) -> str:
    """Returns a warning if the MCP server could not be registered."""
    try:
        if not project.home.settings["mcp"]:
            return ""
        from silly_memory.pack import generated_files

        return generated_files.register_server(project, tool.NAME)
    except (SillyMemoryError, OSError) as error:
        _log(error)
        return ""


def _file_rules(project: Project, call: Call) -> str:
    if call.kind != kinds.TOOL or not call.takes_context or not os.path.isdir(project.home.file(GUARDS)):
        return ""
    from silly_memory.hook import guards

    try:
        return guards.for_files(project, call)
    except (SillyMemoryError, OSError) as error:
        _log(error)
        return ""


def _context(project: Project, tool: Tool, call: Call, recording: bool) -> tuple[str, str]:
    if call.has_compacted_since:
        from silly_memory.hook.session_state import follow_compaction

        follow_compaction(project.store, call)
    if call.kind == kinds.COMPACT or call.source == "compact":
        from silly_memory.hook import guards

        guards.start_anew(project.home, call)
    if call.kind == kinds.COMPACT and call.agent:
        return "", ""  # the handoff is the main agent's
    if call.kind in (kinds.START, kinds.SUBAGENT, kinds.COMPACT):
        from silly_memory.hook import session_start

        return session_start.answer(project, tool, call, recording)
    if call.kind in (kinds.PROMPT, kinds.TOOL) and call.takes_context and project.store.exists():
        from silly_memory.hook import during_session

        return during_session.answer(project, call, recording, tool)
    if call.kind == kinds.STOP and call.source == "compact":
        from silly_memory.hook import note_request

        note_request.after_compaction(project, call)
    return "", ""
