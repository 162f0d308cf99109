"""Cursor."""

from __future__ import annotations

import os

from silly_memory.system import native
from silly_memory.tools import call, common_format
from silly_memory.tools.call import Call, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "cursor"
TITLE = "Cursor"
RULE = ".cursor/rules/_memory-context.mdc"
RULE_HEAD = "---\ndescription: What silly-memory remembers of this project\nalwaysApply: true\n---\n"
READS_RULE_AT_START = False
REPLAYS_CONTEXT = True
INSTRUCTIONS: tuple[str, ...] = ("AGENTS.md", ".cursorrules", ".cursor/rules")
FOLLOWS_IMPORTS = False
PROJECT_VARIABLE = "CURSOR_PROJECT_DIR"
FOLDER = "~/.cursor"
DENIED: tuple[str, ...] = ("hooks", "hooks.json", "rules", "mcp.json", "cli-config.json", "~/.config/cursor/auth.json")
PROBE = {
    "hook_event_name": "beforeSubmitPrompt",
    "conversation_id": "probe",
    "workspace_roots": ["/"],
    "prompt": "probe",
}

KINDS: dict[str, call.CallKind] = {
    "sessionStart": call.START,
    "beforeSubmitPrompt": call.PROMPT,
    "afterAgentResponse": call.REPLY,
    "afterFileEdit": call.TOOL,
    "preToolUse": call.BEFORE,
    "postToolUse": call.TOOL,
    "postToolUseFailure": call.TOOL,
    "preCompact": call.STOP,  # no event follows that a handoff could answer
    "stop": call.STOP,
    "sessionEnd": call.END,
}
TAKING_CONTEXT = ("sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure")
SHELL = "Shell"


def parse(payload: dict[str, Any]) -> Call | None:
    event = text(payload, "hook_event_name")
    roots = _roots(payload)
    if event not in KINDS or not roots:
        return None
    found = Call(
        kind=KINDS[event],
        session=text(payload, "conversation_id"),
        folder=roots[0],
        own_marker_wins=True,
        source="compact" if event == "preCompact" else "startup",
        unattended=payload.get("is_background_agent") is True,
        text=text(payload, "prompt") or text(payload, "text"),
        takes_context=event in TAKING_CONTEXT,
    )
    if found.kind in (call.BEFORE, call.TOOL):
        _describe_tool(found, payload)
        found.folder = _root_of(_place(found), roots)
    return found


def _place(found: Call) -> str:
    """The first file that the tool touched, or else the folder that it ran in."""
    touched = found.edited or found.read
    if not touched:
        return found.cwd
    return os.path.join(found.cwd, touched[0])


def _roots(payload: dict[str, Any]) -> list[str]:
    listed = payload.get("workspace_roots")
    if not isinstance(listed, list) or not listed:
        listed = paths(os.environ.get(PROJECT_VARIABLE, ""))
    return [native.usual_form(root) for root in listed if isinstance(root, str)]


def _root_of(place: str, roots: list[str]) -> str:
    """The innermost of a workspace's roots that holds the place, or else the first."""
    place = _as_prefix(place)
    holding = [root for root in roots if place.startswith(_as_prefix(root))]
    return max(holding, key=len, default=roots[0])


def _as_prefix(path: str) -> str:
    """With a separator at its end, so that `app` does not hold `apple`."""
    normal = os.path.normcase(os.path.normpath(path))
    return os.path.join(normal, "")


def _describe_tool(found: Call, payload: dict[str, Any]) -> None:
    arguments = payload.get("tool_input")
    cwd = text(payload, "cwd")
    if not cwd:
        cwd = text(arguments, "cwd") or text(arguments, "working_directory")
    found.cwd = os.path.join(found.folder, cwd)
    found.edited = paths(text(payload, "file_path"))
    found.read = paths(text(arguments, "file_path"), text(arguments, "path"))
    found.plan = common_format.plan(payload)
    if text(payload, "tool_name") == SHELL and not _was_stopped(payload):
        found.command = text(arguments, "command")
        found.output, found.failed = _shell_result(payload)


def _was_stopped(payload: dict[str, Any]) -> bool:
    if payload.get("is_interrupt") is True:
        return True
    return payload.get("failure_type") == "permission_denied"


def _shell_result(payload: dict[str, Any]) -> tuple[str, bool | None]:
    """The output, and whether the command failed."""
    if payload["hook_event_name"] == "postToolUseFailure":
        return text(payload, "error_message"), True
    return common_format.json_result(payload.get("tool_output"), "exitCode")


def reply(payload: dict[str, Any], context: str, warning: str) -> dict[str, Any]:
    said = common_format.with_warning(context, warning)
    return {"additional_context": said} if said else {}


def refusal(reason: str, line: str) -> dict[str, Any]:
    """Some versions give the model the message for the user."""
    return {"permission": "deny", "user_message": reason, "agent_message": reason}


def folder() -> str:
    return os.path.normpath(os.path.expanduser(FOLDER))


def wiring() -> Wiring:
    from silly_memory.system import shells
    from silly_memory.tools.wiring import GUARD, Wiring

    shim = os.path.join(folder(), "hooks", f"memory-hook{shells.SCRIPT_SUFFIX}")
    command = shells.program(shim) if shells.ON_WINDOWS else "./hooks/memory-hook.sh"  # user hooks run in the folder
    handler = {"command": command, "timeout": 10}
    hooks = {event: [handler] for event in KINDS}
    hooks["preToolUse"] = [{**handler, "command": f"{command} {GUARD}", "matcher": SHELL}]
    hooks["postToolUseFailure"] = [{**handler, "matcher": SHELL}]
    return Wiring(
        folder=folder(),
        program="cursor",
        skills=os.path.join(folder(), "skills"),
        next_step="restart Cursor",
        shim=shim,
        settings=os.path.join(folder(), "hooks.json"),
        hooks=hooks,
        allows_comments=True,
        defaults={"version": 1},
        files={os.path.join(folder(), "rules", "memory-recall.mdc"): "recall-rule.mdc"},
    )


def server_entries() -> list[ServerEntry]:
    from silly_memory.tools.settings_files import server_files, servers

    return [server_files.JsonServer(".cursor/mcp.json", "mcpServers", servers.stdio(NAME), allows_comments=True)]
