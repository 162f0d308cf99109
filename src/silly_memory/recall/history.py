"""Ranking past turns. A turn leans on the turns around it, so their words count for it in part."""

from __future__ import annotations

from silly_memory.recall.query import saturated
from silly_memory.recall.ranked import Ranked, relevance_of
from silly_memory.store.index import terms
from silly_memory.store.index.turn_index import OUTPUT, ROLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from silly_memory.recall.query import Query
    from silly_memory.recall.request import RecallRequest
    from silly_memory.store.index.turn_index import Turn, TurnIndex

CANDIDATES = 140  # beyond the request's limit
SEEDS = 30  # beyond that limit; only these have their neighbours read
REACH = 2
FROM_QUESTION = 0.9
FROM_NEIGHBOUR = 0.3
FROM_NEIGHBOUR_IN_CHAT = 0.5  # turns between people are short, and lean on each other more
SESSION_SHARE = 0.2
ONLY_ASKS = 0.7  # what is left to a prompt that is a question, or has an answer
NAMED_SPEAKER = 1.4
OPENING = 25  # terms
OPENING_BONUS = 2  # a reply gives its point first, so a term in its opening counts as this many more
USUAL_TURN = 60  # terms
LENGTH_EFFECT = 0.3  # BM25's b
LENGTH_EFFECT_IF_LONG = 0.7  # a long turn holds more of a long query by chance
LEAD = 1.05
FULL_REPLY = 10  # terms; a shorter reply to a statement mostly acknowledges it
LEAST_COVERAGE = 0.1
LEAST_OF_COMMAND = 0.6  # coverage
FAILURE = 0.8  # what was said about an error comes before its text
MERE_COMMAND = 0.6
QUESTION_WORDS = ("what ", "why ", "how ", "where ", "which ", "who ")
BARE_REPLY = frozenset(("done", "fix", "get", "note", "ok", "okay", "sure", "thank", "understood", "all", "set"))


class Candidate:
    """A turn's strength for each of the query's terms: by itself, and with what it borrows."""

    def __init__(self, turn: Turn, query: Query) -> None:
        self.turn = turn
        self.held = turn.terms.split()
        self.own = _strengths(self.held, query)
        self.coverage = query.coverage(self.own)
        self.in_context = self.own
        self.question: Turn | None = None
        self.is_answered = False

    def borrow(self, other: Candidate, share: float) -> None:
        self.in_context = [max(own, share * theirs) for own, theirs in zip(self.in_context, other.own)]

    def asks(self) -> bool:
        text = self.turn.text.strip().lower()
        return text.endswith("?") or text.startswith(QUESTION_WORDS)

    def answers(self, before: Candidate) -> bool:
        """An agent's reply answers the prompt before it, unless it is a bare "Done". A person answers a question."""
        if self.turn.speaker not in ROLES:
            return "?" in before.turn.text
        is_reply = (before.turn.speaker, self.turn.speaker) == ROLES
        return is_reply and not BARE_REPLY.issuperset(self.turn.said())


def turns(index: TurnIndex, query: Query, request: RecallRequest) -> list[Ranked]:
    found = _matching(index, query, request)

    def promise(candidate: Candidate) -> float:
        return candidate.coverage * request.timeliness(candidate.turn.at, candidate.turn.text)

    seeds = sorted(found.values(), key=promise, reverse=True)
    for seed in seeds[: SEEDS + request.limit]:
        _share_with_neighbours(seed, index, query, found)
    sessions = _by_session(found.values())
    ranked = []
    for candidate in found.values():
        is_wanted = not request.only or request.only.admits(candidate.turn.at)
        if is_wanted and _is_relevant(candidate, query):
            session_strengths = sessions[candidate.turn.session]
            ranked.append(_ranked(candidate, index.store.id, session_strengths, query))
    if query.is_long and ranked:
        _lead_with_its_sessions(ranked, index, request.text)
    return ranked


def _lead_with_its_sessions(found: list[Ranked], index: TurnIndex, report: str) -> None:
    """A report's words are spread over a session. The one that a brief would tell leads, after any that amended it."""
    from silly_memory.recall import returning

    matches = returning.Matches(index, returning.subject_of(report))
    for match in sorted(matches.plain(own_session="", bar=returning.NEAR), key=lambda match: match.at):
        own = [ranked for ranked in found if ranked.source.session == match.session]
        best = max(own, key=lambda ranked: ranked.score, default=None)
        top = max(ranked.score for ranked in found)
        if best and 0 < best.score < top:
            best.weigh("returns_to", LEAD * top / best.score)


