"""Gemini CLI."""

from __future__ import annotations

import os

from silly_memory.tools import call, common_format, config_folder
from silly_memory.tools.call import Call, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "gemini"
TITLE = "Gemini CLI"
RULE = ""
RULE_HEAD = ""
READS_RULE_AT_START = False
REPLAYS_CONTEXT = False
INSTRUCTIONS: tuple[str, ...] = ("GEMINI.md", "{folder}/GEMINI.md")
FOLLOWS_IMPORTS = True
PROJECT_VARIABLE = "GEMINI_PROJECT_DIR"
FOLDER = "~/.gemini"
DENIED: tuple[str, ...] = (
    "hooks",
    "settings.json",
    "oauth_creds.json",
    "google_accounts.json",
    "*tokens*.json",
    "**/mcp_config.json",
)
PROBE = common_format.probe("BeforeAgent")

# PreCompress is left out: it fires before every request, whether or not anything is compacted.
KINDS: dict[str, call.CallKind] = {
    "SessionStart": call.START,
    "BeforeAgent": call.PROMPT,
    "BeforeTool": call.BEFORE,
    "AfterTool": call.TOOL,
    "AfterAgent": call.STOP,
    "SessionEnd": call.END,
}
SHELL = "run_shell_command"
EDITORS = ("write_file", "replace")
EXIT_CODE = "\nExit Code: "
AFTER_SUMMARY = b'","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]'
STAMP_BYTES = 50
TRANSCRIPT_END_BYTES = 2 * 1024**2

reply = common_format.reply


def parse(payload: dict[str, Any]) -> Call | None:
    found = common_format.parse(payload, KINDS, os.environ.get(PROJECT_VARIABLE))
    if not found:
        return None
    if found.kind == call.PROMPT:
        found.unattended = found.text.startswith("<hook_context>")  # only a headless run echoes our context here
    elif found.kind == call.STOP:
        found.text = text(payload, "prompt_response")
    elif found.kind in (call.BEFORE, call.TOOL):
        _describe_tool(found, payload)
    found.announces_compaction = False
    found.has_compacted_since = lambda moment: _has_compacted(text(payload, "transcript_path"), moment)
    return found


def _has_compacted(transcript: str, since: float) -> bool:
    """Gemini then writes its whole history out again, with a fixed reply of its own after the summary."""
    end = common_format.end_of_file(transcript, TRANSCRIPT_END_BYTES)
    place = end.rfind(AFTER_SUMMARY)
    if place < 0:
        return False
    _, _, written = end[max(0, place - STAMP_BYTES) : place].partition(b'"timestamp":"')
    return written.decode(errors="replace") > common_format.stamp(since)


def _describe_tool(found: Call, payload: dict[str, Any]) -> None:
    name = text(payload, "tool_name")
    named = paths(text(payload, "tool_input", "file_path"))
    if name == SHELL:
        found.command = text(payload, "tool_input", "command")
        found.output = text(payload, "tool_response", "returnDisplay")
        found.failed = _reports_failure(text(payload, "tool_response", "llmContent"))
    if name in EDITORS:
        found.edited = named
    else:
        found.read = named


def _reports_failure(result: str) -> bool:
    without_successes = result.replace(f"{EXIT_CODE}0", "")
    return EXIT_CODE in without_successes


def refusal(reason: str, line: str) -> dict[str, Any]:
    return {"decision": "deny", "reason": reason, "systemMessage": line}


def folder() -> str:
    return os.path.join(config_folder("GEMINI_CLI_HOME", "~"), ".gemini")


def wiring() -> Wiring:
    from silly_memory.tools.wiring import SHIM, Wiring, grouped_hooks

    shim = os.path.join(folder(), "hooks", SHIM)
    matchers = dict.fromkeys(KINDS, "")
    matchers["BeforeTool"] = SHELL
    return Wiring(
        folder=folder(),
        program="gemini",
        skills=os.path.join(folder(), "skills"),
        next_step="start a new session in a trusted folder",
        shim=shim,
        settings=os.path.join(folder(), "settings.json"),
        hooks=grouped_hooks(shim, matchers, timeout=10_000),  # milliseconds
        allows_comments=True,
    )


def server_entries() -> list[ServerEntry]:
    from silly_memory.tools.settings_files import server_files, servers

    return [server_files.JsonServer(".gemini/settings.json", "mcpServers", servers.stdio(NAME), allows_comments=True)]
