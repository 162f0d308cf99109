"""The pending work that needs no model: learn from events, keep the indexes current, render."""

from __future__ import annotations

import os
import time

from silly_memory.learn import branches, exchanges, forget, recurring, teammates, upkeep
from silly_memory.learn.errors import keeping
from silly_memory.learn.learner import Learner
from silly_memory.pack import publish
from silly_memory.store.bank import ledger, team_edit, tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.home import FORMAT, LOCK_SECONDS, Store, network_allowed
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events, sessions, trails
from silly_memory.store.merge import worktrees
from silly_memory.store.project import Project
from silly_memory.store.types import Event
from silly_memory.system import POLL_SECONDS, files, jsonl
from silly_memory.worker import commits, health, mirroring, tidying

CATCH_UP_SECONDS = 0.5
CATCH_UP_WAIT = 0.5
CATCH_UP_PART_BYTES = 500_000


def process(project: Project, wait: float = LOCK_SECONDS) -> int:
    """Returns how many events were learned from."""
    worktrees.gather_for(project)
    if not project.store.exists():
        return 0

    def work() -> int:
        mirroring.follow(project, wait)
        count = learn_pending(project, wait)
        Bank(project.store, wait).change(upkeep.label_stale)
        Bank(project.store, wait).change(lambda edit: branches.confirm_merged(edit, project.root))
        tidying.follow_instructions(project, wait)
        team_edit.keep_current(project)
        teammates.propose_corrections(project, wait)
        publish.publish(project, wait=wait)
        with project.store.lock(wait) as held:
            upkeep.expire(project.home, held)
        commits.read_new(project)
        history = TurnIndex(project.store, wait).read()
        if project.home.settings["ask_agent"]:
            recurring.notice(project, history)
        tidying.mention_if_due(project)
        return count

    return health.minding(project, work)


def catch_up(project: Project, spare: str) -> None:
    """The same within a small bound, for a session that is starting. The worker does whatever is left."""

    def work() -> int:
        count = learn_pending(project, CATCH_UP_WAIT, time.monotonic() + CATCH_UP_SECONDS)
        mirroring.follow(project, CATCH_UP_WAIT)
        publish.publish_here(project, spare=spare, wait=CATCH_UP_WAIT)
        return count

    health.minding(project, work)


def learn_pending(project: Project, wait: float = LOCK_SECONDS, deadline: float | None = None) -> int:
    """The lock is taken part by part, so that `add` gets its turn during a long backlog."""
    store = project.store
    count = 0
    with store.lock(wait) as held:
        if store.format() < FORMAT:
            Bank(store, wait).refresh(held)
        events.seal(held)
        if not deadline:
            _split_large_parts(store)
        parts = events.waiting(store)
        if deadline and len(parts) + events.backlog(store) // CATCH_UP_PART_BYTES > 1:
            _learn_requested(Learner(project, held), parts, deadline)
    for part in parts:
        if deadline and time.monotonic() > deadline:
            break
        with store.lock(wait) as held:
            is_too_large = deadline and files.size(part) > CATCH_UP_PART_BYTES
            if os.path.exists(part) and not is_too_large:  # another process may have taken it
                count += _learn_part(Learner(project, held), part)
        if part != parts[-1]:
            time.sleep(2 * POLL_SECONDS)  # long enough for one who waits to see the lock free
    return count


def _split_large_parts(store: Store) -> None:
    for part in events.waiting(store):
        if os.path.getsize(part) <= CATCH_UP_PART_BYTES:
            continue
        happened = events.read(part)
        if len(happened) > events.PART_EVENTS:
            events.spool(store, happened)
            files.remove(part)


def _learn_requested(learner: Learner, parts: list[str], deadline: float) -> None:
    """What the user asked for comes first, newest first, when there may not be time for everything."""
    for part in reversed(parts):
        lines = files.read_bytes(part).splitlines()
        asking = [line for line in lines if b"remember" in line.lower()]
        requests = events.valid(list(jsonl.parse(asking)))
        learner.learn(requests[-events.PART_EVENTS :], only_requested=True)
        if time.monotonic() > deadline:
            break


def _learn_part(learner: Learner, part: str) -> int:
    project = learner.project
    happened = events.read(part)
    taught = learner.learn(happened)
    if used := [event for event in happened if event["kind"] == "used"]:
        _note_use(learner, used)
    kept = _without_deleted(project, [event for event in happened if event["kind"] != "used"])
    if project.home.settings["extractor_command"] and network_allowed() and learner.mode != "explicit":
        asked = [event for event in kept if exchanges.is_own_prompt(event) and event["id"] not in taught]
        events.spool(project.store, asked, events.MODEL)
    _learn_ways_round(learner, kept)
    trails.extend(learner.held, kept, taught)
    sessions.summarise(learner.held, kept, taught)
    events.file_away(learner.held, part, kept)
    return len(happened)


def _learn_ways_round(learner: Learner, happened: list[Event]) -> None:
    if any(event["kind"] == "command" for event in happened):
        proven = keeping.learn(learner.held, happened)
        if learner.mode != "explicit":
            learner.propose(proven)
            learner.save()


def _note_use(learner: Learner, used: list[Event]) -> None:
    project = learner.project
    Bank(project.store, learner.wait).change_under(learner.held, lambda edit: upkeep.note_use(edit, used))
    if project.home.global_store.exists():
        Bank(project.home.global_store, learner.wait).change(lambda edit: upkeep.note_use(edit, used))


def _without_deleted(project: Project, happened: list[Event]) -> list[Event]:
    """An agent often repeats a fact just as it deletes it."""
    stones = []
    for store in project.readable_stores():
        stones += _tombstones(store)
    if not stones:
        return happened

    records = [dict(event) for event in happened]
    return events.valid(forget.without(records, lambda text, _: tombstones.scrub(text, stones)))


def _tombstones(store: Store) -> list[Tombstone]:
    index = Bank(store).as_indexed()
    return index.tombstones() if index else list(ledger.tombstones(ledger.read(store)))
