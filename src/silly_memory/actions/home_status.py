"""How the stores stand: one project in brief, or all of them in a list."""

from __future__ import annotations

import os
import time

from silly_memory import __version__
from silly_memory.recall import vectors
from silly_memory.recall.reports import week
from silly_memory.store import failures, lookup
from silly_memory.store.bank import layout
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import STATUSES, TASK
from silly_memory.store.home import FIRST_RUN_SEEN, UPGRADE_BANNER, Home, Store, network_allowed
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

LABEL_WIDTH = 12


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
        "week": week.counts(project),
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
        "Last week": ("\n" + " " * LABEL_WIDTH).join(week.in_words(found["week"])) or "nothing yet",
        "Learning": learning,
        "Tools": ", ".join(found["tools"]) or "none; run `memory install`",
        "Encoder": found["backend"],
        "Privacy": found["privacy"],
        "Home": f"{found['home']} (silly-memory {found['version']})",
    }
    return "\n".join(f"{name:{LABEL_WIDTH}}{value}" for name, value in rows.items())


def take_banners(home: Home) -> Record:
    """Whether this is the first run, and the last upgrade. Each is given once."""
    seen = home.file(FIRST_RUN_SEEN)
    upgraded = home.file(UPGRADE_BANNER)
    found: Record = {"first_run": not os.path.exists(seen)}
    if upgrade := jsonl.read_state(upgraded):
        found["upgraded_from"] = upgrade.get("from")
        found["upgrade"] = upgrade
    try:
        files.remove(upgraded)
        if found["first_run"] and os.path.isdir(home.path):
            files.write(seen, "", durable=False)
    except OSError:
        pass  # in a read-only home they are shown again
    return found


def workspaces(home: Home) -> list[Record]:
    """The most recently used first."""
    found = [_workspace(store) for store in home.project_stores()]
    return sorted(found, key=lambda workspace: workspace["last_activity"], reverse=True)


def _workspace(store: Store) -> Record:
    counts = Bank(store).read().counts()
    active = 0
    for (status, _), number in counts.items():
        if status == "active":
            active += number
    last_activity = time.localtime(_last_written(store))
    return {
        "workspace": ", ".join(store.roots()),
        "id": store.id,
        "facts": active,
        "open": counts.get(("active", TASK), 0),
        "done": counts.get(("done", TASK), 0),
        "last_activity": time.strftime("%Y-%m-%d %H:%M:%S", last_activity),
    }


def _last_written(store: Store) -> float:
    watched = [events.live(store)]
    for name in ("sessions.jsonl", layout.LEDGER, ".meta.json"):
        watched.append(store.file(name))
    return max(os.path.getmtime(path) for path in watched if os.path.exists(path))
