"""Keeping the ways round that sessions find, and proposing as a fact one that has worked in two."""

from __future__ import annotations

import time

from silly_memory.learn import drafts
from silly_memory.learn.errors import error_line, failure, ways_round, wording
from silly_memory.learn.errors.shell_line import ShellLine
from silly_memory.learn.proposals import Proposal
from silly_memory.store.log import known_errors, trails

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.errors.ways_round import WayRound
    from silly_memory.store.home import HeldLock
    from silly_memory.store.types import Event, KnownError

SESSIONS_TO_PROPOSE = 2


def learn(held: HeldLock, happened: list[Event]) -> list[Proposal]:
    """Call it before the trails are extended: they hold the failures that an earlier part ended on."""
    before = known_errors.read(held.store)
    known = list(before)
    proven = []
    for session, new in trails.by_session(happened).items():
        new_ids = {event["id"] for event in new}
        trail = trails.read(held.store, session)[-trails.LAST_EVENTS :]
        earlier = [event for event in trail if event["id"] not in new_ids]
        known = _without_disproved(known, new)
        for way in ways_round.find(earlier + new):
            if way.ended["id"] not in new_ids:
                continue
            if error := _add(known, way):
                proven.append(_proposal(error, way.ended))
    if known != before:
        known_errors.save(held, known)
    return proven


def _proposal(known: KnownError, worked: Event) -> Proposal:
    """Any program can print anything, so only the user can make a fact of it."""
    draft = drafts.noted(wording.as_fact(known), worked, "gotcha").copy_with(origin=drafts.PROPOSED)
    return Proposal(draft).waiting()


def _without_disproved(known: list[KnownError], happened: list[Event]) -> list[KnownError]:
    """A way round that has since met the very same error is none."""
    for event in happened:
        command = event.get("command", "").strip()
        tried = [error for error in known if error["command"] == command]
        if tried:
            disproved = _with_any_key(tried, keys_of(event))
            known = [error for error in known if error not in disproved]
    return known


def _with_any_key(known: list[KnownError], keys: list[str]) -> list[KnownError]:
    wanted = set(keys)
    return [error for error in known if wanted.intersection(error["keys"])]


def keys_of(event: Event) -> list[str]:
    command = event.get("command", "")
    error = failure.error_of(command, event.get("output", ""), event.get("failed"))
    if not error:
        return []
    return error_line.keys(error, ShellLine(command).programs)


def _add(known: list[KnownError], way: WayRound) -> KnownError | None:
    """The later way wins. Returns the record if this is the second session in which the same change has worked."""
    keys = keys_of(way.failed)
    failed = way.failed.get("command", "")
    session = way.ended["session"]
    same_errors = _with_any_key(known, keys)
    old = same_errors[0] if same_errors else None
    sessions = []
    if old:
        known.remove(old)
        old_change = (old["text"], old["command"])
        if ways_round.same_change(old_change, (failed, way.command)):
            sessions = old["sessions"]
    is_news = session not in sessions and len(sessions) < SESSIONS_TO_PROPOSE
    if is_news:
        sessions = [*sessions, session]
    record: KnownError = {
        "keys": keys,
        "output": way.error.text,
        "text": failed,
        "command": way.command,
        "steps": way.steps,
        "at": way.ended["at"],
        "arrived": round(time.time()),
        "sessions": sessions,
    }
    if old and old["at"] > record["at"]:
        known.append(old)
    else:
        known.append(record)
    if is_news and len(sessions) == SESSIONS_TO_PROPOSE:
        return record
    return None
