"""The append-only record of what happened to each id. It holds no fact text.

A record is {at, id, op} and the ledger fields that the operation set. Replaying the records in time order gives
each id's state, whatever order they were written in, so two ledgers merge by union.
"""

from __future__ import annotations

from silly_memory.store import files, jsonl, layout
from silly_memory.store.fact import LEDGER_FIELDS, STATUSES, Fact
from silly_memory.store.tombstones import Tombstone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.home import Store
    from silly_memory.store.jsonl import Record

DELETED = "deleted"
SHAPES = {name: str if isinstance(getattr(Fact, name), str) else (int, float) for name in LEDGER_FIELDS}


def read(store: Store) -> list[Record]:
    """Distinct records, oldest first; ties are broken by the line itself, so every replica agrees."""
    lines = sorted(set(files.read_bytes(store.file(layout.LEDGER)).splitlines()))
    return sorted(filter(_whole, jsonl.parse(lines)), key=lambda record: record["at"])


def _whole(record: Record) -> bool:
    named = isinstance(record.get("id"), str) and isinstance(record.get("op"), str)
    shaped = all(isinstance(value, SHAPES[name]) for name, value in record.items() if name in SHAPES)
    return named and shaped and isinstance(record.get("at"), (int, float)) and record.get("status", "active") in STATUSES


def append(store: Store, records: list[Record]) -> None:
    if records:
        files.append(store.file(layout.LEDGER), jsonl.dump(records), durable=True)


def states(records: list[Record]) -> dict[str, Record]:
    """The ledger fields of each id. A deleted id stays deleted until it is added again."""
    found: dict[str, Record] = {}
    for record in records:
        state = found.setdefault(record["id"], {})
        if record["op"] == "delete":
            state.clear()
            state["status"] = DELETED
        elif state.get("status") != DELETED or record["op"] == "add":
            state.update((name, value) for name, value in record.items() if name in SHAPES)
        state["changed"] = record["at"]
    return found


def tombstones(records: list[Record]) -> list[Tombstone]:
    """The deletions that nobody has lifted by saying the fact again."""
    standing: dict[str, Tombstone] = {}
    for record in records:
        stone = record.get("tombstone")
        if isinstance(stone, list) and [type(part) for part in stone] == [str, int, int]:
            standing[stone[0]] = Tombstone(stone[0], stone[1], stone[2], record["at"])
        standing.pop(str(record.get("lifts")), None)
    return list(standing.values())
