"""Recall: facts first, then past turns."""

from __future__ import annotations

from silly_memory.recall.query import Query
from silly_memory.store.bank import Bank
from silly_memory.store.fact import day
from silly_memory.store.turns import TurnIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from silly_memory.store.project import Project
    from silly_memory.store.search import Filter

WITHIN = ("all", "facts", "history")
MODES = ("hybrid", "keyword", "semantic", "exact")


def find(
    project: Project,
    query: str,
    *,
    within: str = "all",
    limit: int = 10,
    mode: str = "hybrid",
    only: Filter | None = None,
    everywhere: bool = False,
    explain: bool = False,
    notice: Callable[[str], None] = lambda message: None,
) -> list[dict[str, Any]]:
    stores = [store for store in (project.home.stores() if everywhere else project.readable_stores()) if store.exists()]
    hits: list[dict[str, Any]] = []
    if within != "history":
        indexes = [Bank(store).read() for store in stores]
        asked = Query(query, [index.search for index in indexes])
        facts = [hit for index in indexes for hit in index.matching(asked.terms, 100, only)]
        for fact, _ in sorted(facts, key=lambda hit: -asked.bm25(hit[1], 12)):
            about = {"date": fact.date or None, "kind": fact.kind, "scope": fact.scope}
            hits.append({"id": fact.id, "type": "fact", "text": fact.text, "ref": fact.file, **about})
    if within != "facts" and project.store.exists():
        history = TurnIndex(project.store).read()
        for turn, _ in history.matching(Query(query, [history.search]).terms, limit, only):
            about = {"date": day(turn.at), "speaker": turn.speaker, "scope": "workspace"}
            hits.append({"id": turn.id, "type": "turn", "text": turn.text, "ref": turn.ref, **about})
    if not hits:
        notice("Nothing stored matches this.")
    return hits[:limit]
