"""What the user has not yet been told of, as ids and single words. The next hook that can reach them tells it."""

from __future__ import annotations

import os
import time

from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.proposals import Proposal
    from silly_memory.learn.reconcile import Outcome
    from silly_memory.store.home import Store

FILE = "untold"  # in live/
RECENT_SECONDS = 3600  # what an old transcript teaches is no news
TIDIED = "tidied"  # the worker has run a tidy
TIDY_IS_DUE = "tidy-is-due"


def record(store: Store, done: list[tuple[Proposal, Outcome]]) -> None:
    """A request was answered at once, and a plain note stands in the reply. What a note retired does not."""
    ids = []
    for proposal, outcome in done:
        if time.time() - proposal.draft.created >= RECENT_SECONDS or proposal.action == "forget":
            continue
        fact = outcome.fact
        is_unasked = proposal.draft.status == "candidate" or fact.origin == "stated"
        if outcome.status == "dropped":
            ids += [old.id for old in outcome.retired]
        elif outcome.status == "replaced" or (outcome.status == "stored" and is_unasked):
            ids.append(fact.id)
    add(store, ids)


def add(store: Store, items: list[str]) -> None:
    if items:
        os.makedirs(store.file("live"), exist_ok=True)
        files.append(store.file("live", FILE), " ".join(items).encode() + b"\n")


def take(store: Store) -> list[str]:
    items = files.read_words(store.file("live", FILE))
    files.remove(store.file("live", FILE))
    return list(dict.fromkeys(items))
