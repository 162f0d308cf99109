"""Ranking facts: by meaning and word coverage, and then by score, recency and use."""

from __future__ import annotations

import math

from silly_memory.recall.query import usual_length
from silly_memory.recall.ranked import Ranked, relevance_of
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from silly_memory.recall.meaning import Meaning
    from silly_memory.recall.query import Query
    from silly_memory.recall.request import RecallRequest
    from silly_memory.store.fact import Fact
    from silly_memory.store.home import Home
    from silly_memory.store.index.fact_index import FactIndex

    FactKey = tuple[str, str]  # its store and its id
    Candidates = dict[FactKey, tuple[Fact, list[str]]]  # each fact with its terms

SPARE = 40  # candidates beyond the limit, since the index orders them only roughly
BM25_SHARE = 0.05
PHRASE_BONUS = 0.05
STANDING_SHARE = 0.1
UNCONFIRMED = 0.8  # low enough to outweigh any standing
RECENT_DAYS = 90
LEAST_COSINE = 0.1
LEAST_COVERAGE = 0.1
REMOTE = 0.2  # when even the best fact's meaning is below this, and no word matches, none is listed


def facts(home: Home, indexes: Sequence[FactIndex], query: Query, request: RecallRequest) -> list[Ranked]:
    """Unless a fact holds every word, this widens the query and runs the model."""
    found = _holding([*query.terms, *query.stand_ins()], indexes, request)
    has_full_match = any(query.is_met_by(held) for _, held in found.values())
    is_settled = request.mode == "hybrid" and has_full_match
    meaning = None
    if request.mode != "keyword" and not is_settled:
        query.widen()
        found.update(_holding(query.stand_ins(), indexes, request))
        meaning = _add_by_meaning(found, home, indexes, request)
    average_length = usual_length([held for _, held in found.values()])
    relevant = []
    for fact, held in found.values():
        if ranked := _ranked(fact, held, query, average_length, meaning, request):
            relevant.append(weighed(ranked, fact))
    if all(_is_remote(ranked) for ranked in relevant):
        return []
    return relevant


def _is_remote(ranked: Ranked) -> bool:
    return ranked.relevance < REMOTE and not ranked.why.get("words")


def weighed(ranked: Ranked, fact: Fact) -> Ranked:
    """These only order facts that are about equally relevant."""
    ranked.weigh("standing", 1 + STANDING_SHARE * _standing(fact))
    if fact.is_unconfirmed:
        ranked.weigh("unconfirmed", UNCONFIRMED)
    return ranked


def _standing(fact: Fact) -> float:
    """From 0 to 1."""
    if fact.status == "done":
        return 0.0
    recency = math.exp(-fact.age_days() / RECENT_DAYS)
    use = 1 - 1 / (1 + fact.uses + fact.reinforced)
    return (2 * fact.strength() + recency + use) / 4


def _holding(words: Sequence[str], indexes: Sequence[FactIndex], request: RecallRequest) -> Candidates:
    found: Candidates = {}
    for index in indexes:
        for only in request.filters():
            for fact, held in index.matching(words, request.limit + SPARE, only):
                found[fact.store, fact.id] = (fact, held)
    return found


def _add_by_meaning(
    found: Candidates, home: Home, indexes: Sequence[FactIndex], request: RecallRequest
) -> Meaning | None:
    if not any(index.search.size() for index in indexes):
        return None
    from silly_memory.recall import meaning

    query_meaning = meaning.of(home, indexes, request)
    if not query_meaning:
        return None
    for index in indexes:
        for fact in query_meaning.nearest(index, request):
            key = (fact.store, fact.id)
            if key not in found:
                found[key] = (fact, terms.of(fact.text))
    return query_meaning


def _ranked(
    fact: Fact, held: list[str], query: Query, average_length: float, meaning: Meaning | None, request: RecallRequest
) -> Ranked | None:
    cosine = meaning.cosine(fact) if meaning else None
    coverage = query.coverage(query.matches(held))
    bm25 = query.bm25(held, average_length)
    meets_words = bm25 > 0 or coverage >= LEAST_COVERAGE
    meets_meaning = cosine is not None and cosine >= LEAST_COSINE
    if not meets_words and not meets_meaning:
        return None
    if request.mode == "semantic" and cosine is not None:
        ranked = Ranked(fact, fact.store, held, cosine)
        ranked.why = {"meaning": cosine}
        return ranked
    relevance = relevance_of(coverage, cosine) + BM25_SHARE * bm25
    has_phrase = request.text.casefold() in fact.text.casefold()
    if has_phrase:
        relevance += PHRASE_BONUS
    ranked = Ranked(fact, fact.store, held, relevance)
    ranked.why = {
        "meaning": cosine,
        "coverage": coverage,
        "bm25": bm25,
        "phrase": has_phrase,
        "words": query.words(held),
    }
    earned_bonus = (query.length_bonus() - 1) * coverage**2  # only the words earn it, not the meaning
    ranked.weigh("long_query", 1 + earned_bonus)
    return ranked
