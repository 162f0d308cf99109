"""Asking the user about a fact that they shared, once someone has put other words in its place in the team's file."""

from __future__ import annotations

import time

from silly_memory.learn import news
from silly_memory.learn.proposals import Proposal, carry_out
from silly_memory.store import likeness
from silly_memory.store.bank import team, team_edit
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import Fact, day
from silly_memory.store.index import terms
from silly_memory.store.project import Project
from silly_memory.system import jsonl

ALIKE = 0.5


def propose_corrections(project: Project, wait: float) -> None:
    """Anyone may have written the line, and a branch may just lack ours, so the change waits for a review."""
    shared = jsonl.read_state(project.store.file(team_edit.SHARED))
    lines = team.facts(project.root) if shared else []
    present = {line.id for line in lines}
    missing = [ours["facts"][-1] for name, ours in shared.items() if "version" in ours and name not in present]
    theirs = [line for line in lines if line.id not in shared]

    def propose(edit: Edit) -> None:
        unknown = [line for line in theirs if not edit.index.with_text(line.text)]  # so each is proposed once
        for fact in edit.index.with_ids(missing):
            if fact.status == "active" and (line := _in_place_of(fact, unknown)):
                proposal = Proposal(_draft(line), "replace", fact).waiting()
                news.record(project.store, [(proposal, carry_out(edit, proposal))])

    if missing and theirs:
        Bank(project.store, wait).change(propose)


def _in_place_of(fact: Fact, lines: list[Fact]) -> Fact | None:
    def share(line: Fact) -> float:
        return likeness.likeness(set(terms.of(fact.text)), set(terms.of(line.text)))

    later = [line for line in lines if line.folder == fact.folder and day(line.created) >= fact.date]
    return max((line for line in later if share(line) >= ALIKE), key=share, default=None)


def _draft(line: Fact) -> Fact:
    now = time.time()
    draft = Fact(text=line.text, kind=line.kind, tags=line.tags, tail=line.tail, detail=line.detail)
    return draft.copy_with(date=day(), created=now, touched=now)
