"""A period's sessions, each with what was asked and how it ended."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypedDict

from silly_memory.recall import gist, hits, period
from silly_memory.recall.hit_text import one_line
from silly_memory.recall.request import RecallRequest
from silly_memory.recall.scope import SearchScope
from silly_memory.records import Hit
from silly_memory.store.fact import day
from silly_memory.store.index.search import Filter
from silly_memory.store.index.turn_index import Turn, TurnIndex
from silly_memory.store.log import requests
from silly_memory.store.project import Project

OF_A_PERIOD = 50
LATEST = 10
LONGEST_ASKED = 160  # characters
LONGEST_ENDED = 200
MOST_FILES = 20
COURTESY = 80  # characters; a shorter reply to small talk only returns it
ABOUT_FACTS = ("decid", "learn")


class SessionRecord(TypedDict):
    id: str  # of the prompt that is quoted
    session: str
    tool: str
    started: str  # in local time, to the minute
    date: str  # of its last turn
    asked: str
    ended: str
    branch: str
    files: list[str]
    scripted: bool
    project: str  # its folder, where several projects are listed
    resume: str


def of_period(
    project: Project, when: str, only: Filter, everywhere: bool, limit: int | None, notice: Callable[[str], None]
) -> list[SessionRecord]:
    """Oldest first."""
    if when.strip():
        named = period.parse(when) or period.named_in(when) or period.required(when)
        only = only.between(named.start, named.end)
    usual = OF_A_PERIOD if only.since or only.until else LATEST
    found = sessions(SearchScope(project, "history", everywhere), only, limit or usual, notice)
    if not found:
        notice("No session was recorded then." if only.since or only.until else "No session has been recorded.")
    return sorted(found, key=lambda session: session["started"])


def sessions(scope: SearchScope, only: Filter | None, limit: int, notice: Callable[[str], None]) -> list[SessionRecord]:
    """Newest first, and scripted runs last. Of a session that outlasts the period, the part within it."""
    listed = [(*session, index) for index in scope.histories for session in index.sessions(only)]
    listed.sort(key=lambda session: (session[2], -session[0]))
    found: list[SessionRecord] = []
    for place, (_, name, is_scripted, index) in enumerate(listed):
        if len(found) == limit:
            notice(f"{len(listed) - place} more sessions are left out; raise the limit, or name a shorter time.")
            break
        turns = index.of_session(name, only)
        if record := _record(index, scope.current(turns), bool(is_scripted), scope.roots.get(index.store.id, "")):
            found.append(record)
    return found


def _record(index: TurnIndex, turns: list[Turn], is_scripted: bool, project: str) -> SessionRecord | None:
    """None for one in which nothing was asked or done."""
    spoken = [turn for turn in turns if turn.speaker != "assistant"]
    asked = next((turn for turn in spoken if requests.is_real(turn.text)), None)
    ending = _ending(turns)
    first = asked or next(iter(spoken), ending)
    if not first or not (asked or ending):
        return None
    return {
        "id": first.id,
        "session": first.session,
        "tool": first.tool,
        "started": time.strftime("%Y-%m-%d %H:%M", time.localtime(turns[0].at)),
        "date": day(turns[-1].at),
        "asked": one_line(requests.readable(first.text), LONGEST_ASKED) if spoken else "",
        "ended": one_line(" ".join(gist.paragraphs(ending.text)[:3]), LONGEST_ENDED) if ending else "",
        "branch": " then ".join(index.branches(first.session)),
        "files": index.files(first.session)[:MOST_FILES],
        "scripted": is_scripted,
        "project": project,
        "resume": "",
    }


def _ending(turns: list[Turn]) -> Turn | None:
    """The last reply that is more than a courtesy. A reply gives its point first."""
    ending = None
    follows_request = False
    for turn in turns:
        if turn.speaker != "assistant":
            follows_request = requests.is_real(turn.text)
        elif follows_request or len(turn.text) > COURTESY:
            ending = turn
    return ending


def as_hits(scope: SearchScope, request: RecallRequest, limit: int) -> list[Hit]:
    """For a query that names only a time: its sessions, and the facts that were saved then."""
    only = request.in_period()
    saved = sorted((fact for bank in scope.banks for fact in bank.latest(limit, only)), key=lambda fact: -fact.created)
    naming = []
    if request.period and request.period.names():  # "on Friday" may be what a fact says
        naming = [fact for bank in scope.banks for fact in bank.containing(request.text, limit, request.only)]
    leading = naming + saved if any(term in ABOUT_FACTS for term in request.terms) else naming
    facts = {}
    for fact in leading + saved:
        facts[fact.id] = hits.of_fact(fact)
        if project := scope.roots.get(fact.store):
            facts[fact.id]["project"] = project
    found = [facts.pop(fact_id) for fact_id in dict.fromkeys(fact.id for fact in leading)]
    found += map(_as_hit, sessions(scope, only, limit, request.notice))
    found += facts.values()
    if not found:
        request.notice("Nothing was said or saved then.")
    return found[:limit]


def _as_hit(session: SessionRecord) -> Hit:
    hit: Hit = {
        "id": session["id"],
        "type": "turn",
        "text": " → ".join(filter(None, (session["asked"], session["ended"]))),
        "ref": None,
        "date": session["date"],
        "speaker": "session",
        "scope": "workspace",
        "session": session["session"],
        "tool": session["tool"],
        "branch": session["branch"],
        "files": session["files"],
    }
    if session["project"]:
        hit["project"] = session["project"]
    return hit
