"""Briefing a session, unasked, on the earlier session or commit that its task returns to."""

from __future__ import annotations

from silly_memory.errors import SillyMemoryError
from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.hook.session_state import Session
    from silly_memory.recall.returning import Match, Matches
    from silly_memory.store.index.turn_index import TurnIndex
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool

ROOM = 2500  # bytes
LEAST_ROOM = 1000
FACTS_ROOM = 600
FACT_MARGIN = 120  # for its id and date, and a heading
MOST_FACTS = 3
BRIEFS = ("first-brief", "second-brief")  # a session's marks; it gets no third
MOST_FILES = 30  # of a session that is near
FEW_FILES = 3
FEW_OTHERS = 3  # a file that more sessions and commits changed points to none of them
WAIT = 0.05
NOTHING = ("", "")


def for_prompt(project: Project, tool: Tool, call: Call, prompt: str, room: int = ROOM) -> tuple[str, str]:
    """The context for the model and a line for the user."""
    from silly_memory.hook.session_state import Session
    from silly_memory.store.index.turn_index import TurnIndex

    session = Session(project.store, call.session)
    history = TurnIndex(project.store, WAIT)
    if call.agent or room < LEAST_ROOM or session.has_mark(BRIEFS[-1]) or not files.size(history.database.path):
        return NOTHING
    from silly_memory.recall import returning

    rarities = returning.subject_of(prompt)
    try:
        if sum(rarities.values()) < returning.LEAST_EVIDENCE or not history.database.is_built():
            return NOTHING
        matches = returning.Matches(history, rarities)
        bar = returning.PLAIN_LATER if history.has_reply(call.session) else returning.PLAIN
        if found := matches.plain(call.session, bar):
            return _brief(project, tool, call, history, found, list(rarities), min(room, ROOM))
        _await_files(project, call, matches)
    except (SillyMemoryError, OSError):
        pass  # the index is busy or damaged, and the worker will see to it
    return NOTHING


def for_files(project: Project, tool: Tool, call: Call, paths: list[str]) -> tuple[str, str]:
    """The same for a session that the prompt came near, once the agent opens a file that is peculiar to it."""
    awaited = files.read_bytes(_awaited_file(project, call)) if paths and not call.agent else b""
    if not awaited:
        return NOTHING
    from silly_memory.pack.pack_text import checksum

    turn_id, *checksums = awaited.decode(errors="replace").split() or [""]
    endings = ["/".join(path.split("/")[start:]) for path in paths for start in range(path.count("/") + 1)]
    if not any(checksum(ending) in checksums for ending in endings):
        return NOTHING
    from silly_memory.recall import returning
    from silly_memory.store.index.turn_index import TurnIndex

    history = TurnIndex(project.store, WAIT)
    try:
        files.remove(_awaited_file(project, call))
        if history.database.is_built() and (turn := history.get(turn_id)):
            match = returning.Match(turn.session, turn.n, turn.at)
            found = [match, *returning.companions(history, match, lambda other: checksum(other) in checksums)]
            return _brief(project, tool, call, history, found, turn.said(), ROOM)
    except (SillyMemoryError, OSError):
        pass
    return NOTHING


def _awaited_file(project: Project, call: Call) -> str:
    """It holds a turn's id, and the checksums of its files and of the sessions that came close to it: no text."""
    return project.store.file("live", f"{files.safe_name(call.session)}.awaited")


def _await_files(project: Project, call: Call, matches: Matches) -> None:
    from silly_memory.pack.pack_text import checksum

    near = matches.near(call.session)
    if near and (paths := _peculiar_files(matches.index, *near)):
        names = map(checksum, [*paths, *matches.runners_up(call.session)])
        files.write(
            _awaited_file(project, call), " ".join([matches.index.numbered(near[0].turn).id, *names]), durable=False
        )
    else:
        files.remove(_awaited_file(project, call))  # the task has moved on


def _peculiar_files(history: TurnIndex, match: Match, sureness: float) -> list[str]:
    """Those that it changed or spoke of, and few others have changed."""
    from silly_memory.recall.returning import NEAR
    from silly_memory.store.index import mentions

    changed = history.files(match.session)
    if sureness < NEAR and len(changed) > FEW_FILES:
        return []
    nearby = history.around(history.numbered(match.turn), 1)
    named = [path for turn in nearby for path in mentions.paths(turn.text)]
    most_others = FEW_OTHERS if sureness >= NEAR else 0
    paths = dict.fromkeys(changed[:MOST_FILES] + named[:MOST_FILES])
    return [path for path in paths if history.times_changed(path) - (path in changed) <= most_others]


def _brief(
    project: Project, tool: Tool, call: Call, history: TurnIndex, found: list[Match], focus: list[str], room: int
) -> tuple[str, str]:
    from silly_memory.hook.offering import Offering
    from silly_memory.pack import brief, pack_text
    from silly_memory.store.log import helped

    offering = Offering(project, tool, call)
    mark = _next_mark(offering.session)
    subjects = [f"session:{match.session}" for match in found]
    if not mark or any(map(offering.session.was_told, subjects)):
        return NOTHING
    sources = [brief.Source(history, history.numbered(match.turn), offering.indexes, set(focus)) for match in found]
    seen = offering.seen()
    noted = [fact for source in sources for fact in source.noted() if fact.id not in seen]
    for_facts = min(FACTS_ROOM, sum(pack_text.size(fact.text) + FACT_MARGIN for fact in noted))
    text, leading = brief.text(sources, room - for_facts - 1)
    if not leading:
        return NOTHING
    offering.session.mark(mark)
    offering.session.told(subjects)
    helped.add(project.store, "briefed", size=pack_text.size(text))
    return pack_text.joined(text, offering.offer(noted, for_facts, MOST_FACTS)), brief.notice(leading)


def _next_mark(session: Session) -> str:
    return next((mark for mark in BRIEFS if not session.has_mark(mark)), "")
