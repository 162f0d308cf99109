"""Everything that the page shows, as JSON."""

from __future__ import annotations

import os
import shutil
import time

from silly_memory.pack import builder
from silly_memory.pack.sections import Pack
from silly_memory.recall.reports import week
from silly_memory.store.fact import KINDS
from silly_memory.store.project import Project
from silly_memory.system import shells
from silly_memory.system.jsonl import Record
from silly_memory.view import fact_entries, session_entries

MOST_SESSIONS = 2000


def of(project: Project, waiting: Record) -> Record:
    pack = builder.build(project)
    sessions, older_sessions = session_entries.newest_first(project.store, MOST_SESSIONS)
    return {
        "project": os.path.basename(project.root) or project.root,
        "root": project.root,
        "written": time.time(),
        "command": _command(project),
        "kinds": KINDS,
        "guards": project.home.settings["guards"],
        "facts": fact_entries.of(project, pack.facts),
        "sessions": sessions,
        "older_sessions": older_sessions,
        "week": {"start": week.start(), "lines": week.in_words(week.counts(project))},
        "review": _ids(waiting),
        "pack": _budget(pack),
    }


def _ids(waiting: Record) -> Record:
    """A candidate is followed by the facts that it would retire."""
    groups = {**waiting, "candidates": [[fact, *fact["would_retire_all"]] for fact in waiting["candidates"]]}
    return {name: [[fact["id"] for fact in facts] for facts in group] for name, group in groups.items()}


def _command(project: Project) -> Record:
    """What the commands to copy are made of. They name the project, so that they work in any folder."""
    command = project.home.command
    on_path = shutil.which("memory") or ""
    is_on_path = os.path.dirname(on_path) == os.path.dirname(command)
    program = "memory" if is_on_path else shells.program(command)
    return {"program": program, "workspace": _quoted(project.root), "is_posix": not shells.ON_WINDOWS}


def _quoted(path: str) -> str:
    if shells.ON_WINDOWS:
        return f'"{path}"'
    return shells.sh_word(path)


def _budget(pack: Pack) -> Record:
    sections = [
        {"title": section.title, "size": section.size, "shown": section.shown, "left_out": section.left_out}
        for section in pack.sections
    ]
    size = len(pack.text.encode())
    return {"text": pack.text, "size": size, "limit": pack.limit, "sections": sections}
