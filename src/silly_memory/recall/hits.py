"""Facts and turns as the plain data that recall returns."""

from __future__ import annotations

from silly_memory.recall import passage
from silly_memory.store.fact import Fact, day

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from silly_memory.recall.query import Query
    from silly_memory.recall.ranked import Ranked
    from silly_memory.recall.request import RecallRequest
    from silly_memory.records import Hit
    from silly_memory.store.index.turn_index import Turn

# In characters. The first hits are long enough to act on; the rest, to tell whether they are worth a `get`.
FIRST_PASSAGES = (1200, 800, 600)
LATER_PASSAGE = 300
LONGEST_QUESTION = 160


def of_fact(fact: Fact) -> Hit:
    hit: Hit = {
        "id": fact.id,
        "type": "fact",
        "text": fact.with_lead_in,
        "ref": fact.file,
        "date": fact.date or None,
        "kind": fact.kind,
        "scope": fact.scope,
        "status": fact.status,
        "stale": bool(fact.stale),
    }
    if fact.is_rule or fact.tail:
        hit.update({"rule": fact.is_rule, "before": fact.before, "folder": fact.folder, "until": fact.until})
    if fact.branch:
        hit["branch"] = fact.branch
    return hit


def of_turn(turn: Turn) -> Hit:
    return {
        "id": turn.id,
        "type": "turn",
        "text": turn.text,
        "ref": turn.ref or None,
        "date": day(turn.at),
        "speaker": turn.speaker,
        "scope": "workspace",
        "session": turn.session,
        "tool": turn.tool,
    }


def of_ranked(ranked: Ranked, place: int, query: Query, request: RecallRequest) -> Hit:
    """A turn, or a fact's details, are cut down to the passage that answers."""
    longest = FIRST_PASSAGES[place] if place < len(FIRST_PASSAGES) else LATER_PASSAGE
    weights = dict(zip(query.terms, query.weights))
    source = ranked.source
    if isinstance(source, Fact):
        hit = of_fact(source)
        if detail := source.detail.strip():
            hit["passage"] = passage.best(detail, request.text, weights, longest)
        return hit
    hit = of_turn(source)
    hit["text"] = passage.best(source.text, request.text, weights, longest)
    if ranked.question:
        hit["question"] = passage.best(ranked.question.text, request.text, weights, LONGEST_QUESTION)
    return hit


def reasons(ranked: Ranked) -> dict[str, Any]:
    why = {"score": ranked.score, **ranked.why}
    for name, value in why.items():
        if isinstance(value, float):
            why[name] = round(value, 3)
    return why