def commands(index: TurnIndex, query: Query, request: RecallRequest) -> list[Ranked]:
    """Only those that hold most of the query: there are many, and they share words with everything."""
    found = []
    for command in index.matching_commands(query.terms, request.limit + SEEDS, request.only):
        said = command.said()
        coverage = query.coverage(query.matches(said))
        if coverage >= LEAST_OF_COMMAND:
            ranked = Ranked(command, index.store.id, said, relevance_of(coverage))
            ranked.why = {"coverage": coverage}
            ranked.weigh("long_query", query.length_bonus())
            ranked.weigh("command", FAILURE if OUTPUT in command.text else MERE_COMMAND)
            found.append(ranked)
    return found


def _matching(index: TurnIndex, query: Query, request: RecallRequest) -> dict[int, Candidate]:
    most = CANDIDATES + request.limit
    matched: dict[int, Turn] = {}
    for only in request.filters():
        by_own_terms = index.matching(query.terms, most, only)
        by_stand_ins = index.matching(query.stand_ins(), most // 2, only)
        for turn in by_own_terms + by_stand_ins:
            matched[turn.n] = turn
    return {number: Candidate(turn, query) for number, turn in matched.items()}


def _strengths(held: list[str], query: Query) -> list[float]:
    """BM25 for each term, scaled so that one mention at the start of a usual turn is 1."""
    length = max(1.0, len(held) / USUAL_TURN)
    usual = saturated(1 + OPENING_BONUS, 1.0)
    strengths = []
    for word, worth in query.nearest(held):
        count = held.count(word)
        if word in held[:OPENING]:
            count += OPENING_BONUS
        strengths.append(
            worth * saturated(count, length, LENGTH_EFFECT_IF_LONG if query.is_long else LENGTH_EFFECT) / usual
        )
    return strengths


def _share_with_neighbours(seed: Candidate, index: TurnIndex, query: Query, found: dict[int, Candidate]) -> None:
    around = []
    for turn in index.around(seed.turn, REACH):
        if turn.n not in found:
            found[turn.n] = Candidate(turn, query)
        around.append(found[turn.n])
    share = FROM_NEIGHBOUR if seed.turn.speaker in ROLES else FROM_NEIGHBOUR_IN_CHAT
    for other in around:
        other.borrow(seed, share)
        seed.borrow(other, share)
    for before, after in zip(around, around[1:]):
        if before.coverage >= LEAST_COVERAGE and after.answers(before):
            after.borrow(before, FROM_QUESTION)
            after.question = before.turn
            before.is_answered = before.asks() or len(after.turn.said()) >= FULL_REPLY


def _by_session(found: Iterable[Candidate]) -> dict[str, list[float]]:
    """Each term's greatest strength in each session."""
    best: dict[str, list[float]] = {}
    for candidate in found:
        session = candidate.turn.session
        so_far = best.get(session, candidate.own)
        best[session] = list(map(max, candidate.own, so_far))
    return best


def _is_relevant(candidate: Candidate, query: Query) -> bool:
    if candidate.question or candidate.coverage >= LEAST_COVERAGE:
        return True
    return any(term in candidate.held for term in query.terms)


def _ranked(candidate: Candidate, store: str, session_strengths: list[float], query: Query) -> Ranked:
    nearby = query.coverage(candidate.in_context)
    session = query.coverage(session_strengths)
    coverage = (1 - SESSION_SHARE) * nearby + SESSION_SHARE * session
    ranked = Ranked(candidate.turn, store, candidate.turn.said(), relevance_of(coverage))
    ranked.question = candidate.question
    ranked.leans_on_question = candidate.coverage < LEAST_COVERAGE
    ranked.why = {"coverage": candidate.coverage, "with_neighbours": nearby, "session": session}
    ranked.weigh("long_query", query.length_bonus())
    if candidate.turn.speaker == "user" and (candidate.is_answered or candidate.asks()):
        ranked.weigh("only_asks", ONLY_ASKS)
    if (
        candidate.turn.speaker not in ROLES
        and not candidate.turn.is_commit
        and _is_named(candidate.turn.speaker, query)
    ):
        ranked.weigh("speaker_named", NAMED_SPEAKER)
    return ranked


def _is_named(speaker: str, query: Query) -> bool:
    return any(term in query.terms for term in terms.of(speaker))
