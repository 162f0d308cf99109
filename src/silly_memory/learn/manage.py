"""Changes that the user makes to one fact by its id."""

from __future__ import annotations

import time
from collections.abc import Collection

from silly_memory.errors import SillyMemoryError
from silly_memory.learn import reconcile
from silly_memory.learn.drafts import EXPLICIT_SCORE, PROPOSED, SURE_SCORE
from silly_memory.store.bank import lines
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import DAY, IN_BANK, TASK, Fact, day, key
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.types import FactFields, Origin
from silly_memory.system.jsonl import Record

FADED = 0.1
# Tags of a candidate that would retire the facts in its `conflict`, whose ids are separated by spaces.
REPLACES = "replaces"
DROPS = "drops"
# What an origin becomes once the user has said that the fact holds.
CONFIRMED_ORIGIN: dict[Origin, Origin] = {"edit": "explicit", PROPOSED: "stated", "learned": "stated"}


def reword(edit: Edit, fact: Fact, text: str) -> Fact:
    """The id stays, and the old wording goes to the archive."""
    for twin in edit.index.with_text(text):
        if twin.id != fact.id and twin.status == "active":
            raise SillyMemoryError(f"{twin.id} already says that")
    now = time.time()
    said: FactFields = {
        "origin": "explicit",
        "score": EXPLICIT_SCORE,
        "touched": now,
        "stale": False,
        "had_files": False,
        "text": text,
    }
    after = edit.update(fact, "edit", now, **said)
    if key(text) != key(fact.text) and not edit.index.with_text(fact.text):
        edit.add(fact.copy_with(status="replaced", replaced_by=fact.id, origin="edit", pinned=False, conflict=""))
    return after


def pin(edit: Edit, fact: Fact, pinned: bool) -> Fact:
    if fact.origin == "profile":
        raise SillyMemoryError(f"{fact.id} is copied from profile.md, and never fades")
    if pinned and fact.status not in IN_BANK:
        fact = restore(edit, fact)
    return edit.update(fact, "pin", pinned=pinned, touched=time.time())


def restore(edit: Edit, fact: Fact) -> Fact:
    """What replaced the fact stays too: the user has just said that this one holds, not that the other does not."""
    if fact.status == "active":
        raise SillyMemoryError(f"{fact.id} is already active")
    origin = CONFIRMED_ORIGIN.get(fact.origin, fact.origin)
    revived: FactFields = {
        "score": max(fact.score, SURE_SCORE),
        "touched": time.time(),
        "origin": origin,
        "replaced_by": "",
        "status": "active",
    }
    if fact.status == "done":
        revived["tail"] = lines.with_fields(fact, done=None)
    return edit.update(fact, "restore", time.time(), **revived)


def accept(edit: Edit, fact: Fact, together: Collection[str] = ()) -> Fact:
    """Promote a candidate, or let a fact stand. Of facts accepted `together`, only flags between them are cleared."""
    if fact.status == "candidate":
        return _accept_candidate(edit, fact)
    has_another_rival = len(together) > 1 and fact.conflict not in together
    if not has_another_rival:
        settle(edit, fact)
    origin = CONFIRMED_ORIGIN.get(fact.origin, fact.origin)
    conflict = fact.conflict if has_another_rival else ""
    return edit.update(fact, "accept", conflict=conflict, touched=time.time(), checked=time.time(), origin=origin)


def wait_to_retire(edit: Edit, new: Fact, old: Fact) -> Fact:
    """Where `new` already stands, the two are flagged as a conflict. Either way the user is asked in review."""
    if new.status == "active":
        return edit.update(new, "conflict", conflict=old.id)
    ids = " ".join(dict.fromkeys([*new.conflict.split(), old.id]))
    return edit.update(new, "conflict", conflict=ids) if ids != new.conflict else new


def is_waiting_change(fact: Fact) -> bool:
    return fact.status == "candidate" and not {REPLACES, DROPS}.isdisjoint(fact.tags.split())


def would_retire(index: FactIndex, candidate: Fact) -> list[Fact]:
    if not is_waiting_change(candidate):
        return []
    return [old for old in map(index.get, candidate.conflict.split()) if old and old.status in reconcile.UNRETIRED]


def _accept_candidate(edit: Edit, candidate: Fact) -> Fact:
    """One that only drops a fact is itself nothing to keep."""
    outdated = would_retire(edit.index, candidate)
    tags = candidate.tags.split()
    if DROPS in tags:
        for old in outdated:
            archive(edit, old)
        return archive(edit, candidate)
    untagged = edit.update(candidate, "accept", tags=" ".join(tag for tag in tags if tag != REPLACES), conflict="")
    new = restore(edit, untagged)
    for old in outdated:
        reconcile.retire(edit, old, new)
        if old.pinned:
            new = pin(edit, new, pinned=True)
    return new


def just_replaced(index: FactIndex, fact: Fact, now: float) -> list[Fact]:
    """What forgetting a fact brings back. Within a day, that is taken as undoing the replacement."""
    return [old for old in index.replaced_by(fact.id) if not old.is_earlier_wording and now - old.changed < DAY]


def archive(edit: Edit, fact: Fact, at: float | None = None) -> Fact:
    """A pin stays, so that `restore` brings back all that went."""
    settle(edit, fact)
    return edit.update(fact, "archive", at, status="archived", conflict="")


def settle(edit: Edit, fact: Fact) -> None:
    other = edit.index.get(fact.conflict)
    if other and other.conflict == fact.id:
        edit.update(other, "accept", conflict="")


def finish(edit: Edit, task: Fact) -> Fact:
    _require_task(task, "active", "open")
    tail = lines.with_fields(task, done=day())
    return edit.update(task, "finish", status="done", tail=tail)


def reopen(edit: Edit, task: Fact) -> Fact:
    _require_task(task, "done", "finished")
    return restore(edit, task)


def _require_task(fact: Fact, status: str, called: str) -> None:
    if fact.kind != TASK or fact.status != status:
        raise SillyMemoryError(f"{fact.id} is not among the {called} tasks")


def put_back(edit: Edit, fact: Fact, before: Record, after: Record) -> Record:
    """Undo a run: restore each field that still has the value that the run gave it, and return those."""
    names = [name for name in before if name != "version"]  # a line's version follows from the line
    fields = {name: before[name] for name in names if before[name] != after[name] == getattr(fact, name)}
    if fields:
        edit.update(fact, "restore", **fields)
    return fields
