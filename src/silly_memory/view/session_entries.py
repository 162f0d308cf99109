"""Each session as the page needs it: all that history still holds, and those that only the summary file keeps."""

from __future__ import annotations

from silly_memory.store.home import Store
from silly_memory.store.index.prompts import Prompts
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events, requests, sessions
from silly_memory.system.jsonl import Record

MOST_REQUESTS = 30  # of a session, for the search
LONGEST_REQUEST = 160


def newest_first(store: Store, most: int) -> tuple[list[Record], int]:
    """The latest `most`, and how many more there are."""
    prompts = Prompts(TurnIndex(store).read())
    entries = {entry["id"]: entry for entry in prompts.sessions()}
    waiting = [event for part in events.unlearned(store) for event in events.read(part)]
    for summary in map(_summarised, sessions.with_events(store, waiting)):
        entry = entries.setdefault(summary["id"], summary)
        if summary["started"] <= entry["started"] and summary["ended"] >= entry["ended"]:
            entry.update(summary)  # history has lost its start, or does not yet have its end
    latest = sorted(entries.values(), key=lambda entry: entry["started"], reverse=True)[:most]
    for entry in latest:
        asked = prompts.opening(entry["id"], MOST_REQUESTS)
        entry["requests"] = [requests.readable(text)[:LONGEST_REQUEST] for text in asked]
        entry["title"] = entry.get("title") or next(filter(requests.is_real, entry["requests"]), None)
    return latest, len(entries) - len(latest)


def _summarised(summary: Record) -> Record:
    ended = sessions.moment(summary["last_activity"])
    return {
        "id": summary.get("conversation_id"),
        "tool": summary.get("source"),
        "title": summary.get("first_prompt"),
        "started": sessions.moment(summary.get("started")) or ended,
        "ended": ended,
        **{name: summary.get(name, 0) for name in sessions.COUNTED.values()},
    }
