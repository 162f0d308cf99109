"""Candidates: when to stop waiting for a decision."""

from __future__ import annotations

import time
from functools import partial

from silly_memory.learn import manage
from silly_memory.store import clock
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import DAY
from silly_memory.store.home import HeldLock, Home

WAITING_DAYS = 30


def expire(home: Home, held: HeldLock, first_seen: dict[str, float]) -> dict[str, float]:
    """Archive what has waited too long, here and in global memory. Returns when each of the rest was first seen.

    The wait is counted from then, and not from when it was said, since an ingested prompt may be years old.
    """
    if home.settings["learning"] == "review":
        return {}  # the user wants to decide on everything
    archive_overdue = partial(_archive_overdue, first_seen=first_seen, agreed=clock.agreed(held.store))
    waiting = Bank(held.store).change_under(held, archive_overdue)
    if home.global_store.exists() and held.store.scope != "global":
        waiting.update(Bank(home.global_store).change(archive_overdue))
    return waiting


def _archive_overdue(edit: Edit, first_seen: dict[str, float], agreed: float) -> dict[str, float]:
    now = time.time()
    waiting = {}
    for candidate in edit.index.all(("candidate",)):
        seen = min(first_seen.get(candidate.id, now), now)
        waited = agreed - max(seen, candidate.touched)
        if candidate.pinned or waited < WAITING_DAYS * DAY:
            waiting[candidate.id] = seen
        else:
            manage.archive(edit, candidate)
    return waiting
