"""What each tool asks its user to approve: the commands that only read memory, and in Codex our hooks.

Codex, OpenCode and Hermes run those commands unasked. Copilot CLI can only allow a whole program, and a rule for Cursor
would override the list in its settings, so neither gets one.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from typing import Any

from silly_memory.system import files, shells

SKILL = "query-memory"
READING = ("recall", "recap", "get", "list", "timeline", "handoff", "inspect")  # whatever words follow
READING_ALONE = ("tasks", "tasks --all")  # with further words these may add or close a task
POLICY = """\
# Written by silly-memory: Gemini CLI runs the commands that only read memory without asking.
# `memory install --no-allow-reading` removes this file. Any rule of yours with a higher priority wins.
[[rule]]
toolName = "run_shell_command"
commandRegex = {commands}
decision = "allow"
priority = 0

[[rule]]
toolName = "activate_skill"
argsPattern = '"name":"{skill}"'
decision = "allow"
priority = 0
"""
HOOK_KEY = re.compile(r"""("[^"\n]*:\d+:\d+"|'[^'\n]*:\d+:\d+')""")  # in Codex's config: "FILE:EVENT:GROUP:HANDLER"


@dataclass(frozen=True)
class ReadingRules:
    entries: list[str] = field(default_factory=list)  # for `permissions.allow` in the tool's settings file
    files: dict[str, str] = field(default_factory=dict)  # path: text

    def __bool__(self) -> bool:
        return bool(self.entries or self.files)


def reading_rules(tool: str, folder: str, command: str) -> ReadingRules:
    """What lets `tool`, whose settings are in `folder`, read memory through the launcher `command`."""
    if tool == "claude-code":
        return ReadingRules(entries=[*shell_rules(command), f"Skill({SKILL})"])
    if tool == "gemini":
        return ReadingRules(files={os.path.join(folder, "policies", "silly-memory.toml"): _policy(command)})
    return ReadingRules()


def shell_rules(command: str) -> list[str]:
    """In Claude Code's form, which a skill's `allowed-tools` takes too."""
    program = re.sub(r"[\\()]", r"\\\g<0>", shells.program(command))
    endings = [*(f"{name}:*" for name in READING), *READING_ALONE]
    shell_tools = ("Bash", "PowerShell") if shells.ON_WINDOWS else ("Bash",)
    return [f"{shell}({program} {ending})" for shell in shell_tools for ending in endings]


def _policy(command: str) -> str:
    """Gemini matches the pattern against the command as JSON writes it, so a quote ends the command."""
    program = re.escape(json.dumps(shells.program(command), ensure_ascii=False)[1:-1])
    endings = [*(f'{name}[ "]' for name in READING), *(f'{words}"' for words in READING_ALONE)]
    pattern = f"{program} ({'|'.join(endings)})"
    return POLICY.format(commands=json.dumps(pattern, ensure_ascii=False), skill=SKILL)


def unapproved_events(tool: str, settings: str, hooks: dict[str, list[Any]], ours: dict[str, list[Any]]) -> list[str]:
    """The events for which the tool skips our hook. `hooks` are all those in the file `settings`."""
    if tool != "codex":
        return []
    trusted = _trusted_hashes(settings)
    found, expected = {}, {}
    for event, groups in ours.items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        handler = groups[0].get("hooks", [{}])[0]
        for place, group in enumerate(hooks[event]):
            if isinstance(group, dict) and handler in (handlers := group.get("hooks") or []):
                found[event] = trusted.get(f"{name}:{place}:{handlers.index(handler)}")
                expected[event] = _hook_hash(name, group.get("matcher"), handler)
    # If no hash is the one that we expect, Codex may have changed how it makes them, and any approval counts.
    knows_the_method = any(found[event] == expected[event] for event in found)
    return [event for event in found if not found[event] or (knows_the_method and found[event] != expected[event])]


def _trusted_hashes(settings: str) -> dict[str, str]:
    """By "EVENT:GROUP:HANDLER", for the hooks in the file `settings` that are not switched off."""
    config = files.read_bytes(os.path.join(os.path.dirname(settings), "config.toml")).decode(errors="replace")
    trusted = {}
    _, *parts = HOOK_KEY.split(re.sub(r"(?m)^[ \t]*#.*", "", config))
    for key, rest in zip(parts[::2], parts[1::2]):
        state, *_ = re.split(r"\n[ \t]*\[", rest)  # up to the next table
        path, *place = key[1:-1].replace("\\\\", "\\").rsplit(":", 3)
        approval = re.search(r"""trusted_hash\s*=\s*["']([^"']+)""", state)
        is_off = re.search(r"enabled\s*=\s*false", state)
        if approval and not is_off and os.path.realpath(path) == os.path.realpath(settings):
            trusted[":".join(place)] = approval[1]
    return trusted


def _hook_hash(event: str, matcher: object, handler: dict[str, Any]) -> str:
    hook: dict[str, object] = {"event_name": event, "hooks": [{"async": False, **handler}]}
    if matcher:
        hook["matcher"] = matcher
    text = json.dumps(hook, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()
