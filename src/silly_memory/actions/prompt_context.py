"""Text for a model's prompt: the pack, the handoff, or the facts that one prompt brings up."""

from __future__ import annotations

import os
from collections.abc import Callable

from silly_memory.actions import searching
from silly_memory.pack import builder
from silly_memory.pack.handoff import whole as whole_handoff
from silly_memory.pack.present import Present
from silly_memory.recall import offer
from silly_memory.records import Context
from silly_memory.store import lookup
from silly_memory.store.fact import Fact, identity
from silly_memory.store.project import Project

FACTS_FOR_A_QUERY = 50


def context(project: Project, query: str | None, budget: int | None, notice: Callable[[str], None]) -> Context:
    if query is not None and budget is None:
        present = Present(project, lookup.indexes(project))
        offered = {identity(fact): fact for fact in offer.offers(present.indexes, query, ()) if not fact.has_ended()}
        facts = list(offered.values())
        text = "\n".join(map(present.line, facts))
        return {"text": text, "facts": [fact.as_dict() for fact in facts]}
    if budget is None:
        budget = builder.LIMIT
    leading = _relevant(project, query, notice) if query else []
    pack = builder.build(project, budget, leading)
    return {"text": pack.text, "facts": [fact.as_dict() for fact in pack.facts]}


def handoff(project: Project) -> str:
    """An agent that asks does not mean its own session, whose id its tool may have put in the environment."""
    if project.is_off:
        return ""
    _, text = whole_handoff(project, lookup.indexes(project), skipped=set(os.environ.values()))
    return text


def _relevant(project: Project, query: str, notice: Callable[[str], None]) -> list[Fact]:
    hits = searching.recall(project, query, notice, within="facts", limit=FACTS_FOR_A_QUERY)
    indexes = lookup.indexes(project)
    found = []
    for hit in hits:
        for index in indexes:
            if fact := index.get(hit["id"]):
                found.append(fact)
    return found
