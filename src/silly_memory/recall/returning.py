"""Whether a prompt plainly returns to one earlier session or commit. This runs in the prompt hook."""

from __future__ import annotations

import math

from silly_memory.recall import subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from silly_memory.store.index.turn_index import TurnIndex

    Weights = dict[str, float]

OPENING = 1100  # characters that are read of a long prompt
CLOSE = 400
MOST_HOLDERS = 200  # a term in more turns than this points to none of them
MOST_TURNS = 60
SMALLEST_HISTORY = 300  # in fewer turns than this, a word's rarity says little
USUAL_TURN = 800  # characters of terms
LENGTH_EFFECT = 0.3
ONLY_ASKED = 0.7  # a term that no reply took up may be the user's manner of asking
ELSEWHERE = 0.6  # the worth of a term that stands in the session, but not in the exchange that matches best

# Evidence is the summed weight of the shared terms: 1 is about one rare word that no other turn holds.
LEAST_EVIDENCE = 1.5
CHANCE = 1.0  # in a small history nothing else shows how much is shared by chance
LEAST_PLAIN = 2.2
PLAIN = 1.3  # of `sureness`
PLAIN_LATER = 2.0  # once a session is under way, its prompts mostly speak of its own work
NEAR = 0.8  # enough if they share a name, or the agent then opens an uncommon file of that session or commit
NEAR_ALONE = 0.25  # and if that changed few files, and nothing else has changed this one
SAME_MATTER = 0.6
SAME_WORDS = 0.7  # of a prompt's weight; an earlier prompt that holds as much is the same request
ROUTINE = 2  # a request made in so many sessions is a routine, and returns to none of them
LEAST_LATER = 0.2  # of the best one's evidence, for a companion that may have amended it
LEAST_EARLIER = 0.5
MOST_COMPANIONS = 2


class Match:
    """A session or a commit, with the turn in it that meets a text best."""

    def __init__(self, session: str, turn: int, at: float, evidence: float = 0.0) -> None:
        self.session = session
        self.turn = turn  # its number in the index
        self.at = at
        self.evidence = evidence
        self.asked = 0.0  # the most of it that one of its prompts holds
        self.is_answered = False  # whether more than its prompts share terms
        self.shares_a_name = False  # one from the code, which few others hold


class Matches:
    """The sessions and commits that share rare terms with a text, best first."""

    def __init__(self, index: TurnIndex, rarities: Weights) -> None:
        self.index = index
        size = max(index.search.span(), SMALLEST_HISTORY)
        holders = index.search.holders(list(rarities), MOST_HOLDERS)
        self.weights = {}
        for term, rarity in rarities.items():
            rows = holders.get(term)
            self.weights[term] = rarity * math.log(size / (len(rows) + 0.5), size) if rows is not None else 0.0
        self.total = sum(self.weights.values())
        self.ranked = _by_session(index, self.weights, holders)

    def _may_return(self, own_session: str) -> bool:
        """Not if the session has said the most about it itself, nor if the request is a routine."""
        repeats = sum(match.asked >= SAME_WORDS * self.total for match in self.ranked)
        if not self.ranked or self.ranked[0].session == own_session or repeats >= ROUTINE:
            return False
        return self.ranked[0].is_answered or not repeats  # the same words, sent twice, settle nothing

    def sureness(self, match: Match, rival: Match | None) -> float:
        """How far it leads, held against how much of the text it leaves unexplained."""
        coverage = min(1.0, match.evidence / self.total)
        return (match.evidence - max(CHANCE, rival.evidence if rival else 0.0)) * math.sqrt(coverage)

    def plain(self, own_session: str, bar: float) -> list[Match]:
        """The one that the text returns to, with the others that dealt with the same matter. None in doubt."""
        if not self._may_return(own_session) or self.ranked[0].evidence < LEAST_PLAIN:
            return []
        best, *others = self.ranked
        if best.shares_a_name:
            bar *= NEAR / PLAIN
        if self.sureness(best, _at(others, MOST_COMPANIONS)) < bar:
            return []
        runners_up = self.runners_up(own_session)
        alike = companions(self.index, best, runners_up.__contains__) if runners_up else []
        rival = _at(others, max(1, len(alike)))  # the second may be the best one's commit, or its retelling
        return [best, *alike] if self.sureness(best, rival) >= bar else []

    def near(self, own_session: str) -> tuple[Match, float] | None:
        """The best one and its sureness, where that falls short of `plain` but it stands out from the rest."""
        if not self._may_return(own_session) or self.ranked[0].evidence < LEAST_EVIDENCE:
            return None
        sureness = self.sureness(self.ranked[0], _at(self.ranked, MOST_COMPANIONS + 1))
        return (self.ranked[0], sureness) if sureness >= NEAR_ALONE else None

    def runners_up(self, own_session: str) -> set[str]:
        """The sessions that meet the text well enough to be about the same matter as the best."""
        best, *others = self.ranked
        return {
            other.session
            for other in others
            if other.evidence >= best.evidence * (LEAST_LATER if other.at > best.at else LEAST_EARLIER)
        } - {own_session}


