"""What a run of `tidy` changed, so that it can be told and taken back. No fact's text is kept here."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from silly_memory.errors import SillyMemoryError
from silly_memory.learn import manage
from silly_memory.learn.reading import Bookmarks
from silly_memory.store.bank import tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import Fact
from silly_memory.store.home import HeldLock, Store
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

READ = "tidied"
LAST_RUN = ".last-tidy.json"
QUOTES = ".covered.json"  # for each covered fact and file, a digest of the words that cover it
RESTORED = ("status", "tags", "tail", "replaced_by", "conflict", "checked", "covered", "score", "origin", "evidence")
USERS = ("version", "pinned", "origin")  # a later change to one of these makes a new fact the user's
NEXT_BATCH_SECONDS = 3600  # a batch that is saved within this time of one that left prompts unread is of the same run


class Run:
    def __init__(self, held: HeldLock, is_automatic: bool) -> None:
        self.held = held
        last = last_run(held.store)
        goes_on = last.get("goes_on") and not is_automatic and abs(time.time() - last["at"]) < NEXT_BATCH_SECONDS
        self.record: Record = last if goes_on else {"automatic": is_automatic, "read": [], "stores": {}}

    def change(self, store: Store, work: Callable[[Edit], None]) -> None:
        """The record is written before the bank is, so a kill leaves nothing that cannot be undone."""

        def recorded(edit: Edit) -> None:
            before = {fact.id: fact for fact in edit.index.all()}
            work(edit)
            changes = self.record["stores"].setdefault(store.id, {})
            for fact_id in {record["id"] for record in edit.records}:
                change = changes.setdefault(fact_id, {"before": _fields(before.get(fact_id))})
                change["after"] = _fields(edit.index.get(fact_id))
            if edit.records:
                self._write()

        if store.id == self.held.store.id:
            Bank(store).change_under(self.held, recorded)
        else:
            Bank(store).change(recorded)

    def close(self, read: list[str], goes_on: bool) -> None:
        """A run that did nothing leaves the one before it to be undone."""
        self.record["read"] += read
        self.record["goes_on"] = goes_on and not self.record["automatic"]
        if any(self.record["stores"].values()):
            self._write()

    def _write(self) -> None:
        files.write(self.held.store.file(LAST_RUN), jsonl.dump([{**self.record, "at": time.time()}]))


def _fields(fact: Fact | None) -> Record | None:
    return {name: getattr(fact, name) for name in (*RESTORED, *USERS)} if fact else None


def last_run(store: Store) -> Record:
    return jsonl.read_state(store.file(LAST_RUN))


def undo(project: Project) -> int:
    """Returns how many facts it changed back. What the user has changed since stays."""
    store = project.store
    if not last_run(store):
        raise SillyMemoryError("nothing to undo: no tidy has changed this project's memory, or it was undone already")
    count = 0
    with store.lock() as held:
        run = last_run(store)
        for store_id, changes in run["stores"].items():
            work = partial(_undo, changes=changes, is_automatic=run["automatic"])
            bank = Bank(project.home.store(store_id))
            count += bank.change_under(held, work) if store_id == store.id else bank.change(work)
        if not run["automatic"]:
            Bookmarks(store, READ).mark_unread(run["read"])
        files.remove(store.file(LAST_RUN))
    return count


def _undo(edit: Edit, changes: Record, is_automatic: bool) -> int:
    """The habits of an automatic run are archived, or the next one would only find them again."""
    for fact_id, change in changes.items():
        fact = edit.index.get(fact_id)
        before, after = change["before"], change["after"]
        if fact and before:
            manage.put_back(edit, fact, before, after)
        elif fact and all(getattr(fact, name) == after[name] for name in (*USERS, "status")):
            if is_automatic and fact.is_habit:
                manage.archive(edit, fact)
            else:
                edit.withdraw(fact)
    return len({record["id"] for record in edit.records})


def forget(store: Store, ids: set[str]) -> None:
    """A deleted fact's marks and tags go with it."""
    run = last_run(store)
    if any(ids & changes.keys() for changes in run.get("stores", {}).values()):
        for name, changes in run["stores"].items():
            run["stores"][name] = {fact_id: change for fact_id, change in changes.items() if fact_id not in ids}
        files.write(store.file(LAST_RUN), jsonl.dump([run]))


def keep_quote(store: Store, fact_id: str, file: str, quote: Tombstone) -> None:
    quotes = jsonl.read_state(store.file(QUOTES))
    quotes.setdefault(fact_id, {})[file] = [quote.fingerprint, quote.length, quote.opening]
    files.write(store.file(QUOTES), jsonl.dump([quotes]))


def uncover(edit: Edit, instructions: dict[str, str]) -> None:
    """A fact is told again once the words that covered it have left their file."""
    for fact_id, by_file in jsonl.read_state(edit.store.file(QUOTES)).items():
        fact = edit.index.get(fact_id)
        if not fact or not fact.covered:
            continue
        still = [name for name in fact.covered.splitlines() if _holds(instructions.get(name, ""), by_file.get(name))]
        if still != fact.covered.splitlines():
            edit.update(fact, "cover", covered="\n".join(still))


def _holds(text: str, quote: list[Any] | None) -> bool:
    return not quote or tombstones.scrub(text, [Tombstone(*quote)]) != text
