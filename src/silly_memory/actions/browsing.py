"""Looking around: the links between facts, and what happened when."""

from __future__ import annotations

from silly_memory.errors import UsageError
from silly_memory.recall.graph.queries import LIMIT, Graph
from silly_memory.recall.reports import timeline
from silly_memory.store import lookup
from silly_memory.store.project import Project
from silly_memory.system.jsonl import Record

PATH_HOPS = 5
SUBGRAPH_HOPS = 2
MOST_HOPS = 50


def graph(
    project: Project, question: str, name: str, target: str | None = None, hops: int | None = None, limit: int = LIMIT
) -> Record:
    """{nodes, edges}, of which the first node is the fact that was asked about."""
    needs_target = question == "path"
    if bool(target) != needs_target:
        raise UsageError("`graph path` takes two ids, and the other questions take one")
    if hops and hops > MOST_HOPS:
        raise UsageError(f"--hops must be at most {MOST_HOPS}")
    start = lookup.fact(project, name).id
    if target:
        end = lookup.fact(project, target).id
        return Graph(project, start, end).path(hops or PATH_HOPS)
    seen_from_start = Graph(project, start)
    if question == "subgraph":
        return seen_from_start.subgraph(hops or SUBGRAPH_HOPS, limit)
    if question == "infer":
        return seen_from_start.infer(limit)
    if question == "suggest":
        return seen_from_start.suggest(limit)
    return seen_from_start.connected(limit)


def view(project: Project, out: str | None) -> str:
    """Write the viewer, and return its path."""
    from silly_memory.actions.changing import reviewing  # slow to load, and the other questions need neither
    from silly_memory.view import page  # likewise

    return page.write(project, out, reviewing.waiting(project))


def happened_around(project: Project, anchor: str, limit: int) -> list[Record]:
    return timeline.around(project, anchor, limit)
