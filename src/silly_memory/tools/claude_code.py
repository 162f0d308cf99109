"""Claude Code."""

from __future__ import annotations

import os

from silly_memory.tools import call, common_format, config_folder
from silly_memory.tools.call import Call, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "claude-code"
TITLE = "Claude Code"
RULE = ".claude/rules/_memory-context.md"
RULE_HEAD = ""
READS_RULE_AT_START = True
REPLAYS_CONTEXT = True
INSTRUCTIONS: tuple[str, ...] = (
    "CLAUDE.md|.claude/CLAUDE.md|AGENTS.md",
    ".claude/CLAUDE.md",
    "CLAUDE.local.md",
    ".claude/rules",
    "{folder}/CLAUDE.md",
    "{folder}/rules",
)
FOLLOWS_IMPORTS = True
TELLS_GIT_STATUS = True  # its system prompt has the changed files as a session starts
PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"
FOLDER = "~/.claude"
DENIED: tuple[str, ...] = (
    "hooks",
    "rules",
    "settings.json",
    "settings.local.json",
    ".credentials.json",
    "~/.claude.json",
)
PROBE = common_format.probe("UserPromptSubmit")

KINDS: dict[str, call.CallKind] = {**common_format.KINDS, "PostToolUseFailure": call.TOOL}
SHELLS = ("Bash", "PowerShell")
EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")

reply = common_format.reply
refusal = common_format.refusal


def parse(payload: dict[str, Any]) -> Call | None:
    if _is_from_another_tool(payload):
        return None
    found = common_format.parse(payload, KINDS, os.environ.get(PROJECT_VARIABLE))
    if not found:
        return None
    if found.kind in (call.BEFORE, call.TOOL):
        _describe_tool(found, payload)
    found.unattended = _is_unattended()
    return found


def _is_unattended() -> bool:
    """Versions without the first variable name `claude -p` in the second."""
    if attended := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return attended == "0"
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"


def _is_from_another_tool(payload: dict[str, Any]) -> bool:
    """Cursor and VS Code's Copilot run these hooks as well as their own. Only Copilot's events carry a time."""
    if "cursor_version" in payload:
        return True
    if "timestamp" not in payload:
        return False
    return os.environ.get("CLAUDE_CODE_SESSION_ID") != text(payload, "session_id")


def _describe_tool(found: Call, payload: dict[str, Any]) -> None:
    name = text(payload, "tool_name")
    arguments = payload.get("tool_input")
    failed = payload["hook_event_name"] == "PostToolUseFailure"
    named = paths(text(arguments, "file_path"), text(arguments, "notebook_path"))
    if name in SHELLS:
        found.command = text(arguments, "command")
        found.failed = failed
        found.output = _shell_output(payload)
    elif name in EDITORS and not failed:
        found.edited = named
    else:
        found.read = named


def _shell_output(payload: dict[str, Any]) -> str:
    if error := text(payload, "error"):
        return error
    stdout = text(payload, "tool_response", "stdout")
    stderr = text(payload, "tool_response", "stderr")
    return f"{stdout}\n{stderr}"


def folder() -> str:
    return config_folder("CLAUDE_CONFIG_DIR", FOLDER)


def wiring() -> Wiring:
    from silly_memory.system import shells
    from silly_memory.tools.wiring import SHIM, Wiring, grouped_hooks

    shim = os.path.join(folder(), "hooks", SHIM)
    shell_tools = "|".join(SHELLS) if shells.ON_WINDOWS else "Bash"
    matchers = dict.fromkeys(KINDS, "")
    matchers["PreToolUse"] = matchers["PostToolUseFailure"] = shell_tools
    return Wiring(
        folder=folder(),
        program="claude",
        skills=os.path.join(folder(), "skills"),
        next_step="start a new session",
        shim=shim,
        settings=os.path.join(folder(), "settings.json"),
        hooks=grouped_hooks(shim, matchers, timeout=10),
        files={os.path.join(folder(), "rules", "memory-recall.md"): "recall-rule.md"},
        statusline=True,
    )


def server_entries() -> list[ServerEntry]:
    from silly_memory.tools.settings_files import server_files, servers

    return [
        server_files.JsonServer(".mcp.json", "mcpServers", servers.stdio(NAME)),
        server_files.JsonApproval(".claude/settings.local.json", "enabledMcpjsonServers"),
    ]
