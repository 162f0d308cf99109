"""Recall: facts and past turns in one ranking."""

from __future__ import annotations

from silly_memory.recall import hits, rank, repeats
from silly_memory.recall.query import Query
from silly_memory.recall.ranked import Ranked
from silly_memory.recall.request import MOST_HITS, WITHIN, RecallRequest, one_of
from silly_memory.recall.scope import SearchScope
from silly_memory.store import lookup
from silly_memory.store.fact import Fact
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from silly_memory.records import Hit
    from silly_memory.store.index.search import Filter
    from silly_memory.store.project import Project

NOTHING = "No matches: nothing stored is about this."
NOTHING_CLOSE = "Nothing stored matches this closely; these are the nearest."
READ_HITS = 3  # a fact further down has probably not been read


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
    on_use: Callable[[Hit], None] = lambda hit: None,
) -> list[Hit]:
    """`on_use` is given the fact that answered, if one did."""
    request = RecallRequest(query, limit, mode, only, notice)
    scope = SearchScope(project, one_of("within", within, WITHIN), everywhere)
    if request.asks_only_when:
        from silly_memory.recall import recap

        return recap.as_hits(scope, request, limit)
    weighted = Query(request.terms, scope.searches(), emphasis=request.emphasis)
    best_first = scope.without_outdated(_as_far_as_wanted(scope, weighted, request))
    with_projects = ((ranked, scope.project_of(ranked)) for ranked in best_first)
    listed = repeats.distinct(with_projects, weighted.terms, limit)
    if not any(ranked.is_close for ranked in listed):
        notice(NOTHING_CLOSE if listed else NOTHING)
    found = _as_hits(listed, scope, weighted, request)
    if explain:
        for ranked, hit in zip(listed, found):
            hit["why"] = hits.reasons(ranked)
    for ranked, hit in zip(listed[:READ_HITS], found):
        if ranked.is_close and isinstance(ranked.source, Fact):
            on_use(hit)
            break
    return found


def _as_hits(listed: list[Ranked], scope: SearchScope, query: Query, request: RecallRequest) -> list[Hit]:
    ids = {ranked.source.id for ranked in listed}
    found = []
    for place, ranked in enumerate(listed):
        if ranked.question and ranked.question.id in ids:
            ranked.question = None
        hit = hits.of_ranked(ranked, place, query, request)
        if not isinstance(ranked.source, Fact) and ranked.source.is_commit:
            hit["files"] = scope.history(ranked.store).files(ranked.source.session)
        if isinstance(ranked.source, Fact) and ranked.source.branch:
            hit["replaced"] = [old.text for old in lookup.before_the_branch(scope.banks, ranked.source)]
        if project := scope.project_of(ranked):
            hit["project"] = project
        found.append(hit)
    return found


def _as_far_as_wanted(scope: SearchScope, query: Query, request: RecallRequest) -> Iterator[Ranked]:
    """A deeper search only adds to the end of the usual one."""
    usual = _best_first(scope, query, request)
    yield from usual
    if len(usual) >= repeats.COMPARED:  # fewer show that no index had more
        listed = {(ranked.store, ranked.source.id) for ranked in usual}
        request.limit, request.notice = MOST_HITS, lambda message: None
        deeper = _best_first(scope, query, request)
        yield from (ranked for ranked in deeper if (ranked.store, ranked.source.id) not in listed)


def _best_first(scope: SearchScope, query: Query, request: RecallRequest) -> list[Ranked]:
    if request.is_literal:
        literal = _literal(scope, request)
        if literal or request.mode == "exact":
            return literal
    found = rank.facts(scope.project.home, scope.banks, query, request)
    if scope.histories:
        from silly_memory.recall import history

        for index in scope.histories:
            found += history.turns(index, query, request) + history.commands(index, query, request)
    for ranked in found:
        ranked.weigh("other_time", request.timeliness(ranked.at, ranked.source.text))
    return _by_score(found)


def _literal(scope: SearchScope, request: RecallRequest) -> list[Ranked]:
    """Facts by their standing, and then turns, newest first."""
    most = request.limit + rank.SPARE
    found = []
    for bank in scope.banks:
        for fact in bank.containing(request.text, most, request.only):
            found.append(rank.weighed(Ranked(fact, fact.store, terms.of(fact.text), relevance=1.0), fact))
    for index in scope.histories:
        for turn in index.containing(request.text, most, request.only):
            found.append(Ranked(turn, index.store.id, turn.said(), relevance=1.0))
    for ranked in found:
        ranked.why["phrase"] = True
    return _by_score(found)


def _by_score(found: list[Ranked]) -> list[Ranked]:
    """The best first, and of equals the newest."""
    return sorted(found, key=lambda ranked: (ranked.score, ranked.at), reverse=True)
