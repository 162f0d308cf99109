"""The agent tools: one module each, all meeting `protocol.Tool`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.tools.protocol import Tool

# name: module. A hook loads only its own.
TOOLS = {
    "cursor": "cursor",
    "claude-code": "claude_code",
    "opencode": "opencode",
    "codex": "codex",
    "gemini": "gemini",
    "copilot": "copilot",
    "hermes": "hermes",
}
RESUME = {
    "claude-code": "claude --resume ",
    "opencode": "opencode --session ",
    "codex": "codex resume ",
    "gemini": "gemini --resume ",
    "copilot": "copilot --resume=",
    "hermes": "hermes --resume ",
}


def load(name: str) -> Tool:
    module = f"{__name__}.{TOOLS[name]}"
    tool: Tool = __import__(module, fromlist=["NAME"])
    return tool


def wired(names: list[str]) -> list[Tool]:
    return [load(name) for name in names if name in TOOLS]


def rule_owner(tool: Tool) -> Tool:
    """The tool whose rule file this one reads, which is nearly always itself."""
    return load(getattr(tool, "READS_RULE_OF", tool.NAME))


def resume_command(tool: str, session: str) -> str:
    """Empty if the tool has none, or if the id could not be pasted into a shell as it is."""
    is_plain = session.isascii() and session[:1].isalnum() and all(c.isalnum() or c in "_.-" for c in session)
    return RESUME[tool] + session if tool in RESUME and is_plain else ""


def config_folder(variable: str, default: str) -> str:
    folder = os.environ.get(variable) or default
    return os.path.abspath(os.path.expanduser(folder))


def denied_paths(touched: str) -> list[str]:
    """Patterns for the tools' own settings and logins, which are never captured, whatever the user's denylist says.

    A tool's folder bears its name, and so does the variable that moves it. A hook loads no tool that neither names.
    """
    named = " ".join([touched, *os.environ]).lower()
    patterns = []
    for name in TOOLS:
        first_word, _, _ = name.partition("-")
        if first_word in named:
            patterns += _denied_by(load(name))
    return patterns


def _denied_by(tool: Tool) -> list[str]:
    patterns = []
    for folder in {os.path.expanduser(tool.FOLDER), tool.folder()}:
        for path in tool.DENIED:
            if path.startswith("~"):
                patterns.append(path)
            else:
                patterns.append(f"{folder}/{path}")
    return patterns


def guess(payload: dict[str, object]) -> Tool:
    """For a hook run without `--tool`, as 1.0's shim for Cursor was."""
    if "session_id" in payload and "workspace_roots" not in payload:
        return load("claude-code")
    return load("cursor")
