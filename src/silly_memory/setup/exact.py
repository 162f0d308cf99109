"""Returning the stores to a backup, without bringing back what was deleted since."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from silly_memory.setup import backups
from silly_memory.setup.plan import Plan, files_under
from silly_memory.store import events, files, index, jsonl, layout, ledger, turns
from silly_memory.store.home import Home, Store
from silly_memory.store.posix import Lock

# Which folders use a store, and whether capture is off there, are not memory.
KEPT_AS_NOW = (".meta.json", "off")


@contextmanager
def stores_held(home: Home) -> Iterator[None]:
    """Hooks spool their events meanwhile, in files that the plan does not know, so those are kept."""
    with ExitStack() as held:
        for store in home.stores():
            held.enter_context(store.lock(backups.STORE_SECONDS))
            held.enter_context(Lock(store.file(".events.lock"), events.SEAL_SECONDS))
        yield


def restore(plan: Plan, home: Home, backup: backups.Backup) -> None:
    then = Home(backup.path)
    for store_id in sorted({store.id for store in (*home.stores(), *then.stores())}):
        _restore_store(plan, home.store(store_id), then.store(store_id))


def restore_lost(plan: Plan, home: Home, backup: backups.Backup) -> bool:
    """The stores that are gone altogether, unless their folders have joined another. Says whether there are any."""
    in_use = {root for store in home.project_stores() for root in store.roots()}
    saved = (each for each in Home(backup.path).stores() if not home.store(each.id).exists())
    lost = [each for each in saved if in_use.isdisjoint(each.roots()) and each.id not in _absorbed(home)]
    for store in lost:
        _restore_store(plan, home.store(store.id), store)
    return bool(lost)


def _absorbed(home: Home) -> set[str]:
    return {name for store in home.project_stores() for name in store.meta().get("imported", ())}


def _restore_store(plan: Plan, store: Store, saved: Store) -> None:
    then = {os.path.relpath(path, saved.path): files.read_bytes(path) for path in files_under(saved.path)}
    now = {os.path.relpath(path, store.path) for path in backups.worth_keeping(store.path)}
    if deletions := _deletions_since(store, saved):
        then[layout.LEDGER] = then.get(layout.LEDGER, b"") + b"\n" + jsonl.dump(deletions)
    for name in sorted({*then, *now, index.FILE, turns.FILE} - now.intersection(KEPT_AS_NOW)):
        if name.startswith(f"{layout.BANK}/."):
            continue  # another program's, such as git's or an editor's
        if name in then:
            plan.write(store.file(name), then[name])
        elif (saved.exists() or name != ".format") and not os.path.islink(store.file(name)):
            plan.remove(store.file(name))


def _deletions_since(store: Store, saved: Store) -> list[jsonl.Record]:
    """Those that still stand: a fact that was deleted and said again is not deleted a second time."""
    known, history = ledger.read(saved), ledger.read(store)
    standing = {stone.at for stone in ledger.tombstones(history)}
    states, then = ledger.states(history), {(record["id"], record["at"]) for record in known}
    deletions = (record for record in history if record["op"] == "delete" and (record["id"], record["at"]) not in then)
    return [each for each in deletions if each["at"] in standing or states[each["id"]]["status"] == ledger.DELETED]


def honour_deletions(home: Home) -> None:
    from silly_memory.learn.forget import scrub

    for store in home.stores():
        if ledger.tombstones(ledger.read(store)):
            scrub(store)
