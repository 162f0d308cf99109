"""Where the agent tools keep memories of their own."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from glob import escape, glob
from typing import NamedTuple

from silly_memory.store.project import find_root
from silly_memory.system import files, git, jsonl, native
from silly_memory.tools import claude_code, codex, gemini

LOCAL_SETTINGS = os.path.join(".claude", "settings.local.json")
LONGEST_SLUG = 200
BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"
CODEX_FOLDERS = ("memories_v2", "memories")
CODEX_FILES = ("memory_summary.md", "MEMORY.md")
CODEX_POINTERS = re.compile(r"^## What.s in Memory.*|\Av1$", re.MULTILINE | re.DOTALL)
CODEX_GROUP = re.compile(r"^(?=# Task Group:)", re.MULTILINE)
CODEX_CWD = re.compile(r"^applies_to:\s*cwd=([^;\n]+)", re.MULTILINE)
CODEX_BOOKKEEPING = re.compile(
    r"^## Task \d(?s:.*?)(?=^## (?!Task \d)|\Z)|^(?:scope|applies_to):.*|\[Task \d+\]|(?<=^# )Task Group: ",
    re.MULTILINE,
)


class MemoryFile(NamedTuple):
    path: str
    tool: str = ""  # the one that reads it
    root: str = ""  # the checkout in which it does
    folder: str = ""  # below the root, if it does so only there


def in_checkout(root: str) -> Iterator[MemoryFile]:
    yield from _claude_code(root)
    yield from _gemini(root)
    yield from _codex(root)


def about_checkout(file: MemoryFile, text: str) -> str:
    """Codex keeps all projects in two files: what holds everywhere, and groups of tasks that each name a folder."""
    summary, _ = CODEX_FILES
    if os.path.basename(file.path) == summary:
        return CODEX_POINTERS.sub("", text)
    if not CODEX_GROUP.search(text):
        return text
    kept = []
    for group in CODEX_GROUP.split(text):
        cwd = CODEX_CWD.search(group)
        if cwd and _lies_in(file.root, cwd[1].strip(" `")):
            kept.append(CODEX_BOOKKEEPING.sub("", group))
    return "".join(kept)


def _lies_in(root: str, folder: str) -> bool:
    if not os.path.isabs(folder) or not files.is_plain(folder):
        return False
    checkout = find_root(os.path.realpath(folder))
    return native.comparable(root) in map(native.comparable, (checkout, git.repository(checkout)))


def _pages(folder: str) -> list[str]:
    """Links are not followed: one could name any file."""
    found = []
    for pattern in ("*.md", os.path.join("*", "*.md")):
        found += glob(os.path.join(escape(os.path.realpath(folder)), pattern))
    return sorted(path for path in found if os.path.realpath(path) == path)


def _claude_code(root: str) -> Iterator[MemoryFile]:
    """All worktrees share one folder. A setting that came with a clone could name any folder, so it names none."""
    settings = jsonl.read_state(os.path.join(claude_code.folder(), "settings.json"))
    local = jsonl.read_state(os.path.join(root, LOCAL_SETTINGS))
    local = {name: value for name, value in local.items() if name.startswith("autoMemory")}
    if local and git.tracks(root, LOCAL_SETTINGS) is False:
        settings |= local
    folder = os.path.expanduser(str(settings.get("autoMemoryDirectory")))
    if not os.path.isabs(folder) or not files.is_plain(folder):
        folder = os.path.join(claude_code.folder(), "projects", _slug(git.repository(root)), "memory")
    reader = "" if settings.get("autoMemoryEnabled") is False else claude_code.NAME
    for path in _pages(folder):
        yield MemoryFile(path, reader, git.repository(root))


def _slug(root: str) -> str:
    """Claude Code counts in UTF-16, and ends a long name with the usual 32-bit hash of a string."""
    units = memoryview(root.encode("utf-16", "surrogatepass")).cast("H")[1:]
    slug = re.sub(r"[^a-zA-Z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= LONGEST_SLUG:
        return slug
    number = 0
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number = min(number, 2**32 - number)
    digits = "".join(BASE_36[number // 36**place % 36] for place in reversed(range(6)))
    return f"{slug[:LONGEST_SLUG]}-{digits.lstrip('0')}"


def _gemini(root: str) -> Iterator[MemoryFile]:
    """To Gemini, each folder in which it was started is a project."""
    for memory in sorted(glob(os.path.join(escape(gemini.folder()), "tmp", "*", "memory"))):
        named = files.read_bytes(os.path.join(os.path.dirname(memory), ".project_root"))
        started_in = os.fsdecode(named).strip()
        if _lies_in(git.repository(root), started_in):
            started_in = os.path.realpath(started_in)
            checkout = find_root(started_in)
            folder = native.with_slashes(os.path.relpath(started_in, checkout))
            for path in _pages(memory):
                yield MemoryFile(path, gemini.NAME, checkout, "" if folder == "." else folder)


def _codex(root: str) -> Iterator[MemoryFile]:
    for name in CODEX_FOLDERS:
        paths = [os.path.join(codex.folder(), name, file) for file in CODEX_FILES]
        if found := [os.path.realpath(path) for path in paths if os.path.isfile(path)]:
            yield from (MemoryFile(path, codex.NAME, git.repository(root)) for path in found)
            return
