"""The agent tools: one module each, all meeting `protocol.Tool`."""

from __future__ import annotations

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
}


def load(name: str) -> Tool:
    tool: Tool = __import__(f"{__name__}.{TOOLS[name]}", fromlist=["NAME"])
    return tool


def wired(names: list[str]) -> list[Tool]:
    return [load(name) for name in names if name in TOOLS]


def guess(payload: dict[str, object]) -> Tool:
    """For a hook run without `--tool`, as 1.0's shim for Cursor was."""
    return load("cursor" if "workspace_roots" in payload or "session_id" not in payload else "claude-code")
