"""A change that learning wants made to a store, and carrying it out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from silly_memory.learn import drafts, manage, reconcile
from silly_memory.learn.reconcile import DROPPED, IGNORED, REPLACED, UNRETIRED, Outcome
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import Fact


@dataclass(frozen=True)
class Proposal:
    """The actions:

    add      store the draft
    replace  store it, and retire the target
    drop     archive the target; the draft says why
    forget   the same at the user's wish, which also brings back what the target has only just replaced
    """

    draft: Fact
    action: Literal["add", "replace", "drop", "forget"] = "add"
    target: Fact | None = None

    def waiting(self) -> Proposal:
        """The same as a candidate, which changes nothing until the user accepts it."""
        if self.draft.status == "candidate":
            return self
        draft = drafts.waiting(self.draft)
        if not self.target:
            return Proposal(draft)
        if self.action == "drop":
            draft = draft.copy_with(text=f"Drop {self.target.id}: {draft.text or 'it no longer holds'}", tail="")
        draft = drafts.tagged(draft, manage.DROPS if self.action == "drop" else manage.REPLACES)
        return Proposal(draft, "replace", self.target)


def carry_out(edit: Edit, proposal: Proposal) -> Outcome:
    """`edit` is of the target's store, where there is a target."""
    draft = proposal.draft
    target = edit.index.get(proposal.target.id) if proposal.target else None
    if target and target.status not in UNRETIRED:
        target = None  # as when interrupted work is done again
    if proposal.action in ("drop", "forget"):
        if not target:
            return Outcome(IGNORED, draft)
        if proposal.action == "forget":
            for old in manage.just_replaced(edit.index, target, draft.created):
                manage.restore(edit, old)
        return Outcome(DROPPED, draft, [manage.archive(edit, target, draft.created)])
    outcome = reconcile.remember(edit, draft)
    new = outcome.fact
    if not target or outcome.status == IGNORED or new.id == target.id:
        return outcome
    if draft.status == "candidate":
        return Outcome(reconcile.STORED, manage.wait_to_retire(edit, new, target))
    if draft.branch and not new.branch:
        new = edit.update(new, "edit", draft.created, tail=draft.tail)
    manage.settle(edit, target)
    return Outcome(REPLACED, new, [reconcile.retire(edit, target, new)])
