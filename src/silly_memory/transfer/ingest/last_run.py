"""The record of a store's last ingest, from which it can be undone. It holds ids and numbers, and no text.

It is JSON Lines, written as the run goes, so that one that was cut short can be undone too.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import LEDGER_FIELDS, NOTE, Fact
from silly_memory.store.home import Store
from silly_memory.store.log.events import INGESTED
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

FILE = ".last-ingest.jsonl"
WATCHED = [*LEDGER_FIELDS, "date"]


@dataclass
class LastRun:
    started: float = 0.0  # the same in every store that one command changed
    folder: str = ""  # the project that the command was given in
    written: float = 0.0  # when the record last grew
    active: set[str] = field(default_factory=set)  # the facts that were so before the run
    events: set[str] = field(default_factory=set)
    markdown_keys: set[str] = field(default_factory=set)
    refreshed_pages: int = 0
    # Each is {store, id, after}, and `before` unless the fact is new. None if the run was cut short.
    facts: list[Record] | None = None


def read(store: Store) -> LastRun | None:
    run = LastRun()
    for record in jsonl.read(store.file(FILE)):
        run.started = record.get("started", run.started)
        run.folder = record.get("folder", run.folder)
        run.active.update(record.get("active", ()))
        run.events.update(record.get("events", ()))
        run.markdown_keys.update(record.get("markdown_keys", ()))
        run.refreshed_pages += record.get("refreshed_pages", 0)
        run.facts = record.get("facts", run.facts)
    if not run.started:
        return None
    run.written = os.path.getmtime(store.file(FILE))
    return run


class Recorder:
    """Replaces the earlier record only once this run has something to add."""

    def __init__(self, project: Project, started: float, folder: str) -> None:
        self.project = project
        self.opening = {"started": started, "folder": folder}
        self.before: dict[tuple[str, str], Record] | None = None  # by the ids of store and fact

    def note(self, **record: object) -> None:
        """Call it before making the change."""
        path = self.project.store.file(FILE)
        if self.before is None:
            self.before = self._facts()
            active = [fact_id for (_, fact_id), fields in self.before.items() if fields["status"] == "active"]
            files.write(path, jsonl.dump([{**self.opening, "active": active}]))
        files.append(path, jsonl.dump([record]))

    def finish(self) -> int:
        """Returns how many facts are new, not counting pages."""
        if self.before is None:
            return 0
        changes = []
        new = 0
        for (store, fact_id), after in self._facts().items():
            before = self.before.get((store, fact_id))
            change = {"store": store, "id": fact_id, "after": after}
            if before is None and _was_ingested(after):
                changes.append(change)
                if after["status"] == "active" and not after["is_page"]:
                    new += 1
            elif before is not None and before != after and not after["is_page"]:
                changes.append({**change, "before": before})
        self.note(facts=changes)
        return new

    def _facts(self) -> dict[tuple[str, str], Record]:
        found = {}
        for store in self.project.readable_stores():
            if not store.exists():
                continue
            for fact in Bank(store).read().all():
                found[store.id, fact.id] = _watched_fields(fact)
        return found


def _watched_fields(fact: Fact) -> Record:
    fields = {name: getattr(fact, name) for name in WATCHED}
    fields["is_page"] = fact.kind == NOTE
    return fields


def _was_ingested(fields: Record) -> bool:
    return bool(fields["is_page"] or fields["event"].startswith(INGESTED))