def companions(index: TurnIndex, match: Match, is_runner_up: Callable[[str], bool]) -> list[Match]:
    """The runners-up that plainly meet the words of `match` too. An amendment is found this way."""
    said = [term for turn in index.around(index.numbered(match.turn), 3) for term in turn.said()]
    matches = Matches(index, subject.weightiest(said, {}))
    others = [other for other in matches.ranked if other.session != match.session]
    rival = _at(others, MOST_COMPANIONS)
    alike = [other for other in others[:MOST_COMPANIONS] if matches.sureness(other, rival) >= SAME_MATTER]
    return [other for other in alike if is_runner_up(other.session)]


def _at(matches: list[Match], place: int) -> Match | None:
    return matches[place] if place < len(matches) else None


def subject_of(prompt: str) -> Weights:
    """The middle of a long prompt is mostly pasted."""
    is_long = len(prompt) > OPENING + CLOSE
    return subject.of(f"{prompt[:OPENING]} {prompt[-CLOSE:]}" if is_long else prompt)


class Sharer:
    """A turn that holds some of the terms."""

    def __init__(self, number: int, before: int | None, session: str, at: float, speaker: str, length: int) -> None:
        self.number = number
        self.before = before
        self.session = session
        self.at = at
        self.is_prompt = speaker == "user"
        self.brevity = 1 / (1 + LENGTH_EFFECT * max(0.0, length / USUAL_TURN - 1))
        self.held: Weights = {}


def _by_session(index: TurnIndex, weights: Weights, holders: dict[str, list[int]]) -> list[Match]:
    shared: dict[int, float] = {}
    for term, numbers in holders.items():
        weight = weights[term]
        for number in numbers:
            shared[number] = shared.get(number, 0.0) + weight
    richest = sorted(shared, key=shared.__getitem__)[-MOST_TURNS:]
    sharers = {outline[0]: Sharer(*outline) for outline in index.outlines(richest)}
    for term, numbers in holders.items():
        for number in sharers.keys() & numbers:
            sharers[number].held[term] = weights[term]
    sessions: dict[str, list[Sharer]] = {}
    for sharer in sharers.values():
        sessions.setdefault(sharer.session, []).append(sharer)
    return sorted(map(_match, sessions.values()), key=lambda match: (match.evidence, match.at), reverse=True)


def _match(turns: list[Sharer]) -> Match:
    """Of one session. Each term counts once, where it counts most."""
    anchor = max(turns, key=lambda turn: (sum(turn.held.values()) * turn.brevity, turn.number))
    worths: Weights = {}
    for turn in turns:
        is_beside = turn.number in (anchor.number, anchor.before) or turn.before == anchor.number
        strength = turn.brevity * (1 if is_beside else ELSEWHERE)
        strength *= ONLY_ASKED if turn.is_prompt else 1
        for term, weight in turn.held.items():
            worths[term] = max(strength * weight, worths.get(term, 0.0))
    match = Match(anchor.session, anchor.number, anchor.at, sum(worths.values()))
    match.asked = max((sum(turn.held.values()) for turn in turns if turn.is_prompt), default=0.0)
    match.is_answered = not all(turn.is_prompt for turn in turns)
    match.shares_a_name = any(weight > 1 for turn in turns for weight in turn.held.values())  # no word weighs so much
    return match
