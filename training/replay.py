"""Real sessions as the events that hooks would have recorded. `training.histories` describes the data."""

from __future__ import annotations

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from silly_memory.store.log import events, sessions
from training.histories import message_text, rows

PATCHED = re.compile(r'\*\*\* (?:Update|Add) File: ([^\\"]+)')
WORKTREE = re.compile(r"^.*worktrees/[^/]+/")


@dataclass
class Replayed:
    name: str
    events: list[dict]
    prompts: list[dict]
    opened_first: list[str]  # read or edited before the second prompt
    edited: set[str]


def clone_of(mirrors: Path, repo: str) -> Path:
    return mirrors / repo.replace("/", "+") / "repo"


def read_sessions(data: Path, mirrors: Path) -> dict[str, list[Replayed]]:
    """By repository."""
    found: dict[str, list[Replayed]] = {}
    for row in rows(data / "sessions.jsonl"):
        if any(speaker == "user" for speaker, _ in row["turns"]):
            found.setdefault(row["repo"], []).append(read_session(row, mirrors))
    return found


def read_session(row: dict, mirrors: Path) -> Replayed:
    command = ["git", "--git-dir", str(clone_of(mirrors, row["repo"])), "cat-file", "blob", row["blob"]]
    log = subprocess.check_output(command).decode(errors="replace")
    lines, name = log.split("\n"), row["blob"][:10]
    happened = []
    for speaker, line in row["turns"]:
        record = json.loads(lines[line])
        text, at = message_text(record)[: events.LONGEST["text"]], sessions.moment(record["timestamp"])
        kind = "prompt" if speaker == "user" else "reply"
        happened.append(events.new(kind, "", name, text=text, at=at, ref=f"{name}:{line}"))
    prompts = [event for event in happened if event["kind"] == "prompt"]
    second_line = [*(line for speaker, line in row["turns"] if speaker == "user"), len(lines)][1]
    folder = re.search(r'"cwd": ?"([^"]+)"', log)
    used = [
        (number, is_edit, WORKTREE.sub("", path.removeprefix(f"{folder[1]}/" if folder else "")))
        for number, line in enumerate(lines)
        for is_edit, path in files_used(line)
    ]
    edited = [path for _, is_edit, path in used if is_edit and not path.startswith("/")]
    ended = happened[-1]["at"]
    happened += [events.new("edit", "", name, path=path, at=ended) for path in edited]
    opened = [path for number, _, path in used if number < second_line]
    return Replayed(name, happened, prompts, opened, set(edited))


def files_used(line: str) -> list[tuple[bool, str]]:
    """Whether each was edited, and its path. Claude Code names them in a tool's input, and Codex in a patch."""
    if '"tool_use"' not in line or '"file_path"' not in line:
        return [(True, path) for path in PATCHED.findall(line)] if "*** Begin Patch" in line else []
    try:
        uses = [block for block in json.loads(line)["message"]["content"] if block["type"] == "tool_use"]
        return [(use["name"] != "Read", use["input"]["file_path"]) for use in uses if "file_path" in use["input"]]
    except (ValueError, KeyError, TypeError):
        return []
