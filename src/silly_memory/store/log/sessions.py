"""One summary line for each recent session, in 1.0's `sessions.jsonl`."""

from __future__ import annotations

from datetime import datetime, timezone

from silly_memory.store.bank import layout
from silly_memory.store.log import requests
from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from silly_memory.store.home import HeldLock, Store
    from silly_memory.store.types import Event
    from silly_memory.system.jsonl import Record

FILE = layout.SESSIONS
KEPT = 200
LONGEST_PROMPT = 120
COUNTED = {"edit": "edits", "command": "commands", "prompt": "prompts"}


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, timezone.utc).isoformat(timespec="microseconds")


def moment(text: object) -> float | None:
    """The Unix time of an ISO 8601 date or time; one without a zone is local."""
    written = str(text).strip().replace("Z", "+00:00")
    try:
        return datetime.fromisoformat(written).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def read(store: Store) -> list[Record]:
    """Oldest first."""
    found = []
    for record in jsonl.read(store.file(FILE)):
        session = {name: value for name, value in record.items() if _fits(name, value)}
        last_activity = moment(session.get("last_activity"))
        if last_activity and jsonl.is_time(last_activity):
            found.append(session)
    return found


def _fits(name: str, value: object) -> bool:
    expected = int if name in COUNTED.values() else str
    return type(value) is expected


def oldest_first(sessions: Iterable[Record]) -> list[Record]:
    return sorted(sessions, key=lambda session: str(session["last_activity"]))


def save(store: Store, sessions: list[Record]) -> None:
    """Where there are too many, scripted runs are the first to go."""
    by_worth = sorted(oldest_first(sessions), key=lambda session: session.get("run_by") != "script")
    files.write(store.file(FILE), jsonl.dump(oldest_first(by_worth[-KEPT:])), durable=False)


def summarise(held: HeldLock, events: list[Event], taught: Container[str]) -> None:
    save(held.store, with_events(held.store, events, taught))


def with_events(store: Store, events: Iterable[Event], taught: Container[str] = ()) -> list[Record]:
    """Oldest first. A title is the first real request that `taught` no fact, which the pack would say twice."""
    sessions = {}
    seen_until = {}
    for session in read(store):
        name = (session.get("source"), session.get("conversation_id"))
        sessions[name] = session
        seen_until[name] = session["last_activity"]
    for event in events:
        name = (event["tool"], event["session"])
        when = iso(event["at"])
        if not event["session"] or when <= seen_until.get(name, ""):
            continue
        if name not in sessions:
            sessions[name] = {"source": event["tool"], "conversation_id": event["session"], "started": when}
        _add_event(sessions[name], event, when, taught)
    return oldest_first(sessions.values())


def _add_event(session: Record, event: Event, when: str, taught: Container[str]) -> None:
    session["last_activity"] = when
    kind = event["kind"]
    if counter := COUNTED.get(kind):
        session[counter] = session.get(counter, 0) + 1
    if kind == "prompt":
        session["run_by"] = "script" if event.get("unattended") else "person"
    if kind == "prompt" and event["id"] not in taught:
        text = event.get("text", "")
        if requests.is_real(text):
            one_line = " ".join(requests.readable(text).split())
            session.setdefault("first_prompt", one_line[:LONGEST_PROMPT])
    if kind == "end":
        session["ended"] = when
