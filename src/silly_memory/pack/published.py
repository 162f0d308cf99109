"""A checkout's pack as it was last rendered, which is all that a hook has time to read."""

from __future__ import annotations

import os
import time

from silly_memory.pack.pack_text import checksum
from silly_memory.store.bank import layout
from silly_memory.store.fact import day
from silly_memory.store.log import events
from silly_memory.store.project import inside
from silly_memory.system import files, git, jsonl
from silly_memory.tools import rule_owner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.pack.last_session import Stop
    from silly_memory.store.project import Project
    from silly_memory.system.jsonl import Record
    from silly_memory.tools.protocol import Tool

LONGEST = 256 * 1024  # bytes read of a pack or a rule, whatever has been put in its place
UNREAD_SECONDS = 3  # a line that reached a rule this recently may have missed the tool's reading of it
ANY_TOOL = ""
TURNS = (b'"kind":"prompt"', b'"kind":"reply"', b'"kind":"end"')
SHAPES = {"sources": str, "watched": list, "packs": dict, "stops": list, "gained": dict}


class Published:
    """Checkouts that share a store differ in branch, last session and instructions, so each has one of these.

    `packs` has a text for any tool, and one for each tool whose own instructions or memory already tell some facts.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        state = jsonl.read_state(state_file(project))
        is_whole = all(isinstance(state.get(name), shape) for name, shape in SHAPES.items())
        self.state: Record = state if is_whole else {name: shape() for name, shape in SHAPES.items()}

    def text(self, tool: str = ANY_TOOL) -> str:
        packs = self.state["packs"]
        return str(packs.get(tool) or packs.get(ANY_TOOL) or _read(self.project.store.file(layout.PACK)))

    @property
    def stops(self) -> list[Stop]:
        return list(self.state["stops"])

    def unread(self) -> dict[str, float]:
        """When each rule gained each of its newest lines, by "tool id"."""
        now = time.time()
        recent = {}
        for name, at in self.state["gained"].items():
            if isinstance(at, float) and abs(now - at) < UNREAD_SECONDS:
                recent[name] = at
        return recent

    def is_current(self) -> bool:
        first_day, last_day = self.state.get("days") or ("", "")
        if not first_day <= day() <= last_day:
            return False
        present = sources(self.project) + signatures(self.state["watched"])
        return bool(self.state["sources"] == present)

    def has_older_facts(self) -> bool:
        return self.state.get("facts") != facts_signature(self.project)


def state_file(project: Project) -> str:
    return project.store.file(layout.PACKS, f"{checksum(project.root)}.json")


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(LONGEST).decode(errors="replace")
    except OSError:
        return ""


def rule(project: Project, tool: Tool) -> str:
    file = rule_owner(tool).RULE
    path = inside(project.root, file) if file else None
    return _read(path) if path else ""


def sources(project: Project) -> str:
    """Changes whenever the pack may have to."""
    from silly_memory.store.bank import team

    watched = [
        project.home.file("config.json"),
        project.store.file(layout.SESSIONS),
        os.path.join(project.root, team.FILE),
        git.head_file(project.root) or "",
    ]
    live = files.read_bytes(events.live(project.store))
    waiting_turns = sum(live.count(kind) for kind in TURNS)  # they change where the last session stopped
    return "\n".join([project.root, str(waiting_turns), signatures(watched), facts_signature(project)])


def facts_signature(project: Project) -> str:
    return "\n".join(map(layout.signature, project.readable_stores()))


def signatures(paths: list[str]) -> str:
    return "\n".join(files.signature(str(path)) for path in paths)
