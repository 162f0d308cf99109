"""What each tool does: call an action, and word the result as the command line does.

Each imports its own action, so that the server starts quickly.
"""

from __future__ import annotations

from silly_memory.recall import hit_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.actions.handles import Project

LONGEST_OUTPUT = 4000  # characters


def recall(project: Project, query: str, limit: int, scope: str, within: str, since: str, until: str) -> str:
    from silly_memory.actions import searching
    from silly_memory.recall import period

    start, end = period.bounds(since, until)
    notices: list[str] = []
    hits = searching.recall(
        project, query, notices.append, within=within, limit=limit, since=start, until=end, everywhere=scope == "all"
    )
    room = LONGEST_OUTPUT - len("\n".join(notices))
    lines = notices + hit_text.fitted(hits, room)
    return "\n".join(lines)


def tasks(project: Project, status: str, tag: str, owner: str, all: bool) -> str:
    from silly_memory.actions import listing
    from silly_memory.recall.reports.tasks import line

    lines = []
    for task in listing.action_items(project, status, tag, owner, everywhere=all):
        text = line(task)
        if all:
            text += f" ({task['workspace']})"
        lines.append(text)
    return "\n".join(lines) or "No tasks."


def add(
    project: Project, text: str, scope: str, replaces: str, rule: bool, before: str, folder: str, until: str
) -> str:
    from silly_memory.actions.changing import adding, change_text

    marks = adding.Marks(rule=rule, before=before or None, folder=folder or None, until=until or None)
    return change_text.added(adding.add(project, text, scope, replaces=replaces, marks=marks))


def get(project: Project, id: str) -> str:
    from silly_memory.actions import searching

    return hit_text.expanded(searching.get(project, id))


def update(project: Project, id: str, text: str) -> str:
    from silly_memory.actions.changing import adding, change_text

    return change_text.added(adding.add(project, text, replaces=id))


def forget(project: Project, id: str) -> str:
    from silly_memory.actions.changing import deleting

    return deleting.receipt(deleting.delete(project, [id]))


def timeline(project: Project, anchor: str, limit: int) -> str:
    from silly_memory.actions import browsing
    from silly_memory.recall.reports.timeline import line

    entries = browsing.happened_around(project, anchor, limit)
    return "\n".join(map(line, entries)) or "Nothing happened then."


def graph(project: Project, id: str) -> str:
    from silly_memory.actions import browsing

    _, *linked = browsing.graph(project, "connected", id)["nodes"]
    lines = [f"[{fact['id']}] {fact['text']}" for fact in linked]
    return "\n".join(lines) or "No links."


def status(project: Project) -> str:
    from silly_memory.actions import home_status

    return home_status.describe(home_status.summary(project))
