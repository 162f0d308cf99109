"""Each session as the page needs it: all that history still holds, and those that only the summary file keeps."""

from __future__ import annotations

from collections import Counter, defaultdict

from silly_memory.store.home import Store
from silly_memory.store.log import requests, sessions, skim
from silly_memory.system.jsonl import Record

MOST_REQUESTS = 30  # of a session, for the search
LONGEST_REQUEST = 160


class SessionTally:
    def __init__(self) -> None:
        self.times: list[float] = []
        self.kinds: list[str] = []
        self.prompts: list[skim.Head] = []


def newest_first(store: Store, most: int) -> tuple[list[Record], int]:
    """The latest `most`, and how many more there are."""
    tallies: dict[tuple[str, str], SessionTally] = defaultdict(SessionTally)
    for head in skim.heads(store, ("reply", *sessions.COUNTED)):
        if head.session:
            tally = tallies[head.tool, head.session]
            tally.times.append(head.at)
            tally.kinds.append(head.kind)
            if head.kind == "prompt" and len(tally.prompts) < MOST_REQUESTS:
                tally.prompts.append(head)
    entries = {name: _counted(*name, tally) for name, tally in tallies.items()}
    for summary in map(_summarised, sessions.read(store)):
        entry = entries.setdefault((summary["tool"], summary["id"]), summary)
        if summary["started"] < entry["started"] and summary["ended"] >= entry["ended"]:
            entry.update(summary)  # its start has expired from history
    latest = sorted(entries, key=lambda name: entries[name]["started"], reverse=True)[:most]
    for name in latest:
        _add_requests(entries[name], tallies[name].prompts)
    return [entries[name] for name in latest], len(entries) - len(latest)


def _counted(tool: str, session: str, tally: SessionTally) -> Record:
    kinds = Counter(tally.kinds)
    counts = {name: kinds[kind] for kind, name in sessions.COUNTED.items()}
    return {"id": session, "tool": tool, "started": min(tally.times), "ended": max(tally.times), **counts}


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


def _add_requests(entry: Record, prompts: list[skim.Head]) -> None:
    entry["requests"] = [requests.readable(head.text())[:LONGEST_REQUEST] for head in prompts]
    if not entry.get("title"):
        entry["title"] = next(filter(requests.is_real, entry["requests"]), None)
