"""OpenCode v2, through shims/opencode-plugin.js. The plugin sends events under Cursor's names, as 1.0's did."""

from __future__ import annotations

import os

from silly_memory.tools import call, common_format, config_folder
from silly_memory.tools.call import Call, paths, text
from silly_memory.tools.notices import before_attachments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.tools.settings_files.server_entry import ServerEntry
    from silly_memory.tools.wiring import Wiring

NAME = "opencode"
TITLE = "OpenCode"
RULE = ""
RULE_HEAD = ""
READS_RULE_AT_START = False
REPLAYS_CONTEXT = False
INSTRUCTIONS: tuple[str, ...] = ("AGENTS.md", "{folder}/AGENTS.md")
FOLLOWS_IMPORTS = False
PROJECT_VARIABLE = ""
FOLDER = "~/.config/opencode"
DENIED: tuple[str, ...] = ("plugins", "opencode.json*", "~/.local/share/opencode/*auth.json")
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
    "beforeShellExecution": call.BEFORE,
    "afterShellExecution": call.TOOL,
    "postToolUse": call.TOOL,
    "preCompact": call.COMPACT,
    "stop": call.STOP,
    "sessionEnd": call.END,
}
ESCAPED_QUOTE = '\\"'


def parse(payload: dict[str, Any]) -> Call | None:
    kind = KINDS.get(text(payload, "hook_event_name"))
    roots = payload.get("workspace_roots")
    if not kind or not isinstance(roots, list) or not roots:
        return None
    folder = text(roots[0])
    prompt = text(payload, "prompt")
    typed = unquoted(prompt)
    failed = None
    if "exit" in payload:
        failed = payload["exit"] != 0
    edited = paths(text(payload, "file_path"))
    if not edited:
        edited = common_format.patched_files(text(payload, "patch"))
    return Call(
        kind=kind,
        session=text(payload, "conversation_id"),
        folder=folder,
        cwd=os.path.join(folder, text(payload, "cwd")),
        agent=text(payload, "agent_id"),
        source=text(payload, "session_source") or "startup",
        text=typed or text(payload, "text"),
        unattended=typed != prompt,  # the one sign of `opencode run`
        command=text(payload, "command"),
        output=text(payload, "output"),
        failed=failed,
        edited=edited,
        read=paths(text(payload, "tool_input", "path")),
    )


def reply(payload: dict[str, Any], context: str, warning: str) -> dict[str, Any]:
    said = common_format.with_warning(context, warning)
    return {"additional_context": said} if said else {}


def refusal(reason: str, line: str) -> dict[str, Any]:
    return {"additional_context": reason}


def unquoted(prompt: str) -> str:
    """`opencode run "a b"` wraps its argument in quotes, and escapes the ones inside. Attached files follow those."""
    prompt = before_attachments(prompt)
    inner = prompt.removeprefix('"').removesuffix('"')
    if prompt != f'"{inner}"':
        return prompt
    has_bare_quote = '"' in inner.replace(ESCAPED_QUOTE, "")
    if has_bare_quote:
        return prompt
    return inner.replace(ESCAPED_QUOTE, '"')


def folder() -> str:
    return config_folder("OPENCODE_CONFIG_DIR", _standard_folder())


def _standard_folder() -> str:
    return os.path.join(config_folder("XDG_CONFIG_HOME", "~/.config"), "opencode")


def wiring() -> Wiring:
    from silly_memory.tools.wiring import Wiring

    return Wiring(
        folder=folder(),
        unread_folder=_standard_folder(),
        program="opencode",
        skills=os.path.join(folder(), "skills"),
        next_step="nothing, as it reloads plugins by itself; if it does not, run `opencode service restart`",
        files={os.path.join(folder(), "plugins", "silly-memory.js"): "opencode-plugin.js"},
    )


def server_entries() -> list[ServerEntry]:
    from silly_memory.tools.settings_files import server_files, servers

    entry = {"type": "local", "command": servers.command(NAME)}
    plain = server_files.JsonServer("opencode.json", "mcp", entry, allows_comments=True)
    commented = server_files.JsonServer("opencode.jsonc", "mcp", entry, allows_comments=True)
    plain.unless = commented.file
    commented.only_if_present = True
    return [plain, commented]
