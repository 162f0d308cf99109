"""1.0's events take the present shape, and its other logs are redacted again."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from silly_memory.privacy.paths import DEFAULT_DENYLIST, denied, mentions_denied
from silly_memory.privacy.redact import redact
from silly_memory.store.fact import digest
from silly_memory.store.home import Store, user_home
from silly_memory.store.log import events, sessions, texts
from silly_memory.store.types import Event
from silly_memory.system import Lock, files, jsonl

if TYPE_CHECKING:
    from silly_memory.system.jsonl import Record

SEALED = "events-1.0.jsonl"
# hook: (kind, {our field: the payload's})
KINDS = {
    "beforeSubmitPrompt": ("prompt", {"text": "prompt"}),
    "afterAgentResponse": ("reply", {"text": "text"}),
    "afterFileEdit": ("edit", {"path": "file_path"}),
    "afterShellExecution": ("command", {"command": "command", "output": "output"}),
    "sessionStart": ("start", {}),
    "sessionEnd": ("end", {}),
}


def convert(store: Store) -> None:
    _convert_events(store)
    paths = [store.file("observations.md")]
    for name in files.names(store.file("observations-archive")):
        paths.append(store.file("observations-archive", name))
    for path in filter(os.path.isfile, paths):
        text = files.read_bytes(path).decode(errors="replace")
        redacted = [redact(line.rstrip("\n")) + "\n" for line in text.splitlines(keepends=True)]
        files.update(path, "".join(redacted))
    if cleaned := [texts.changed(session, redact) for session in sessions.read(store)]:
        sessions.save(store, cleaned)


def _convert_events(store: Store) -> None:
    """Hooks go on appending meanwhile, so the log is first moved aside. Pending parts have fixed names."""
    sealed = store.file(SEALED)
    live = events.live(store)
    if not os.path.exists(sealed) and any(map(_is_old, jsonl.read(live))):
        with Lock(store.file(".events.lock"), events.SEAL_SECONDS):
            os.rename(live, sealed)
    records = jsonl.read(sealed)
    observed_count = _count_observed(store, records)
    observed = _dropped_turns(store, records) + _converted(records[:observed_count])
    if observed:
        known_ids = events.ids(store)
        new = [event for event in observed if event["id"] not in known_ids]
        events.keep(store, new, durable=True)
    pending = _converted(records[observed_count:])
    for start in range(0, len(pending), events.PART_EVENTS):
        part = store.file("events", events.NEW, f"0-{start:09}.jsonl")
        batch = pending[start : start + events.PART_EVENTS]
        files.write(part, jsonl.dump(batch))
    files.remove(store.file("ai-text-log.jsonl"))
    files.remove(sealed)


def _is_old(record: Record) -> bool:
    return "hook" in record


def _count_observed(store: Store, records: list[Record]) -> int:
    """How many of them, from the first, 1.0 had already learned from."""
    state = jsonl.read_state(store.file(".observer_state.json"))
    last_id = state.get("last_event_id")
    if not last_id:
        return 0
    for count, record in enumerate(records, start=1):
        if record.get("id") == last_id:
            return count
    return 0


def _dropped_turns(store: Store, records: list[Record]) -> list[Event]:
    """1.0 trimmed its events, but never its log of replies."""
    times = [sessions.moment(record.get("ts")) for record in records]
    oldest = min(filter(None, times), default=time.time())
    turns = []
    for log in jsonl.read(store.file("ai-text-log.jsonl")):
        logged_at = sessions.moment(log.get("ts")) or 0
        if logged_at >= oldest:
            continue
        payload = {**log, "text": log.get("response_text")}
        for hook in ("beforeSubmitPrompt", "afterAgentResponse"):
            turns.append({**log, "id": f"{log.get('id')} {hook}", "hook": hook, "payload": payload})
    return _converted(turns)


def _converted(records: list[Record]) -> list[Event]:
    converted = [_event(record) if _is_old(record) else record for record in records]
    return events.valid(converted)


def _event(old: Record) -> Record:
    """Empty for an event that says nothing worth keeping."""
    hook = str(old["hook"])
    if hook not in KINDS:
        return {}
    kind, old_names = KINDS[hook]
    fields = _text_fields(old.get("payload"), old_names)
    if old_names and not fields:
        return {}
    if denied(fields.get("path", ""), DEFAULT_DENYLIST, user_home()):
        return {}
    if mentions_denied(fields.get("command", ""), "/", DEFAULT_DENYLIST, user_home()):
        fields.pop("output", None)
    return {
        "id": digest(str(old.get("id"))),
        "at": sessions.moment(old.get("ts")),
        "kind": kind,
        "tool": str(old.get("source") or ""),
        "session": str(old.get("conversation_id") or ""),
        **fields,
    }


def _text_fields(payload: object, old_names: dict[str, str]) -> dict[str, str]:
    if not isinstance(payload, dict):
        return {}
    fields = {}
    for name, old_name in old_names.items():
        text = payload.get(old_name)
        if text and isinstance(text, str):
            fields[name] = redact(text)[: events.LONGEST[name]]
    return fields
