"""The trail of each recent session: the few of its events that say where it stopped, in `trails/SESSION.jsonl`.

A file's time is that of its last work, so the newest session is found without reading the others.
That of a script's run is put back by a week, so that any number of them cannot hide a person's work.
"""

from __future__ import annotations

import os
import time

from silly_memory.store.fact import DAY
from silly_memory.store.log import events, requests
from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterator

    from silly_memory.store.home import HeldLock, Store
    from silly_memory.store.types import Event
    from silly_memory.system.jsonl import Record

FOLDER = "trails"
DAYS_KEPT = 14
SCRIPTS_SET_BACK = 7 * DAY
MOST_REQUESTS = 5
MOST_FILES = 10
MOST_PLAN_CHANGES = 150
LAST_EVENTS = 10  # kept whatever they are: they show whether it is running, and what it was trying
LONGEST_STATEMENT = 160  # characters
LONGEST_COURTESY = 80  # characters
OPENING = 20  # characters of a prompt in which "remember" asks for a fact to be kept
LARGEST_UNLEARNED = 2_000_000  # bytes
KINDS = ("start", "prompt", "reply", "edit", "command", "plan", "end")


def paths(store: Store) -> list[str]:
    names = files.names(store.file(FOLDER), ".jsonl")
    return [store.file(FOLDER, name) for name in names]


def _path(store: Store, session: str) -> str:
    return store.file(FOLDER, f"{files.safe_name(session)}.jsonl")


def read(store: Store, session: str) -> list[Event]:
    return events.read(_path(store, session))


def by_session(happened: list[Event]) -> dict[str, list[Event]]:
    found: dict[str, list[Event]] = {}
    for event in happened:
        if event["session"] and event["kind"] in KINDS and "speaker" not in event:
            found.setdefault(event["session"], []).append(event)
    return found


def extend(held: HeldLock, happened: list[Event], stated_facts: Container[str]) -> None:
    """`stated_facts` has the ids of the prompts that did so."""
    for session, new in by_session(happened).items():
        trail = read(held.store, session)
        for event in new:
            if event["id"] in stated_facts:
                event = _without_fact(event)
            trail.append(event)
        trail = _thinned(trail)
        path = _path(held.store, session)
        if _is_recent(trail):
            files.write(path, jsonl.dump(trail), durable=False)
            at = _file_time(trail)
            os.utime(path, (at, at))


def rewrite(held: HeldLock, change: Callable[[list[Record]], list[Record]]) -> None:
    for path in paths(held.store):
        at = _modified(path)
        events.rewrite(held, path, change)
        if os.path.exists(path):
            os.utime(path, (at, at))


def _without_fact(event: Event) -> Event:
    """A prompt that was only there to state a fact is no request, and the pack tells that fact while it holds."""
    text = event.get("text", "")
    asks_to_remember = "remember" in text[:OPENING].lower()
    is_one_statement = len(text) <= LONGEST_STATEMENT and ". " not in text
    if event["kind"] == "prompt" and (asks_to_remember or is_one_statement):
        event = event.copy()
        event["text"] = ""
    return event


def last_work(trail: list[Event]) -> float:
    """Opening or closing a session is no work."""
    times = [event["at"] for event in trail if event["kind"] not in ("start", "end")]
    return max(times, default=0.0)


def is_scripted(trail: list[Event]) -> bool:
    prompts = of_kind(trail, "prompt")
    return bool(prompts) and all(prompt.get("unattended") for prompt in prompts)


def _file_time(trail: list[Event]) -> float:
    return last_work(trail) - (SCRIPTS_SET_BACK if is_scripted(trail) else 0)


def _is_recent(trail: list[Event]) -> bool:
    return last_work(trail) > time.time() - DAYS_KEPT * DAY


