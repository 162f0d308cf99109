"""Putting facts in the file that a repository's team shares."""

from __future__ import annotations

import os
from collections.abc import Sequence

from silly_memory.errors import SillyMemoryError
from silly_memory.pack.publish import publish
from silly_memory.store import lookup
from silly_memory.store.bank import team, team_edit
from silly_memory.store.fact import NOTE
from silly_memory.store.project import Project
from silly_memory.system.jsonl import Record


def share(project: Project, names: Sequence[str]) -> Record:
    """`changes` has a row for each line. `id` and `text` are the first fact's, and `added` is whether any was new."""
    facts = lookup.own_facts(project, names)
    for fact in facts:
        if fact.kind == NOTE:
            raise SillyMemoryError(f"{fact.id} is a whole page; share an active fact")
        if fact.status != "active":
            raise SillyMemoryError(f"{fact.id} is {fact.status}; share an active fact")
    project.create()
    changes = team_edit.share(project, facts)
    publish(project)
    first = {"id": facts[0].id, "text": facts[0].text} if facts else {}
    added = any(row["change"] in ("added", "updated") for row in changes)
    return {**first, "file": os.path.join(project.root, team.FILE), "added": added, "changes": changes}
