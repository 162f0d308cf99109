"""Giving one thing one place among the hits, however often it was said, and letting the later word win."""

from __future__ import annotations

from silly_memory.store.fact import Fact, key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from silly_memory.recall.ranked import Ranked

# Shares of two texts' terms that both hold.
SAME = 0.8
ALIKE = 0.5

COMPARABLE = 0.8  # of the better one's score
COMPARED = 40  # candidates; past these only identical texts are one, and none moves up
SLACK = 40  # characters around a fact's text, such as "remember that", that add nothing to it


class Listed:
    def __init__(self, ranked: Ranked, project: str, query_terms: list[str]) -> None:
        self.ranked = ranked
        self.project = project
        self.is_fact = isinstance(ranked.source, Fact)
        self.statements = [key(text) for text in ranked.statements()]
        self.key = self.statements[0]
        self.terms = set(ranked.held)
        self.matched = self.terms.intersection(query_terms)

    def overlap(self, other: Listed) -> float:
        in_both = len(self.terms & other.terms)
        in_either = len(self.terms | other.terms)
        return in_both / in_either if in_either else 0.0


def distinct(best_first: Iterable[tuple[Ranked, str]], query_terms: list[str], limit: int) -> list[Ranked]:
    """Each hit comes with its project, if that is shown. What is in two projects is two things."""
    listed: list[Listed] = []
    seen = set()
    for place, (ranked, project) in enumerate(best_first, start=1):
        new = Listed(ranked, project, query_terms)
        if place <= COMPARED:
            _add(new, listed)
        elif (project, new.key) not in seen:
            listed.append(new)
        seen.add((project, new.key))
        if place >= COMPARED and len(listed) >= limit:
            break
    return [entry.ranked for entry in listed[:limit]]


def _add(new: Listed, listed: list[Listed]) -> None:
    for at, old in enumerate(listed):
        if old.project == new.project and (old.key == new.key or _is_repeat(old, new)):
            listed[at] = _winner(old, new)
            return
    for at, old in enumerate(listed):
        if old.project == new.project and _updates(new, old):
            listed.insert(at, new)
            return
    listed.append(new)


def _is_repeat(one: Listed, other: Listed) -> bool:
    """Two facts never are: learning has merged those that were."""
    if one.is_fact and other.is_fact:
        return False
    if one.is_fact:
        return _only_states(other, one)
    if other.is_fact:
        return _only_states(one, other)
    return _speaker(one) == _speaker(other) and one.overlap(other) >= SAME


def _only_states(turn: Listed, fact: Listed) -> bool:
    longest = len(fact.key) + SLACK
    return any(fact.key in said and len(said) <= longest for said in turn.statements)


def _winner(old: Listed, new: Listed) -> Listed:
    """A fact stands for the turn that stated it. Of two turns, the later stands for both."""
    if old.is_fact:
        return old
    if new.is_fact:
        return new
    if new.ranked.at > old.ranked.at and _is_comparable(new, old):
        return new
    return old


def _updates(new: Listed, old: Listed) -> bool:
    """Whether it says much the same later, and so may have the newer value. A question has none."""
    if new.ranked.at <= old.ranked.at:
        return False
    if new.key.endswith("?") or "unconfirmed" in new.ranked.why:
        return False
    return _is_comparable(new, old) and new.overlap(old) >= ALIKE


def _is_comparable(new: Listed, old: Listed) -> bool:
    meets_as_much = new.matched.issuperset(old.matched)
    return meets_as_much and new.ranked.score >= COMPARABLE * old.ranked.score


def _speaker(entry: Listed) -> str:
    return getattr(entry.ranked.source, "speaker", "")
