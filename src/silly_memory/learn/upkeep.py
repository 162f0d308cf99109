"""Keeping a store in step with the clock and the checkout: use, stale labels and expiry."""

from __future__ import annotations

import os

from silly_memory.learn import candidates, deleted_files, manage
from silly_memory.store import clock
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import DAY, Fact, day
from silly_memory.store.home import HeldLock, Home, Store
from silly_memory.store.index import mentions
from silly_memory.store.log import events, known_errors, trails
from silly_memory.store.types import Event
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

STATE = ".upkeep.json"
HISTORY = (*events.TURNS, "commit")  # the kinds of event that outlive activity
# folder: days that a session's working files outlive their last change
WORKING_FILES = {"live": 30, "handoffs": 1, "packs": 30}
FINGERPRINTS = ".removed"  # of what a session has lost to redaction; see `learn/echoes.py`
FINGERPRINT_DAYS = 3


def note_use(edit: Edit, happened: list[Event]) -> None:
    """Use restarts a fact's decay. Once a day is enough, which keeps the ledger small."""
    for event in happened:
        at = event["at"]
        for fact_id in event.get("facts", ()):
            fact = edit.index.get(str(fact_id))
            if fact and _is_new_use(fact, at):
                edit.update(fact, "use", at, touched=at, uses=fact.uses + 1)


def _is_new_use(fact: Fact, at: float) -> bool:
    if at <= fact.touched:
        return False
    return not fact.uses or day(at) != day(fact.touched)


def label_stale(edit: Edit) -> None:
    """A fact is stale while a file that it names, and that was there, is gone."""
    roots = [root for root in edit.store.roots() if os.path.isdir(root)]
    if not roots:
        return
    lacking = []
    for fact in edit.index.naming():
        named = [path for path in mentions.paths(fact.text) if not path.startswith(("/", "~"))]
        missing = [path for path in named if not _exists_under(roots, path)]
        if fact.had_files:
            if bool(missing) != bool(fact.stale):
                edit.update(fact, "check", stale=bool(missing))
        elif missing:
            lacking.append((fact, missing))
        elif named:
            edit.update(fact, "check", had_files=True)
    deleted_files.label(edit, roots[0], lacking)


def _exists_under(roots: list[str], path: str) -> bool:
    return any(os.path.lexists(os.path.join(root, path)) for root in roots)


def _thinned(state: Record, due: str) -> str:
    """The day before which activity is gone already. One past `due` comes from damage or a wrong clock."""
    done = str(state.get("thinned", ""))
    return done if done <= due else ""


def _only_history(happened: list[Record]) -> list[Record]:
    return [event for event in happened if event.get("kind") in HISTORY]


def expire(home: Home, held: HeldLock, force: bool = False) -> bool:
    """Once a day, drop what arrived too long ago, and archive the facts that have ended."""
    store = held.store
    state = jsonl.read_state(store.file(STATE))
    if state.get("day") == day() and not force:
        return False
    now = clock.read(held)
    history_days = home.settings["history_days"]
    activity_days = home.settings["activity_days"]
    history_from = _days_before(now, history_days)
    activity_from = _days_before(now, activity_days)
    thinned_before = "" if force else _thinned(state, activity_from)
    for part in events.days(store):
        arrived = os.path.basename(part).removesuffix(".jsonl")
        if arrived < history_from:
            files.remove(part)
        elif thinned_before <= arrived < activity_from:
            events.rewrite(held, part, _only_history)

    fewest_days = min(history_days, activity_days)
    known_errors.expire(held, now - fewest_days * DAY)
    _expire_working_files(store, {**WORKING_FILES, trails.FOLDER: min(trails.DAYS_KEPT, fewest_days)}, now)
    Bank(store).change_under(held, lambda edit: _archive_ended(edit, day(now)))
    if store.scope != "global" and home.global_store.exists():
        Bank(home.global_store).change(lambda edit: _archive_ended(edit, day(now)))
    state = {"day": day(), "thinned": activity_from, "waiting": candidates.expire(home, held, _first_seen(state))}
    files.write(store.file(STATE), jsonl.dump([state]), durable=False)
    return True


def _days_before(now: float, days: float) -> str:
    return day(max(DAY, now - days * DAY))


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except FileNotFoundError:
        return 0.0


def _expire_working_files(store: Store, days_by_folder: dict[str, int], now: float) -> None:
    for folder, days in days_by_folder.items():
        for name in files.names(store.file(folder)):
            path = store.file(folder, name)
            idle = now - _modified(path)
            if idle > days * DAY:
                files.remove(path)
            elif name.endswith(FINGERPRINTS) and idle > FINGERPRINT_DAYS * DAY and files.size(path):
                files.write(path, "", durable=False)


def _archive_ended(edit: Edit, today: str) -> None:
    for fact in edit.index.marked():
        if fact.has_ended(today):
            manage.archive(edit, fact)


def _first_seen(state: Record) -> dict[str, float]:
    noted = state.get("waiting")
    return {name: at for name, at in noted.items() if isinstance(at, float)} if isinstance(noted, dict) else {}
