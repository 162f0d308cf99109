"""Finding facts and past turns. `recall` must start quickly, so the other actions import what they need late."""

from __future__ import annotations

from silly_memory import tools
from silly_memory.recall.find import find
from silly_memory.recall.use import note_use
from silly_memory.store.index.search import Filter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from silly_memory.recall.recap import SessionRecord
    from silly_memory.records import Hit
    from silly_memory.store.project import Project
    from silly_memory.system.jsonl import Record


def recall(
    project: Project,
    query: str,
    notice: Callable[[str], None],
    *,
    within: str = "all",
    limit: int = 10,
    mode: str = "hybrid",
    kind: str | None = None,
    tag: str | None = None,
    tool: str | None = None,
    since: float | None = None,
    until: float | None = None,
    everywhere: bool = False,
    explain: bool = False,
) -> list[Hit]:
    only = Filter(
        kind=kind or "",
        tag=tag or "",
        tool=tool or "",
        since=since or 0.0,
        until=until or 0.0,
    )
    found = find(
        project,
        query,
        within=within,
        limit=limit,
        mode=mode,
        only=only,
        everywhere=everywhere,
        explain=explain,
        notice=notice,
        on_use=lambda hit: note_use(project, hit["id"]),
    )
    for hit in found:
        if resume := tools.resume_command(hit.get("tool", ""), hit.get("session", "")):
            hit["resume"] = resume
    return found


def recap(
    project: Project,
    when: str = "",
    notice: Callable[[str], None] = lambda message: None,
    *,
    since: float = 0.0,
    until: float = 0.0,
    everywhere: bool = False,
    limit: int | None = None,
) -> list[SessionRecord]:
    """The sessions of a period, oldest first. With no period, the latest few."""
    from silly_memory.recall import recap

    found = recap.of_period(project, when, Filter(since=since, until=until), everywhere, limit, notice)
    for session in found:
        session["resume"] = tools.resume_command(session["tool"], session["session"])
    return found


def get(project: Project, hit_id: str, each_side: int = 2) -> Record:
    """A fact with its details, or a turn among its neighbours."""
    from silly_memory.recall.expand import expand

    found = expand(project, hit_id, each_side)
    if found["type"] == "fact":
        note_use(project, found["id"])
    elif resume := tools.resume_command(found["tool"], found["session"]):
        found["resume"] = resume
    return found


def score_cases(project: Project, path: str, *, within: str, limit: int, mode: str) -> Record:
    """How well recall answers the cases in a file. It counts as no use of any fact."""
    from silly_memory.recall.reports import cases

    def search(query: str) -> list[Hit]:
        return find(project, query, within=within, limit=limit, mode=mode)

    return cases.score(cases.read(path), search)