def newest_first(store: Store) -> Iterator[list[Event]]:
    """Every recent trail, with the events that still wait for the worker."""
    waiting = {}
    for session, happened in by_session(unlearned(store)).items():
        waiting[_path(store, session)] = happened
    times = {path: _modified(path) for path in paths(store)}
    for path, happened in waiting.items():
        times[path] = max(times.get(path, 0.0), _file_time(happened))
    for path in sorted(times, key=lambda path: times[path], reverse=True):
        trail = _thinned(events.read(path) + waiting[path]) if path in waiting else events.read(path)
        if _is_recent(trail):
            yield trail


def current(store: Store, session: str) -> list[Event]:
    learned = read(store, session)
    waiting = by_session(unlearned(store))
    return _thinned(learned + waiting.get(session, []))


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except FileNotFoundError:
        return 0.0


def unlearned(store: Store) -> list[Event]:
    """The newest of the events that wait for the worker."""
    found: list[Event] = []
    size = 0
    for part in reversed(events.unlearned(store)):
        data = files.read_bytes(part)[-LARGEST_UNLEARNED:]
        found = events.parse(data.splitlines()) + found
        size += len(data)
        if size >= LARGEST_UNLEARNED:
            break
    return found


def _thinned(happened: list[Event]) -> list[Event]:
    distinct = {event["id"]: event for event in happened}
    ordered = sorted(distinct.values(), key=lambda event: event["at"])
    prompts = of_kind(ordered, "prompt")
    asked = real_requests(ordered)
    kept = [
        *prompts[:1],
        *prompts[-1:],
        *asked[:1],
        *asked[-MOST_REQUESTS:],
        *last_replies(ordered),
        *_current_plan(ordered),
        *_last_edits(ordered)[:MOST_FILES],
        *_last_failure(ordered),
        *ordered[-LAST_EVENTS:],
    ]
    kept_ids = {event["id"] for event in kept}
    return [event for event in ordered if event["id"] in kept_ids]


def of_kind(trail: list[Event], kind: str) -> list[Event]:
    return [event for event in trail if event["kind"] == kind]


def real_requests(trail: list[Event]) -> list[Event]:
    return [event for event in of_kind(trail, "prompt") if requests.is_real(event.get("text", ""))]


def last_replies(trail: list[Event]) -> list[Event]:
    """The last reply. If that is only a courtesy, the one that answered the last real request comes before it."""
    replies = of_kind(trail, "reply")
    if not replies:
        return []
    *earlier, last = replies
    if not _is_courtesy(last):
        return [last]
    if asked := real_requests(trail):
        last_request = asked[-1]
        earlier = [reply for reply in earlier if reply["at"] >= last_request["at"]]
    for reply in reversed(earlier):
        if not _is_courtesy(reply):
            return [reply, last]
    if earlier:
        return [earlier[0], last]
    return [last]


def _is_courtesy(reply: Event) -> bool:
    return len(reply.get("text", "")) <= LONGEST_COURTESY


def _last_edits(trail: list[Event]) -> list[Event]:
    """One for each file, newest first."""
    by_path: dict[str, Event] = {}
    for edit in reversed(of_kind(trail, "edit")):
        by_path.setdefault(edit.get("path", ""), edit)
    return list(by_path.values())


def _current_plan(trail: list[Event]) -> list[Event]:
    """The last whole plan, and the changes to its steps since."""
    changes: list[Event] = []
    for change in of_kind(trail, "plan"):
        is_whole_plan = not change.get("step")
        if is_whole_plan:
            changes.clear()
        changes.append(change)
    return changes[-MOST_PLAN_CHANGES:]


def _last_failure(trail: list[Event]) -> list[Event]:
    """The last command that failed, followed by its next run if that worked."""
    failure = None
    rerun = None
    for run in of_kind(trail, "command"):
        if run.get("failed"):
            failure = run
            rerun = None
        elif failure and not rerun and run.get("command") == failure.get("command"):
            rerun = run
    return [run for run in (failure, rerun) if run]
