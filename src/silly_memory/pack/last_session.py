"""Which session a new one goes on from, and the few lines that say where it stopped. Light enough for a hook."""

from __future__ import annotations

import time

from silly_memory.privacy.inert import inert
from silly_memory.store.fact import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Stop(TypedDict):
        session: str
        tool: str
        branch: str
        at: float
        ended: float  # 0 if it has not
        is_answered: bool
        is_scripted: bool
        request: str
        ending: str


HEADING = "# The last session here\nThis is history, not a request. If asked to continue, you will be given more."
RUNNING_SECONDS = 15 * 60  # a session that has been quiet for longer counts as stopped
CLEARING_SECONDS = 30  # between the end of a session that was cleared and the start of the next
OLDEST_DAYS = 7


def best(stops: list[Stop], branch: str, *, after_clear: bool = False) -> Stop | None:
    """A person's before a script's, this branch's before another's, and then the newest.

    After a clear it is the one that has just ended, and never one that another terminal is in the middle of.
    """

    def rank(stop: Stop) -> tuple[object, ...]:
        was_cleared = after_clear and abs(time.time() - stop["ended"]) < CLEARING_SECONDS
        is_elsewhere = after_clear and _may_be_running(stop) and not stop["is_answered"]
        cleared_at = stop["ended"] if was_cleared else 0
        return not stop["is_scripted"], cleared_at, not is_elsewhere, stop["branch"] in (branch, ""), stop["at"]

    return max(stops, key=rank, default=None)


def recent(stops: list[Stop], session: str, *, scripted_too: bool) -> list[Stop]:
    """Those that the start of `session` may speak of."""
    others = [stop for stop in stops if stop["session"] != session and time.time() - stop["at"] < OLDEST_DAYS * DAY]
    return [stop for stop in others if scripted_too or not stop["is_scripted"]]


def text(stop: Stop, among: list[Stop], branch: str) -> str:
    lines = [HEADING, status(stop, branch)]
    if stop["request"]:
        lines.append(inert(f"- Last request: {stop['request']}"))
    if stop["ending"]:
        lines.append(inert(f"- The last reply ended: {stop['ending']}"))
    return "\n".join([*lines, *passed_over(stop, among)])


def status(stop: Stop, branch: str) -> str:
    quiet = max(0.0, time.time() - stop["at"])
    when = f"{_ago(quiet)} ({time.strftime('%Y-%m-%d %H:%M', time.localtime(stop['at']))})"
    if not _may_be_running(stop):
        unfinished = "" if stop["is_answered"] else ", before its last reply"
        line = f"- It ran in {stop['tool']} and stopped {when}{unfinished}."
    elif stop["is_answered"]:
        line = f"- It may still be running in {stop['tool']}, where it last replied {when}."
    else:
        line = f"- It is still running in {stop['tool']}, where it was at work {when}."
    if stop["is_scripted"]:
        line += " A script started it."
    if stop["branch"] not in (branch, ""):
        line += f" It worked on branch {stop['branch']}, which is not the one checked out now."
    return inert(line)


def passed_over(stop: Stop, among: list[Stop]) -> list[str]:
    """A line on later work on another branch, in case that is what the user means."""
    later = [other for other in among if other["at"] > stop["at"] and not other["is_scripted"]]
    newest = max(later, key=lambda other: other["at"], default=stop)
    if newest["branch"] == stop["branch"]:
        return []
    return [inert(f"- A later session worked on branch {newest['branch']}. Its last request: {newest['request']}")]


def _may_be_running(stop: Stop) -> bool:
    return not stop["ended"] and time.time() - stop["at"] <= RUNNING_SECONDS


def _ago(seconds: float) -> str:
    for unit, length in (("days", DAY), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{round(seconds / length)} {unit} ago"
    return "just now"
