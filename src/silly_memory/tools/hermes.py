"""Hermes Agent, through shims/hermes-plugin.py.txt. The plugin sends events in the common format."""

from __future__ import annotations

import os

from silly_memory.tools import call, common_format, config_folder
from silly_memory.tools.call import Call, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "hermes"
TITLE = "Hermes Agent"
RULE = ""
RULE_HEAD = ""
READS_RULE_AT_START = False
REPLAYS_CONTEXT = True
INSTRUCTIONS: tuple[str, ...] = (".hermes.md|HERMES.md|AGENTS.md|CLAUDE.md|.cursorrules",)
FOLLOWS_IMPORTS = False
PROJECT_VARIABLE = ""
FOLDER = "~/.hermes"
DENIED: tuple[str, ...] = ("**/plugins/silly-memory", "**/config.yaml", "**/auth.json", "**/mcp-tokens")
PROBE = common_format.probe("UserPromptSubmit")

SHELL = "terminal"
READER = "read_file"
EDITORS = ("write_file", "patch")
# How Hermes opens a message of its own in the user's role, and what it puts after the user's words.
NOTICES = ("[IMPORTANT: ", "[System: ", "[SYSTEM: ", "[ASYNC DELEGATION ", "[CONTEXT COMPACTION", "[CONTEXT SUMMARY]")
ADDITIONS = ("\n\n--- Context Warnings ---", "\n\n--- Attached Context ---", "\n\n[Runtime note:")
SKILL = "[IMPORTANT: The user has invoked the "
SKILL_REQUEST = "alongside the skill invocation: "


def parse(payload: dict[str, Any]) -> Call | None:
    found = common_format.parse(payload, common_format.KINDS)
    if not found:
        return None
    found.unattended = payload.get("unattended") is True
    if found.kind == call.PROMPT:
        found.text = typed(found.text)
    if found.kind in (call.BEFORE, call.TOOL):
        name = text(payload, "tool_name")
        describe_tool(found, name, payload.get("tool_input"), payload.get("tool_response"))
        if payload.get("status") == "error":
            found.edited = ()
    return found


def typed(message: str) -> str:
    """The part of a message in the user's role that the user wrote."""
    if message.startswith(SKILL) and SKILL_REQUEST in message:
        _, _, message = message.rpartition(SKILL_REQUEST)
    if message.startswith(NOTICES):
        return ""
    for addition in ADDITIONS:
        message, _, _ = message.partition(addition)
    return message


def describe_tool(found: Call, name: str, arguments: object, result: object) -> None:
    named = paths(text(arguments, "path"))
    if name == SHELL:
        found.command = text(arguments, "command")
        found.cwd = os.path.join(found.cwd, text(arguments, "workdir"))
        found.output, found.failed = common_format.json_result(result, "exit_code")
    elif name in EDITORS:
        patch = text(arguments, "patch")
        found.edited = common_format.patched_files(patch) or named
    elif name == READER:
        found.read = named


def reply(payload: dict[str, Any], context: str, warning: str) -> dict[str, Any]:
    said = common_format.with_warning(context, warning)
    return {"context": said} if said else {}


def refusal(reason: str, line: str) -> dict[str, Any]:
    return {"context": reason}


def folder() -> str:
    default = FOLDER
    if os.name == "nt" and (app_data := os.environ.get("LOCALAPPDATA")):
        default = os.path.join(app_data, "hermes")
    return config_folder("HERMES_HOME", default)


def wiring() -> Wiring:
    from silly_memory.tools.wiring import Wiring

    plugin = os.path.join(folder(), "plugins", "silly-memory")
    return Wiring(
        folder=folder(),
        program="hermes",
        skills=os.path.join(folder(), "skills"),
        next_step="run `hermes plugins enable silly-memory` once, then start a new session",
        files={
            os.path.join(plugin, "__init__.py"): "hermes-plugin.py.txt",
            os.path.join(plugin, "plugin.yaml"): "hermes-plugin.yaml",
        },
    )


def server_entries() -> list[ServerEntry]:
    """A project cannot give Hermes a server; `mcp-config` prints the entry for its own settings."""
    return []
