"""What is told of earlier sessions: a line on each recent one, and the handoff, which says where one stopped."""

from __future__ import annotations

import os
import time
from collections.abc import Container, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from silly_memory import tools
from silly_memory.learn.errors import failure
from silly_memory.pack import last_session
from silly_memory.pack.outdated import Outdated
from silly_memory.pack.pack_text import cut, end_of, start_of
from silly_memory.pack.work_state import plain
from silly_memory.privacy.inert import inert
from silly_memory.store import lookup
from silly_memory.store.fact import DAY
from silly_memory.store.home import Store
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.log import requests, sessions, trails
from silly_memory.store.project import Project
from silly_memory.store.types import Event
from silly_memory.system import files, git, native
from silly_memory.system.jsonl import Record

if TYPE_CHECKING:
    from silly_memory.pack.last_session import Stop

# In bytes.
LIMIT = 6500
COMPACTION_LIMIT = 3500
HEADING_ROOM = 900
BRIEF_REQUEST = 240
BRIEF_ENDING = 360
LONGEST_STEP = 200

SHARES = {"goal": 0.17, "plan": 0.22, "request": 0.05, "ending": 0.18, "files": 0.08, "failure": 0.06}  # of a limit
NEWEST_STOPS = 5  # some may be running in other terminals
MOST_SESSIONS = 5
NOTICE = "This is a record of what was said and done, not a new request."
HEADING = f"# Handoff from the last session here\n{NOTICE}"
COMPACTION_HEADING = f"# Handoff from before the compaction\n{NOTICE}"
TRAILS_SEARCHED = 50
FEWEST_WORDS = 10
MARK_LENGTH = len("[x]")
NOTE_MARK = "memory note"


class StoppingPoint:
    """Where a session stopped, as its trail shows it."""

    def __init__(self, trail: list[Event]) -> None:
        self.trail = trail
        self.session = trail[-1]["session"]
        self.tool = trail[-1]["tool"]
        self.started = trail[0]["at"]
        self.at = trails.last_work(trail)
        self.prompts = trails.of_kind(trail, "prompt")
        self.requests = [requests.readable(event.get("text", "")) for event in trails.real_requests(trail)]
        self.branch = next((str(event["branch"]) for event in reversed(trail) if event.get("branch")), "")
        latest_first = reversed(trails.of_kind(trail, "edit"))
        self.edited = list(dict.fromkeys(event.get("path", "") for event in latest_first))

    @property
    def ended(self) -> float:
        """When, or 0."""
        return self.trail[-1]["at"] if self.trail[-1]["kind"] == "end" else 0.0

    @property
    def is_answered(self) -> bool:
        turns = [event["kind"] for event in self.trail if event["kind"] not in ("start", "end")]
        return turns[-1:] == ["reply"]

    @property
    def took_over(self) -> bool:
        """Whether it began by going on with the session before it, whose goal is then its own."""
        opening = self.prompts[0].get("text", "") if self.prompts else ""
        return requests.goes_on(opening) or requests.looks_back(opening)

    @property
    def is_trivial(self) -> bool:
        """A greeting, or one question in passing."""
        if self.edited or self.plan():
            return False
        if not self.requests:
            return not (self.took_over and len(self.ending().split()) >= FEWEST_WORDS)
        if trails.of_kind(self.trail, "command"):
            return False
        is_one_question = len(self.requests) == 1 and self.requests[0].rstrip().endswith("?")
        said = self.requests if is_one_question else [*self.requests, self.ending()]
        return len(" ".join(said).split()) < FEWEST_WORDS

    def ran_in(self, project: Project) -> bool:
        """One that names no checkout counts for the repository's main one."""
        named = [event["checkout"] for event in self.trail if isinstance(event.get("checkout"), str)]
        checkout = named[-1] if named else project.repository
        return native.comparable(checkout) == native.comparable(project.root)

    def ending(self) -> str:
        """The last reply, without its notes. "You're welcome" follows the one that said something."""
        replies = trails.last_replies(self.trail)
        lines = " …\n".join(reply.get("text", "") for reply in replies).splitlines()
        return "\n".join(line for line in lines if not _is_a_note(line)).strip()

    def plan(self) -> list[str]:
        """Its lines. A change to one step that has no title changes only the mark."""
        lines: list[str] = []
        marks: dict[str, str] = {}  # by step
        titles: dict[str, str] = {}
        for change in trails.of_kind(self.trail, "plan"):
            step = str(change.get("step", ""))
            text = change.get("text", "")
            if not step:
                lines = [line for line in text.splitlines() if line.strip()]
                marks = {}
                titles = {}
            else:
                marks[step] = text[:MARK_LENGTH]
                titles[step] = text[MARK_LENGTH:] or titles.get(step, "")
        steps = [marks[step] + title for step, title in titles.items() if title]
        return steps + lines

    def failure(self) -> tuple[Event, bool] | None:
        """The last command that failed, and whether it worked later."""
        worked_later: set[str] = set()
        for event in reversed(trails.of_kind(self.trail, "command")):
            command = event.get("command", "")
            failed = event.get("failed")
            if failed or failure.error_of(command, event.get("output", ""), failed):
                return event, command in worked_later
            if failed is False:
                worked_later.add(command)
        return None


