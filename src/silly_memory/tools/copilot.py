"""GitHub Copilot CLI. Copilot in VS Code loads the same hooks file."""

from __future__ import annotations

import os

from silly_memory.tools import call, common_format, config_folder
from silly_memory.tools.call import Call, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "copilot"
TITLE = "Copilot CLI"
RULE = ""
RULE_HEAD = ""
READS_RULE_OF = "claude-code"  # it loads a project's .claude/rules, before any hook runs
READS_RULE_AT_START = False
REPLAYS_CONTEXT = False
INSTRUCTIONS: tuple[str, ...] = (
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".claude/rules",
    ".github/copilot-instructions.md",
    "{folder}/copilot-instructions.md",
)
FOLLOWS_IMPORTS = False
PROJECT_VARIABLE = "COPILOT_PROJECT_DIR"
FOLDER = "~/.copilot"
DENIED: tuple[str, ...] = ("hooks", "settings.json", "config.json", "mcp-config.json", "mcp-oauth-config")
PROBE = common_format.probe("UserPromptSubmit")

SHELL = "Bash"
READER = "Read"
EDITORS = ("Write", "Edit")
EXIT_CODE = " with exit code "

refusal = common_format.refusal


def parse(payload: dict[str, Any]) -> Call | None:
    if "parent_agent_id" in payload and not payload["hook_event_name"]:
        payload["hook_event_name"] = "SubagentStart"  # the one event that comes without its name
    found = common_format.parse(payload, common_format.KINDS, os.environ.get(PROJECT_VARIABLE))
    if not found:
        return None
    if found.agent:
        found.session = text(payload, "parent_agent_id") or found.session
    if found.kind in (call.BEFORE, call.TOOL):
        _describe_tool(found, payload)
    if found.kind == call.STOP and not found.agent and not found.text:
        from silly_memory.tools import copilot_log

        found.text = copilot_log.reply_at_stop(payload)
    found.has_compacted_since = lambda moment: _has_compacted(found.session, moment)
    return found


def _has_compacted(session: str, since: float) -> bool:
    from silly_memory.tools import copilot_log

    transcript = os.path.join(folder(), "session-state", session, "events.jsonl")
    return copilot_log.has_compacted_since(transcript, since)


def _describe_tool(found: Call, payload: dict[str, Any]) -> None:
    name = text(payload, "tool_name")
    named = paths(text(payload, "tool_input", "path"))
    if name == SHELL:
        found.command = text(payload, "tool_input", "command")
        result = text(payload, "tool_result", "text_result_for_llm")
        found.output, found.failed = shell_result(result)
    elif name in EDITORS:
        patch = text(payload, "tool_input") or text(payload, "tool_input", "input")
        found.edited = named or common_format.patched_files(patch)
    elif name == READER:
        found.read = named


def shell_result(result: str) -> tuple[str, bool | None]:
    """The output and whether the command failed. The last line gives the exit code, unless it is still running."""
    output, _, last_line = result.rstrip().rpartition("\n")
    if not last_line.startswith("<") or EXIT_CODE not in last_line:
        return result, None
    failed = not last_line.endswith(f"{EXIT_CODE}0>")
    return output, failed


def reply(payload: dict[str, Any], context: str, warning: str) -> dict[str, Any]:
    is_vs_code = "transcript_path" in payload and "COPILOT_CLI" not in os.environ
    if is_vs_code:
        return common_format.reply(payload, context, warning)
    if context:
        return {"additionalContext": common_format.with_warning(context, warning)}
    if warning:
        return {"type": "progress", "message": warning}
    return {}


def folder() -> str:
    return config_folder("COPILOT_HOME", FOLDER)


def wiring() -> Wiring:
    from silly_memory.tools.wiring import GUARD, SHIM, Wiring, handler

    shim = os.path.join(folder(), "hooks", SHIM)
    hooks = {event: [handler(shim, timeout=10)] for event in common_format.KINDS}
    [before_tool] = hooks["PreToolUse"]
    before_tool["matcher"] = SHELL
    before_tool["command"] += f" {GUARD}; exit 0"  # a failure, even to find the shim, would refuse the command
    return Wiring(
        folder=folder(),
        program="copilot",
        skills=os.path.join(folder(), "skills"),
        next_step="start a new session",
        shim=shim,
        settings=os.path.join(folder(), "hooks", "silly-memory.json"),
        hooks=hooks,
        defaults={"version": 1},
    )


def server_entries() -> list[ServerEntry]:
    from silly_memory.tools.settings_files import server_files, servers

    return [server_files.JsonServer(".github/mcp.json", "mcpServers", servers.stdio(NAME))]
