"""What install writes for a tool, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from silly_memory.system import shells

SHIM = f"silly-memory-hook{shells.SCRIPT_SUFFIX}"
GUARD = "guard"  # the shim's argument before a command: with no guard in the home it does not start Python
BEFORE_COMMAND = ("PreToolUse", "BeforeTool")


@dataclass(frozen=True)
class Wiring:
    folder: str  # the tool counts as found if this folder exists or `program` is on the PATH
    program: str
    skills: str
    next_step: str
    shim: str = ""  # written from shims/hook.*; a hook entry whose command names this file is ours
    settings: str = ""  # the JSON file whose "hooks" object takes the entries
    hooks: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)  # top-level keys that the settings file needs
    files: dict[str, str] = field(default_factory=dict)  # path: its template in shims/
    allows_comments: bool = False  # whether the tool accepts them in the settings file
    unread_folder: str = ""  # one that the tool has left for `folder`; what was wired there moves
    statusline: bool = False  # whether the settings file takes a "statusLine"


def handler(shim: str, timeout: int) -> dict[str, Any]:
    """The command never changes, so a user's approval of it holds."""
    return {"type": "command", "command": shells.program(shim), "timeout": timeout}


def grouped_hooks(shim: str, matchers: dict[str, str], timeout: int) -> dict[str, list[dict[str, Any]]]:
    """Entries in the shape that several tools share."""
    hooks = {}
    for event, matcher in matchers.items():
        group: dict[str, Any] = {"matcher": matcher} if matcher else {}
        entry = handler(shim, timeout)
        if event in BEFORE_COMMAND:
            entry["command"] += f" {GUARD}"
        group["hooks"] = [entry]
        hooks[event] = [group]
    return hooks