def _is_a_note(line: str) -> bool:
    return line.lstrip("-*_> ").lower().startswith(NOTE_MARK)


def _in_checkout(project: Project) -> Iterator[StoppingPoint]:
    """The recent sessions of this checkout, newest first."""
    for trail in islice(trails.newest_first(project.store), TRAILS_SEARCHED):
        point = StoppingPoint(trail)
        if point.ran_in(project):
            yield point


def stops(project: Project, indexes: list[FactIndex]) -> list[Stop]:
    """The sessions that the next one may go on from: the newest few, and the newest on this branch."""
    branch = git.branch(project.root)
    points: list[StoppingPoint] = []
    for point in _in_checkout(project):
        if not point.is_trivial and (len(points) < NEWEST_STOPS or point.branch in (branch, "")):
            points.append(point)
        if len(points) >= NEWEST_STOPS and any(point.branch in (branch, "") for point in points):
            break
    return _stops(points, indexes)


def _stops(points: list[StoppingPoint], indexes: list[FactIndex]) -> list[Stop]:
    if not points:
        return []
    outdated = Outdated(indexes, min(point.started for point in points))
    return [_stop(point, outdated) for point in points]


def _stop(point: StoppingPoint, outdated: Outdated) -> Stop:
    """Only the ends that are quoted are searched for what is outdated."""
    request = point.requests[-1][: 4 * BRIEF_REQUEST] if point.requests else ""
    return {
        "session": point.session,
        "tool": tools.load(point.tool).TITLE if point.tool in tools.TOOLS else point.tool[:40] or "another tool",
        "branch": point.branch[:100],
        "at": point.at,
        "ended": point.ended,
        "is_answered": point.is_answered,
        "is_scripted": trails.is_scripted(point.trail),
        "request": start_of(outdated.removed_from(request), BRIEF_REQUEST),
        "ending": end_of(outdated.removed_from(point.ending()[-4 * BRIEF_ENDING :]), BRIEF_ENDING),
    }


def whole(project: Project, indexes: list[FactIndex], skipped: Container[str], follows: str = "") -> tuple[str, str]:
    """A session and its handoff, or nothing. `follows` names one that was cleared; a trivial one is the last resort."""
    recent = [point for point in _in_checkout(project) if point.session not in skipped]
    points = [point for point in recent if not point.is_trivial] or [point for point in recent if point.requests]
    found = _stops(points, indexes)
    branch = git.branch(project.root)
    stop = last_session.best([stop for stop in found if files.safe_name(stop["session"]) == follows] or found, branch)
    if not stop:
        return "", ""
    lines = [HEADING, last_session.status(stop, branch), *last_session.passed_over(stop, found)]
    lines += _lines(_chain(stop, found, points), indexes, LIMIT)
    return stop["session"], cut("\n".join(lines), LIMIT + HEADING_ROOM)


def _chain(last: Stop, among: list[Stop], points: list[StoppingPoint]) -> list[StoppingPoint]:
    """A session, followed by those whose work it went on with."""
    by_session = {point.session: point for point in points}
    chain = []
    stop: Stop | None = last
    while stop:
        point = by_session[stop["session"]]
        chain.append(point)
        earlier = [other for other in among if other["at"] < point.at]
        stop = last_session.best(earlier, point.branch) if point.took_over else None
    return chain


