"""The append-only record of what happened to each id. It holds no fact text.

A record is {at, id, op} and the ledger fields that the operation set. Replaying the records in time order gives
each id's state, whatever order they were written in, so two ledgers merge by union.
"""

from __future__ import annotations

import os
import sys

from silly_memory.store.bank import layout
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import LEDGER_FIELDS, STATUSES, Fact
from silly_memory.store.home import GLOBAL, Store
from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from typing_extensions import TypeGuard

    from silly_memory.store.types import LedgerRecord
    from silly_memory.system.jsonl import Record

DELETED = "deleted"
HIDE = "hide"  # the operation on a fact that was wrapped in `<private>`
REPETITIVE_FIELDS = ("id", "op", "status", "origin", "tool", "session")
NUMBER_LIMIT = 1e11
TICK = 0.001  # seconds by which a change follows the one before it, at least


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and 0 <= value < NUMBER_LIMIT


def _check_for(field: str) -> Callable[[object], bool]:
    default = getattr(Fact, field)
    return _is_text if isinstance(default, str) else _is_number


SHAPES = {field: _check_for(field) for field in LEDGER_FIELDS}


def read(store: Store, holding: tuple[str, ...] = ()) -> list[LedgerRecord]:
    """Distinct records, oldest first; ties are broken by the line itself, so every replica agrees.

    With `holding`, only the lines that have one of those names or values are read.
    """
    data = files.read_bytes(store.file(layout.LEDGER))
    if holding:
        wanted = [f'"{word}"'.encode() for word in holding]
        data = b"\n".join(line for word in wanted if word in data for line in data.splitlines() if word in line)
    return ordered(data)


def ordered(data: bytes) -> list[LedgerRecord]:
    distinct_lines = sorted(set(data.splitlines()))
    parsed = map(_compact, jsonl.parse(distinct_lines))
    records = [record for record in parsed if _is_whole(record)]
    return sorted(records, key=lambda record: record["at"])


def _compact(record: Record) -> Record:
    """Thousands of records share their field names and most of their words."""
    compact = {}
    for name, value in record.items():
        if name in REPETITIVE_FIELDS and isinstance(value, str):
            value = sys.intern(value)
        compact[sys.intern(name)] = value
    return compact


def _is_whole(record: Record) -> TypeGuard[LedgerRecord]:
    if not isinstance(record.get("id"), str):
        return False
    if not isinstance(record.get("op"), str):
        return False
    for name, value in record.items():
        fits = SHAPES.get(name)
        if fits and not fits(value):
            return False
    if not _is_number(record.get("at")):
        return False
    return record.get("status", "active") in STATUSES


def time_after(last_change: float, wanted: float = 0.0) -> float:
    """The time for an id's next record. It must replay after the last one, whatever the clock says."""
    return round(max(wanted, last_change + TICK), 6)


def record_of(fact: Fact, op: str, names: list[str]) -> LedgerRecord:
    """The record of an operation that gave these fields of `fact` their present values."""
    fields: Any = {name: getattr(fact, name) for name in names}
    record: LedgerRecord = {"at": fact.changed, "id": fact.id, "op": op}
    record.update(fields)
    return record


def append(store: Store, records: list[LedgerRecord]) -> layout.Write:
    path = store.file(layout.LEDGER)
    before = files.signature(path)
    if records:
        files.append(path, jsonl.dump(records), durable=True)
    return layout.LEDGER, before, files.signature(path)


def states(records: list[LedgerRecord]) -> dict[str, Record]:
    """The ledger fields of each id. A deleted id stays deleted until it is added again."""
    found: dict[str, Record] = {}
    for record in records:
        state = found.setdefault(record["id"], {})
        replay(state, record)
    return found


def is_deleted(states: dict[str, Record], fact_id: str) -> bool:
    state = states.get(fact_id, {})
    return state.get("status") == DELETED


def replay(state: Record, record: LedgerRecord) -> None:
    fields = {name: value for name, value in record.items() if name in SHAPES}
    op = record["op"]
    status = state.get("status")
    if op == "delete":
        state.clear()
        state["status"] = DELETED
    elif op == "add" and status not in (None, DELETED, "candidate"):
        state.update(_added_again(state, fields))
    elif op == "add" or status != DELETED:
        state.update(fields)
    state["changed"] = record["at"]


def _added_again(state: Record, fields: Record) -> Record:
    """Two machines learned one thing. The second telling must not weaken the first."""
    if fields.get("status") == "candidate":
        return {}
    first_score = state.get("score", Fact.score)
    second_score = fields.get("score", Fact.score)
    if second_score < first_score:
        return {name: fields[name] for name in ("status", "version", "touched") if name in fields}
    return fields


def hidden(records: list[LedgerRecord]) -> dict[str, str]:
    """The ids whose lines are wrapped in `<private>`, each with the version that it had then."""
    versions = {}
    for record in records:
        fact_id = record["id"]
        if record["op"] == HIDE:
            versions[fact_id] = record.get("version", "")
        elif "status" in record and fact_id in versions:
            del versions[fact_id]
    return versions


def tombstones(records: list[LedgerRecord]) -> list[Tombstone]:
    """The deletions that nobody has lifted by saying the fact again."""
    standing: dict[str, Tombstone] = {}
    for record in records:
        if "tombstone" in record and _is_tombstone(record["tombstone"]):
            fingerprint, length, opening = record["tombstone"]
            standing[fingerprint] = Tombstone(fingerprint, length, opening, record["at"])
        lifted = str(record.get("lifts"))
        standing.pop(lifted, None)
    return list(standing.values())


def standing(store: Store) -> list[Tombstone]:
    """The store's tombstones and the global ones, since a global fact is said in every project."""
    paths = {store.path, os.path.join(os.path.dirname(store.path), GLOBAL)}
    return [stone for path in paths for stone in tombstones(read(Store(path), ("tombstone", "lifts")))]


def _is_tombstone(value: object) -> bool:
    if not isinstance(value, list):
        return False
    if [type(part) for part in value] != [str, int, int]:
        return False
    _, length, opening = value
    return _is_number(length) and _is_number(opening)


def withdrawals(store: Store) -> dict[str, float]:
    """When each id was last deleted with no tombstone, as by an undo. A later addition must be dated after that."""
    deletions = (record for record in read(store, ("delete",)) if record["op"] == "delete")
    return {record["id"]: record["at"] for record in deletions if "tombstone" not in record}
