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
# How Hermes opens a message of its own in the user's role.
NOTICES = (
    "[IMPORTANT: ", "[System: ", "[SYSTEM: ", "[System note: ", "[ASYNC DELEGATION ", "[CONTEXT COMPACTION",
    "[CONTEXT SUMMARY]", "[Continuing toward ", "[The work looks complete", "[Your active task list",
)  # fmt: skip
# What it puts in brackets before the user's words. A picture's description can hold a bracket, but a hint follows it.
PREFACES = (
    "[The user attached ", "[User attached ", "[Image attachment]", "[Note: model was just switched ", "[Voice input ",
    "[USER INITIATED SKILLS RELOAD:",
)  # fmt: skip
MOST_PREFACES = 20
PICTURE_HINTS = ("\n[If you need a closer look", "\n[You can examine it with")
NO_CAPTION = "What do you see in this image?"
# What it puts after them.
ADDITIONS = (
    "\n\n--- Context Warnings ---", "\n\n--- Attached Context ---", "\n\n[Runtime note:", "\n\n[Image attached",
    "\n[Attached file: ", "\n[Attached image: ",
)  # fmt: skip
# Parts of the messages that it builds round a request.
SKILL = "[IMPORTANT: The user has invoked the "
SKILL_REQUEST = "alongside the skill invocation: "
BUNDLE_REQUEST = "\nUser instruction: "
BUNDLED_SKILL = "\n\n[Loaded as part of the "
LEARN = "[/learn] "
LEARN_REQUEST = "\nTHE REQUEST:\n"
AFTER_LEARN_REQUEST = "\n\nThe request is open-ended"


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
    message = "\n" + _request(_after_prefaces(message))
    for addition in ADDITIONS:
        message, _, _ = message.partition(addition)
    message = message.strip()
    return "" if message.startswith(NOTICES) or message == NO_CAPTION else message


def _after_prefaces(message: str) -> str:
    for _ in range(MOST_PREFACES):
        if not message.startswith(PREFACES):
            break
        last_hint = max(message.rfind(hint) for hint in PICTURE_HINTS)
        rest = message[max(last_hint, 0) :]
        closing = "] " if rest.startswith("[Voice") else "]\n"
        _, _, message = rest.partition(closing)
        message = message.lstrip()
    return message


def _request(message: str) -> str:
    """A skill's own text can quote these marks, so a bundle's request is sought only above its first skill."""
    if message.startswith(LEARN):
        _, _, request = message.partition(LEARN_REQUEST)
        return request.partition(AFTER_LEARN_REQUEST)[0]
    if not message.startswith(SKILL):
        return message
    if " skill bundle, " in message.partition("\n")[0]:
        header, _, _ = message.partition(BUNDLED_SKILL)
        return header.partition(BUNDLE_REQUEST)[2]
    _, found, request = message.rpartition(SKILL_REQUEST)
    return request if found else ""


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
