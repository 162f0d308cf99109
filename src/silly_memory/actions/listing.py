"""Reading what is stored: facts, tasks, files and events."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING

from silly_memory.recall.reports import tasks
from silly_memory.recall.request import one_of
from silly_memory.records import Task
from silly_memory.store import lookup
from silly_memory.store.bank import layout
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import STATUSES, Fact, identity
from silly_memory.store.index.search import Filter
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.system import files

if TYPE_CHECKING:
    from silly_memory.system.jsonl import Record

EVENTS_FOR_A_TURN = 50  # how far back to look for each turn that is asked for


def listed(fact: Fact) -> Record:
    return {**fact.as_dict(), "stale": bool(fact.stale), "pinned": bool(fact.pinned), "lead_in": fact.lead_in or None}


def facts(project: Project, status: str = "active", kind: str | None = None, tag: str | None = None) -> list[Record]:
    """Oldest first, the project's before the global and the team's. `status` may be "all"."""
    statuses = STATUSES if status == "all" else (status,)
    only = Filter(kind=kind or "", tag=tag or "")
    own = lookup.facts(project, statuses, only)
    said = {identity(fact) for fact in own if fact.status == "active"}
    shared = [fact for index in lookup.team_indexes(project) for fact in index.all(statuses, only)]
    return [listed(fact) for fact in own + [fact for fact in shared if identity(fact) not in said]]


def action_items(
    project: Project, status: str, tag: str | None = None, owner: str | None = None, everywhere: bool = False
) -> list[Task]:
    one_of("status", status, tuple(tasks.STATUSES))
    found = []
    stores = project.home.stores() if everywhere else project.readable_stores()
    for store in stores:
        if not store.exists():
            continue
        root = project.root
        if everywhere and store.roots():
            root = store.roots()[0]
        index = Bank(store).read()
        for task in tasks.matching(index, status, tag or "", owner or ""):
            found.append(tasks.record(task, root))
    return found


def store_ids(project: Project) -> dict[str, str]:
    """The id of each project's store, by the project's first folder."""
    ids = {}
    for store in project.home.project_stores():
        if roots := store.roots():
            ids[roots[0]] = store.id
    return ids


def bank_texts(project: Project) -> dict[str, str]:
    """The text of each file of the bank, by its path."""
    texts = {}
    for store in project.readable_stores():
        for file in layout.bank_files(store):
            path = store.file(file)
            texts[path] = files.read_text(path).replace("\r\n", "\n")
    return texts


def markdown_files(project: Project, scope: str) -> list[Record]:
    """Each with the number of facts in it. `scope` may be "all"."""
    found = []
    for index in lookup.indexes(project):
        store = index.store
        if scope not in ("all", store.scope):
            continue
        facts_by_file = Counter(fact.file for fact in index.all())
        for file in (*layout.fact_files(store), layout.PACK):
            path = store.file(file)
            if os.path.exists(path):
                found.append({"scope": store.scope, "path": path, "facts": facts_by_file[file]})
    return found


def latest_events(project: Project, limit: int) -> list[Record]:
    return [dict(event) for event in events.latest(project.store, limit)]


def latest_turns(project: Project, limit: int) -> list[Record]:
    happened = latest_events(project, limit * EVENTS_FOR_A_TURN)
    turns = [event for event in happened if event["kind"] in events.TURNS]
    return turns[-limit:]
