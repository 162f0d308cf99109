"""The event log. Hooks append to a live file; everything else works on sealed parts.

    events.jsonl             live
    events/new/*.jsonl       sealed or spooled, not yet learned from
    events/model/*.jsonl     waiting for the work that needs the model
    events/YYYY-MM-DD.jsonl  learned from, by the day they arrived

`store/types.py` describes an event.
"""

from __future__ import annotations

import os
import time

from silly_memory.errors import BusyError
from silly_memory.system import Lock, files, jsonl, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator

    from typing_extensions import TypeGuard, Unpack

    from silly_memory.store.home import HeldLock, Store
    from silly_memory.store.types import Event, EventFields, EventKind
    from silly_memory.system.jsonl import Record

TURNS = ("prompt", "reply")
LONGEST = {"text": 8000, "command": 2000, "output": 1000, "path": 1000}
NEW = "new"
MODEL = "model"
# The ids of ingested events start so. No hook's does: theirs are hexadecimal.
INGESTED = "in"
COPIED = "inx"
INGESTED_DIGITS = 14
APPEND_SECONDS = 0.02
SEAL_SECONDS = 1.0
PART_EVENTS = 500
BATCH_BYTES = 1 << 20


def new(kind: EventKind, tool: str = "", session: str = "", **fields: Unpack[EventFields]) -> Event:
    at = round(time.time(), 6)
    return {"id": os.urandom(8).hex(), "at": at, "kind": kind, "tool": tool, "session": session, **fields}


def ingested_id(identity: str, *, is_copy: bool = False) -> str:
    from silly_memory.store.fact import digest

    return (COPIED if is_copy else INGESTED) + digest(identity)[:INGESTED_DIGITS]


def live(store: Store) -> str:
    return store.file("events.jsonl")


def append(store: Store, events: list[Event]) -> None:
    try:
        with Lock(store.file(".events.lock"), APPEND_SECONDS, shared=True):
            files.append(live(store), jsonl.dump(events))
    except BusyError:
        spool(store, events)


def spool(store: Store, events: list[Event], queue: str = NEW, size: int = PART_EVENTS) -> None:
    """Write `events` as parts of their own, which needs no lock."""
    for start in range(0, len(events), size):
        batch = events[start : start + size]
        files.write(_part_name(store, queue), jsonl.dump(batch), durable=False)


def _part_name(store: Store, queue: str) -> str:
    return store.file("events", queue, f"{time.time_ns()}-{os.urandom(3).hex()}.jsonl")


def seal(held: HeldLock) -> None:
    """Turn the live file into a waiting part, unless it is still 1.0's."""
    store = held.store
    path = live(store)
    has_events = os.path.exists(path) and os.path.getsize(path) > 0
    if has_events and store.format() > 1:
        os.makedirs(store.file("events", NEW), exist_ok=True)
        with Lock(store.file(".events.lock"), SEAL_SECONDS):
            native.replace(path, _part_name(store, NEW))


def waiting(store: Store, queue: str = NEW) -> list[str]:
    names = files.names(store.file("events", queue), ".jsonl")
    return [store.file("events", queue, name) for name in names]


def days(store: Store) -> list[str]:
    names = files.names(store.file("events"), ".jsonl")
    return [store.file("events", name) for name in names]


def parts(store: Store) -> list[str]:
    """Every sealed part."""
    return [*days(store), *waiting(store), *waiting(store, MODEL)]


def unlearned(store: Store) -> list[str]:
    """The files of events not yet learned from. The live one may be missing."""
    return [*waiting(store), live(store)]


def _in_order_of_arrival(store: Store) -> list[str]:
    return [*days(store), *unlearned(store)]


def backlog(store: Store) -> int:
    """Bytes of events not yet learned from."""
    total = 0
    for path in unlearned(store):
        try:
            total += os.path.getsize(path)
        except (FileNotFoundError, NotADirectoryError):
            continue
    return total


def valid(records: list[Record]) -> list[Event]:
    return [record for record in records if _is_event(record)]


def _is_event(record: Record) -> TypeGuard[Event]:
    for name in ("id", "kind", "tool", "session"):
        if not isinstance(record.get(name), str):
            return False
    for name in (*LONGEST, "speaker", "ref"):
        if not isinstance(record.get(name, ""), str):
            return False
    return jsonl.is_time(record.get("at"))


def parse(lines: Iterable[bytes]) -> list[Event]:
    return valid(list(jsonl.parse(lines)))


def read(part: str) -> list[Event]:
    return valid(jsonl.read(part))


def file_away(held: HeldLock, part: str, events: list[Event]) -> None:
    """Move a part that was learned from into today's file."""
    keep(held.store, events)
    files.remove(part)


def keep(store: Store, events: list[Event], durable: bool = False) -> None:
    """Add `events` to today's file, where they are history and teach nothing."""
    from silly_memory.store import clock

    if events:
        os.makedirs(store.file("events"), exist_ok=True)
        todays_file = store.file("events", f"{clock.today(store)}.jsonl")
        files.append(todays_file, jsonl.dump(events), durable=durable)


def ids(store: Store) -> set[str]:
    found: set[str] = set()
    for part in _in_order_of_arrival(store):
        found.update(event["id"] for event in read(part))
    return found


def rewrite(held: HeldLock, part: str, change: Callable[[list[Record]], list[Record]]) -> None:
    """Pass a sealed part of the locked store through `change`."""
    before = jsonl.read(part)
    after = change(before)
    if not after:
        files.remove(part)
    elif after != before:
        files.write(part, jsonl.dump(after))


def latest(store: Store, limit: int) -> list[Event]:
    found: list[Event] = []
    for part in reversed(_in_order_of_arrival(store)):
        found = parse(_last_lines(part, 2 * limit)) + found  # some may be torn
        if len(found) >= limit:
            break
    return found[-limit:]


def _last_lines(part: str, count: int) -> list[bytes]:
    size = BATCH_BYTES
    try:
        with native.open_to_read(part) as file:
            while True:
                start = file.seek(max(0, files.size(part) - size))
                lines = file.readlines()
                if start == 0 or len(lines) > count:
                    return lines[-count:]
                size *= 4
    except (FileNotFoundError, NotADirectoryError):
        return []


def stream(store: Store, kinds: Container[str], holding: bytes = b"") -> Iterator[Event]:
    """Every event of these kinds in order of arrival, learned from or not, without holding them in memory.

    Lines that lack the bytes `holding` are not even parsed.
    """
    for part in _in_order_of_arrival(store):
        try:
            with open(part, "rb") as file:
                while lines := file.readlines(BATCH_BYTES):
                    wanted = [line for line in lines if holding in line]
                    yield from (event for event in parse(wanted) if event["kind"] in kinds)
        except FileNotFoundError:
            continue
