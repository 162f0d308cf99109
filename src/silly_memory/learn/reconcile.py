"""Putting a new statement among the stored facts. Only the very same words count as a repeat.

Saying the same thing at the same time twice changes nothing, so work that was interrupted can simply be done again.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from silly_memory.learn import drafts
from silly_memory.learn.drafts import SURE_SCORE, Marks
from silly_memory.store.bank import layout, lines, tombstones
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import DAY, TASK, Fact
from silly_memory.store.types import FactFields

STORED = "stored"
REPEATED = "repeated"
REPLACED = "replaced"
DROPPED = "dropped"
IGNORED = "ignored"
UNRETIRED = ("active", "candidate")
REINFORCEMENT = 0.05  # what a repeat adds to a score
SAID_ANEW = ("status", "score", "origin", "date", "created", "touched", "tags", "tail", "session", "tool", "event")


class Outcome(NamedTuple):
    status: str
    fact: Fact
    retired: Sequence[Fact] = ()


def remember(edit: Edit, draft: Fact) -> Outcome:
    draft = lines.normal(draft.copy_with(file=layout.file_for(draft, edit.store.scope)))
    if _stays_deleted(edit, draft):
        return Outcome(IGNORED, draft)
    known = same_as(edit.index.with_text(draft.text), draft)
    if not known:
        return Outcome(STORED, edit.add(draft))
    if known.status in UNRETIRED:
        return _said_again(edit, known, draft)
    if draft.status == "candidate" or not is_later(draft.created, known.changed):
        return Outcome(IGNORED, known)
    fields: FactFields = {name: getattr(draft, name) for name in SAID_ANEW}  # type: ignore[assignment]
    fields["replaced_by"] = ""
    fields["evidence"] = draft.evidence
    return Outcome(STORED, edit.update(known, "restore", draft.created, **fields))


def same_as(with_its_text: list[Fact], draft: Fact) -> Fact | None:
    """A retired fact only if there is no other."""
    same = [fact for fact in with_its_text if fact.folder == draft.folder and not _is_another_task(draft, fact)]
    return min(same, key=lambda fact: fact.status not in UNRETIRED, default=None)


def retire(edit: Edit, old: Fact, new: Fact) -> Fact:
    if old.branch and old.branch == new.branch:  # what holds on the other branches is still what `old` replaced
        for earlier in edit.index.replaced_by(old.id):
            edit.update(earlier, "replace", new.touched, replaced_by=new.id)
    return edit.update(old, "replace", new.touched, status="replaced", replaced_by=new.id, conflict="")


def is_later(said: float, stored: float) -> bool:
    """What is said today is later than anything that a wrong clock dated in the future."""
    now = time.time()
    return said > stored or (now - DAY < said <= now < stored)


def is_fixed(fact: Fact) -> bool:
    return bool(fact.pinned) or fact.origin == "profile"


def _stays_deleted(edit: Edit, draft: Fact) -> bool:
    """Only a request that was made after the deletion brings a deleted fact back."""
    if tombstone := edit.tombstone(draft.text):
        return draft.origin != "explicit" or not is_later(draft.created, tombstone.at)
    since = [stone for stone in edit.stones.values() if stone.at > draft.created]
    return draft.author == "agent" and tombstones.scrub(draft.text, since) != draft.text


def _is_another_task(task: Fact, other: Fact) -> bool:
    """Two people can each owe the same thing."""
    if task.kind != TASK:
        return False
    owners = {(fact.field("owner") or "").casefold() for fact in (task, other)}
    return other.kind != TASK or len(owners - {""}) > 1


def _said_again(edit: Edit, known: Fact, draft: Fact) -> Outcome:
    if known.origin == "profile" or (known.status == "active" and draft.status == "candidate"):
        return Outcome(REPEATED, known)
    fields = _new_marks(known, draft)
    is_promoted = known.status == "candidate" and draft.status == "active"
    # The agent may only be repeating what it was told.
    if draft.author != "agent" and is_later(draft.created, known.touched):
        fields["touched"] = draft.created
        fields["reinforced"] = known.reinforced + 1
        fields["score"] = min(1, known.score + REINFORCEMENT)
    if is_promoted:
        fields["status"] = "active"
        fields["score"] = max(SURE_SCORE, draft.score)
        fields["origin"] = draft.origin
    if draft.origin == "explicit" and (known.origin, known.score) != (draft.origin, draft.score):
        fields["origin"] = draft.origin
        fields["score"] = draft.score
    elif known.origin == "learned" and draft.origin == "stated":
        fields["origin"] = draft.origin
    if fields:
        known = edit.update(known, "promote" if is_promoted else "reinforce", draft.created, **fields)
    return Outcome(STORED if is_promoted else REPEATED, known)


def _new_marks(known: Fact, draft: Fact) -> FactFields:
    """An end date retires a fact, so it takes as much trust as the fact has."""
    may_end = draft.trust >= known.trust and not (known.pinned and draft.author == "agent")
    after = drafts.marked(known, Marks(draft.is_rule, draft.before, until=draft.until if may_end else None))
    if known.kind == TASK and is_later(draft.created, known.touched):
        given = {name: value for name in ("owner", "due") if (value := draft.mark(name))}
        after = after.copy_with(tail=lines.with_fields(after, **given)) if given else after
    if (after.tags, after.tail) == (known.tags, known.tail):
        return {}
    return {"tags": after.tags, "tail": after.tail}


def remember_all(edit: Edit, found: list[Fact]) -> list[Outcome]:
    return [remember(edit, draft) for draft in found]
