"""Changing stored facts by their ids. A name is an id, or FILE:LINE in the bank."""

from __future__ import annotations

from collections.abc import Sequence

from silly_memory.actions.changing import changes
from silly_memory.errors import SillyMemoryError
from silly_memory.learn import manage
from silly_memory.learn.spellings import Names
from silly_memory.recall.reports import tasks
from silly_memory.records import FactRecord, Task
from silly_memory.store import lookup
from silly_memory.store.fact import succession
from silly_memory.store.project import Project


def reword(project: Project, name: str, text: str) -> FactRecord:
    """The fact keeps its id and its status."""
    wording = changes.worded(changes.masked(project, text), Names(project.home))
    reworded = changes.to_fact(project, name, lambda edit, fact: manage.reword(edit, fact, wording))
    return reworded.as_dict()


def successor(project: Project, name: str) -> str:
    """The id of the fact that has replaced this one in the end."""
    index, fact = lookup.locate(project, name)
    return succession(fact.id, index.get)[-1]


def pin(project: Project, name: str, pinned: bool) -> FactRecord:
    changed = changes.to_fact(project, name, lambda edit, fact: manage.pin(edit, fact, pinned))
    return changed.as_dict()


def restore(project: Project, name: str) -> FactRecord:
    return changes.to_fact(project, name, manage.restore).as_dict()


def archive(project: Project, names: Sequence[str]) -> list[FactRecord]:
    """Take facts out of the pack and of recall. `restore` brings one back."""
    facts = lookup.own_facts(project, names)
    for fact in facts:
        if fact.status == "replaced":
            raise SillyMemoryError(f"{fact.id} is in the archive already, replaced by {fact.replaced_by}")
    archived = changes.to_facts(project, facts, manage.archive)
    return [fact.as_dict() for fact in archived]


def finish_task(project: Project, name: str) -> Task:
    finished = changes.to_fact(project, name, manage.finish)
    return tasks.record(finished, project.root)


def reopen_task(project: Project, name: str) -> Task:
    reopened = changes.to_fact(project, name, manage.reopen)
    return tasks.record(reopened, project.root)
