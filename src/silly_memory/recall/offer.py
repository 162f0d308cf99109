"""The few facts, usually none, that a prompt brings up unasked."""

from __future__ import annotations

from silly_memory.recall.query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from silly_memory.store.fact import Fact
    from silly_memory.store.index import FactIndex

MOST_OFFERS = 3


def offers(indexes: list[FactIndex], prompt: str, seen: Container[str]) -> list[Fact]:
    query = Query(prompt[:2000], [index.search for index in indexes])
    found = [hit for index in indexes for hit in index.matching(query.terms, 20, statuses=("active",))]
    found.sort(key=lambda hit: -query.coverage(hit[1]))
    strong = [fact for fact, held in found if len(set(held) & set(query.terms)) > 1 and query.coverage(held) > 0.25]
    return [fact for fact in strong[:MOST_OFFERS] if fact.id not in seen]
