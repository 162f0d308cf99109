"""Where a session stopped, as its trail shows it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from silly_memory.learn.errors import failure
from silly_memory.store.log import requests, trails
from silly_memory.store.project import Project
from silly_memory.store.types import Event
from silly_memory.system import native

TRAILS_SEARCHED = 50
FEWEST_WORDS = 10
MARK_LENGTH = len("[x]")
NOTE_MARK = "memory note"


class StoppingPoint:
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


def in_checkout(project: Project) -> Iterator[StoppingPoint]:
    """The recent sessions of this checkout, newest first."""
    for trail in islice(trails.newest_first(project.store), TRAILS_SEARCHED):
        point = StoppingPoint(trail)
        if point.ran_in(project):
            yield point