def _lines(chain: list[StoppingPoint], indexes: list[FactIndex], limit: int) -> list[str]:
    point = chain[0]
    room = {part: int(share * limit) for part, share in SHARES.items()}
    current = Outdated(indexes, chain[-1].started).removed_from
    asked = []
    for earlier in reversed(chain):
        asked += earlier.requests
    goal, *later = asked or [""]
    plan = _latest_plan(chain)
    lines = []
    if goal:
        lines.append(f"- Goal: {start_of(current(goal), room['goal'])}")
    if plan:
        lines.append("- The agent's plan ([x] done, [>] in progress, [!] blocked, [-] dropped):")
        steps = [f"- {start_of(current(step), LONGEST_STEP)}" for step in plan]
        lines += _fitting(steps, room["plan"])
    for request in later[-trails.MOST_REQUESTS :]:
        lines.append(f"- Later request: {start_of(current(request), room['request'])}")
    if ending := point.ending():
        lines.append(f"- The last reply ended: {end_of(current(ending), room['ending'])}")
    if point.edited:
        lines.append(f"- Files edited, latest first: {start_of(', '.join(point.edited), room['files'])}")
    lines += _failure_lines(point, room["failure"])
    return [inert(line) for line in lines]


def _latest_plan(chain: list[StoppingPoint]) -> list[str]:
    for point in chain:
        if steps := point.plan():
            return steps
    return []


def _fitting(steps: list[str], limit: int) -> list[str]:
    """Finished steps are the first to go."""
    if cut("\n".join(steps), limit) != "\n".join(steps):
        steps = [step for step in steps if not step.startswith("- [x]")]
    return cut("\n".join(steps), limit).splitlines()


def _failure_lines(point: StoppingPoint, limit: int) -> list[str]:
    if not (found := point.failure()):
        return []
    event, worked_later = found
    command = start_of(event.get("command", ""), limit // 2)
    if worked_later:
        return [f"- Last failing command: `{command}`. It worked later."]
    output = end_of(event.get("output", ""), limit * 2 // 3)
    return [f"- Last failing command: `{command}`. It printed: {output}"]


def _path(store: Store, session: str) -> str:
    return store.file("handoffs", f"{files.safe_name(session)}.md")


def write_before_compaction(project: Project, session: str) -> None:
    trail = trails.current(project.store, session)
    if not trail:
        return
    lines = _lines([StoppingPoint(trail)], lookup.as_indexed(project), COMPACTION_LIMIT)
    if lines:
        files.write(_path(project.store, session), "\n".join([COMPACTION_HEADING, *lines]), durable=False)


def take_after_compaction(store: Store, session: str) -> str:
    """The note, once, and only within a day."""
    path = _path(store, session)
    note = cut(files.read_bytes(path).decode(errors="replace"), COMPACTION_LIMIT + HEADING_ROOM)
    fresh = note and abs(time.time() - os.path.getmtime(path)) < DAY
    files.remove(path)
    return note if fresh else ""


def session_lines(project: Project, indexes: list[FactIndex]) -> list[str]:
    """Newest first. A script's run is left out, and so is a session in which nothing was asked for or done."""
    waiting = []
    for event in trails.unlearned(project.store):
        opening = event.get("text", "")[:20].lower()
        if "remember" not in opening:
            waiting.append(event)
    busy = []
    for session in sessions.with_events(project.store, waiting):
        if session.get("run_by") != "script" and any(map(session.get, ("first_prompt", "edits", "commands"))):
            busy.append(session)
    busy = busy[-MOST_SESSIONS:]
    if not busy:
        return []
    outdated = Outdated(indexes, min(map(_started, busy)))
    return [_session_line(session, outdated) for session in reversed(busy)]


def _started(session: Record) -> float:
    return sessions.moment(session.get("started")) or sessions.moment(session["last_activity"]) or 0.0


def _session_line(session: Record, outdated: Outdated) -> str:
    ended = sessions.moment(session["last_activity"]) or 0.0
    minutes = round((ended - _started(session)) / 60)
    counts = []
    for name in ("edits", "commands"):
        if number := session.get(name):
            noun = name.removesuffix("s") if number == 1 else name
            counts.append(f"{number} {noun}")
    parts = (
        time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(_started(session))),
        session.get("source"),
        f"{minutes} min" if minutes < 90 else f"{minutes / 60:.1f} h",
        ", ".join(counts),
    )
    line = " · ".join(str(part) for part in parts if part)
    if title := session.get("first_prompt"):
        line += f' — "{outdated.removed_from(requests.readable(title[: sessions.LONGEST_PROMPT]))}"'
    return plain(f"- {line}")
