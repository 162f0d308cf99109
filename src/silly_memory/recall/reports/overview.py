"""One project's memory at a glance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silly_memory import __version__
from silly_memory.recall import vectors
from silly_memory.store import failures, lookup
from silly_memory.store.fact import STATUSES, TASK
from silly_memory.store.home import network_allowed
from silly_memory.store.log import events
from silly_memory.store.project import Project

if TYPE_CHECKING:
    from silly_memory.system.jsonl import Record


def summary(project: Project) -> Record:
    by_status: dict[str, int] = dict.fromkeys(STATUSES, 0)
    open_tasks = 0
    for index in lookup.indexes(project):
        counts = index.counts()
        open_tasks += counts.get(("active", TASK), 0)
        for (status, _), number in counts.items():
            if status in by_status:
                by_status[status] += number
    return {
        "workspace": project.root,
        "workspace_id": project.store.id if project.store.exists() else None,
        "home": project.home.path,
        "version": __version__,
        "on": not project.is_off,
        "tools": project.home.settings["tools"],
        "learning": project.home.settings["learning"],
        "backend": vectors.backend(project.home),
        "privacy": "network allowed" if network_allowed() else "offline",
        "facts": by_status,
        "open_tasks": open_tasks,
        "backlog_bytes": events.backlog(project.store),
        "failing": failures.health(project.store.path).get("cause"),
    }


def describe(found: Record) -> str:
    project = found["workspace"]
    if not found["on"]:
        project += " (memory is off here)"
    counts = []
    for status, number in found["facts"].items():
        if number or status == "active":
            counts.append(f"{number:,} {status}")
    learning = found["learning"]
    if found["failing"]:
        learning = f"failing: {found['failing']}; run `memory doctor`"
    rows = {
        "Project": project,
        "Facts": ", ".join(counts),
        "Open tasks": found["open_tasks"],
        "Waiting": f"{found['backlog_bytes']:,} bytes of events",
        "Learning": learning,
        "Tools": ", ".join(found["tools"]) or "none; run `memory install`",
        "Encoder": found["backend"],
        "Privacy": found["privacy"],
        "Home": f"{found['home']} (silly-memory {found['version']})",
    }
    return "\n".join(f"{name:12}{value}" for name, value in rows.items())
