"""What waits for the user to decide: candidates, conflicts and facts that have faded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from silly_memory.actions.changing import changes
from silly_memory.actions.listing import listed
from silly_memory.learn import manage
from silly_memory.recall.neighbours import Neighbours
from silly_memory.store import likeness, lookup
from silly_memory.store.fact import NOTE, TASK, Fact
from silly_memory.store.project import Project
from silly_memory.system.jsonl import Record

FADED = manage.FADED
NEWEST_COMPARED = 40  # facts of each store


def waiting(project: Project) -> Record:
    """All that `review` shows. A pair is the older fact and the newer."""
    return {"candidates": candidates(project), "conflicts": conflicts(project), "look_alikes": look_alikes(project)}


def candidates(project: Project) -> list[Record]:
    """The most promising first. `would_retire` is the first fact that a waiting change names, of `would_retire_all`."""
    found = []
    for index in lookup.indexes(project):
        found += [(fact, manage.would_retire(index, fact)) for fact in index.all(("candidate",))]
    found.sort(key=lambda pair: (pair[0].score, pair[0].touched), reverse=True)
    return [
        {**listed(fact), "would_retire": listed(old[0]) if old else None, "would_retire_all": list(map(listed, old))}
        for fact, old in found
    ]


def conflicts(project: Project) -> list[tuple[Record, Record]]:
    indexes = lookup.indexes(project)
    flagged = [(fact, lookup.rival(fact, indexes)) for fact in lookup.facts(project) if fact.conflict]
    return _each_once((fact, rival) for fact, rival in flagged if rival)


def look_alikes(project: Project) -> list[tuple[Record, Record]]:
    """Of the newest facts, with an older one that is much like them. A pair that was kept is not shown again."""
    indexes = lookup.indexes(project)
    neighbours = Neighbours(indexes)
    pairs = []
    for index in indexes:
        for fact in index.latest(NEWEST_COMPARED):
            if fact.status != "active" or fact.kind in (NOTE, TASK) or fact.conflict:
                continue
            for other, share in neighbours.nearest(fact.text)[: likeness.MOST_SHOWN]:
                is_settled = min(fact.checked, other.checked) > fact.created or other.conflict == fact.id
                is_older = other.created < fact.created and other.folder == fact.folder
                if share >= likeness.ALIKE and is_older and not is_settled:
                    pairs.append((other, fact))
    return _each_once(pairs)


def _each_once(pairs: Iterable[tuple[Fact, Fact]]) -> list[tuple[Record, Record]]:
    found = {}
    for pair in pairs:
        older, newer = sorted(pair, key=lambda fact: (fact.created, fact.id))
        found[older.id, newer.id] = (listed(older), listed(newer))
    return list(found.values())


def settle(project: Project, accept: Sequence[str] = (), reject: Sequence[str] = ()) -> list[Record]:
    """Accepting promotes a candidate, or keeps facts side by side; rejecting archives."""
    accepted = lookup.own_facts(project, accept)
    rejected = lookup.own_facts(project, reject)
    together = {fact.id for fact in accepted}
    changed = changes.to_facts(project, accepted, lambda edit, fact: manage.accept(edit, fact, together))
    changed += changes.to_facts(project, rejected, manage.archive)
    return [listed(fact) for fact in changed]


def faded(project: Project, floor: float) -> list[Record]:
    """What the user asked for, pinned or wrote as a page is never offered for pruning."""
    found = []
    for fact in lookup.facts(project):
        if not _is_never_pruned(fact) and fact.strength() <= floor:
            found.append(listed(fact))
    return found


def _is_never_pruned(fact: Fact) -> bool:
    if fact.pinned or fact.kind == NOTE:
        return True
    return fact.origin in ("explicit", "profile")
