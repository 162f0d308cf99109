"""Codex."""

from __future__ import annotations

import os

from silly_memory.system import native
from silly_memory.tools import call, common_format, config_folder
from silly_memory.tools.call import Call, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "codex"
TITLE = "Codex"
RULE = ""
RULE_HEAD = ""
READS_RULE_AT_START = False
REPLAYS_CONTEXT = True
INSTRUCTIONS: tuple[str, ...] = ("AGENTS.override.md|AGENTS.md", "{folder}/AGENTS.override.md|{folder}/AGENTS.md")
FOLLOWS_IMPORTS = False
PROJECT_VARIABLE = ""
FOLDER = "~/.codex"
DENIED: tuple[str, ...] = ("hooks", "hooks.json", "config.toml", "auth.json", ".credentials.json")
PROBE = common_format.probe("UserPromptSubmit")

TRANSCRIPT_HEAD_BYTES = 4096

reply = common_format.reply
refusal = common_format.refusal


def parse(payload: dict[str, Any]) -> Call | None:
    found = common_format.parse(payload, common_format.KINDS)
    if not found or is_own_job(found.folder):
        return None
    if found.kind in (call.BEFORE, call.TOOL):
        _describe_tool(found, payload)
    elif found.kind in (call.START, call.PROMPT):
        found.unattended = _is_exec(text(payload, "transcript_path"))
    return found


def is_own_job(cwd: str) -> bool:
    """Codex tidies its own memories in a session of its own, in their folder, and fires the user's hooks there."""
    if "memories" not in cwd:
        return False
    inside = native.within(os.path.realpath(native.usual_form(cwd)), os.path.realpath(folder()))
    return inside.startswith("memories")


def _describe_tool(found: Call, payload: dict[str, Any]) -> None:
    name = text(payload, "tool_name")
    command = text(payload, "tool_input", "command")
    if name == "apply_patch":
        found.edited = common_format.patched_files(command)
    elif name == "Bash":
        found.command = command
        found.output = text(payload, "tool_response")


def _is_exec(transcript: str) -> bool:
    """Only the transcript's first record tells `codex exec` from a session with a person."""
    if not os.path.isfile(transcript):
        return False
    try:
        with open(transcript, "rb") as file:
            return b'"source":"exec"' in file.readline(TRANSCRIPT_HEAD_BYTES)
    except OSError:
        return False


def folder() -> str:
    return config_folder("CODEX_HOME", FOLDER)


def wiring() -> Wiring:
    from silly_memory.tools.wiring import SHIM, Wiring, grouped_hooks

    shim = os.path.join(folder(), "hooks", SHIM)
    matchers = dict.fromkeys(common_format.KINDS, "")
    matchers["PreToolUse"] = "Bash"
    hooks = grouped_hooks(shim, matchers, timeout=10)
    hooks |= grouped_hooks(shim, {"SessionEnd": ""}, timeout=3)  # the most that Codex allows there
    return Wiring(
        folder=folder(),
        program="codex",
        skills=os.path.join(folder(), "skills"),
        next_step="start Codex and approve the hooks when it asks; it skips them until you do",
        shim=shim,
        settings=os.path.join(folder(), "hooks.json"),
        hooks=hooks,
    )


def server_entries() -> list[ServerEntry]:
    from silly_memory.tools.settings_files import server_files, servers

    entry = servers.stdio(NAME)
    entry["env_vars"] = ["SILLY_MEMORY_HOME"]  # Codex passes a server only the variables that its entry names
    return [server_files.TomlServer(".codex/config.toml", entry)]
