"""A batch of changes to one store's facts. The index sees each at once; the files are written at the end."""

from __future__ import annotations

import time

from silly_memory.errors import SillyMemoryError
from silly_memory.store.bank import layout, ledger, lines
from silly_memory.store.bank.line_writer import Placing
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import LEDGER_FIELDS, LINE_FIELDS, NOTE, Fact, derive_id, id_seed, line_version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from typing_extensions import Unpack

    from silly_memory.store.index.fact_index import FactIndex
    from silly_memory.store.types import FactFields, LedgerRecord

    Result = TypeVar("Result")


class Edit:
    def __init__(self, index: FactIndex) -> None:
        self.index = index
        self.store = index.store
        self.records: list[LedgerRecord] = []
        self.stones = {stone.fingerprint: stone for stone in index.tombstones()}
        self._placing = Placing(self.store)
        self._withdrawn: dict[str, float] | None = None

    def run(self, work: Callable[[Edit], Result]) -> Result:
        result = work(self)
        if self.records or self._placing.now:
            self._save()
        return result

    def tombstone(self, text: str) -> Tombstone | None:
        if not self.stones:
            return None
        return self.stones.get(Tombstone.of(text).fingerprint)

    def add(self, fact: Fact) -> Fact:
        """Store a new fact, as of its `created` time. Adding deleted text lifts its tombstone."""
        scope = self.store.scope
        fact = fact.copy_with(id=free_id(self.index, fact), file="", scope=scope, store=self.store.id)
        fact.file = layout.file_for(fact, scope)
        fact = lines.normal(fact)
        stone = self.tombstone(fact.text)
        removed_at = self._withdrawn_at(fact.id)
        if stone:
            removed_at = max(stone.at, removed_at)
        fact.version = line_version(fact)
        fact.changed = ledger.time_after(removed_at, fact.created or time.time())
        not_default = [name for name in LEDGER_FIELDS if getattr(fact, name) != getattr(Fact, name)]
        record = ledger.record_of(fact, "add", ["status", *not_default])
        if stone:
            del self.stones[stone.fingerprint]
            record["lifts"] = stone.fingerprint
        self.records.append(record)
        self.place(None, fact)
        return fact

    def update(self, fact: Fact, op: str, at: float | None = None, **fields: Unpack[FactFields]) -> Fact:
        """Set `fields` on a stored fact, and record it in the ledger as `op`."""
        before = self.index.get(fact.id) or fact
        after = before.copy_with(**fields)
        after.changed = ledger.time_after(before.changed, at or time.time())
        recorded_fields = [name for name in fields if name in LEDGER_FIELDS]
        record = ledger.record_of(after, op, recorded_fields)
        changes_line = any(name in LINE_FIELDS for name in fields)
        if changes_line:
            _require_line(before)
            after.file = layout.file_for(after, self.store.scope)
            after = lines.normal(after)
            version = line_version(after)
            if version != before.version:
                after.version = version
                record.update({"version": version, "was": before.version})
            self.place(before, after)
        else:
            self.index.put([after])
        if before.origin != "profile":
            self.records.append(record)
        return after

    def delete(self, fact: Fact) -> Tombstone:
        stone = Tombstone.of(fact.text)
        stone.at = ledger.time_after(fact.changed, time.time())
        self.stones[stone.fingerprint] = stone
        marks = [stone.fingerprint, stone.length, stone.opening]
        self.records.append({"at": stone.at, "id": fact.id, "op": "delete", "tombstone": marks})
        self.place(fact, None)
        return stone

    def withdraw(self, fact: Fact) -> None:
        """Remove a fact, and leave nothing to stop it from being learned again."""
        at = ledger.time_after(fact.changed, time.time())
        self.records.append({"at": at, "id": fact.id, "op": "delete"})
        self.place(fact, None)

    def _withdrawn_at(self, fact_id: str) -> float:
        if self._withdrawn is None:
            self._withdrawn = ledger.withdrawals(self.store)
        return self._withdrawn.get(fact_id, 0.0)

    def place(self, before: Fact | None, after: Fact | None) -> None:
        """Write, move or remove a line, with no ledger record."""
        self._placing.put(before, after)
        if after:
            self.index.put([after])
        elif before:
            self.index.remove([before.id])

    def _save(self) -> None:
        writes = [ledger.append(self.store, self.records)]
        writes += self._placing.save()
        self.index.set_tombstones(self.stones.values())
        database = self.index.database
        truth = layout.after_writes(database.meta("truth"), writes)
        database.set_meta("truth", truth)


def free_id(index: FactIndex, fact: Fact) -> str:
    """The id that a new fact gets in this store."""
    attempt = 0
    while index.get(fact_id := derive_id(index.store.scope, id_seed(fact), attempt)):
        attempt += 1
    return fact_id


def _require_line(fact: Fact) -> None:
    if fact.kind == NOTE:
        raise SillyMemoryError(f"{fact.id} is a whole page; change it in {fact.file}")
    if fact.origin == "profile":
        raise SillyMemoryError(f"{fact.id} is copied from profile.md; change it there and run profile-sync")
