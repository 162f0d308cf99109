"""Whether one clause makes another untrue: by denying it, by rejecting its value, or by giving another."""

from __future__ import annotations

from silly_memory.learn.compare import rivals
from silly_memory.learn.compare.difference import Difference
from silly_memory.learn.compare.verdicts import CONFLICTS, REPLACES, UNRELATED
from silly_memory.learn.compare.word import CLOCK, CODE, DAY, NAME, NUMBER, PERSON, THING, at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.compare.clause import Clause
    from silly_memory.learn.compare.rivals import Dispute
    from silly_memory.learn.compare.word import Word

MOST_LEFT_OUT = 2


def judge(old: Clause, new: Clause, changed: bool) -> str:
    """`changed` says that the new statement tells of a change somewhere, if not in this clause."""
    if old.has("history") or new.has("history") or (old.negated and new.negated):
        return UNRELATED
    if old.negated or new.negated:
        return _denial(old, new, changed)
    rejected = [word for word in new.dropped if word.names_subject and word.term not in new.terms]
    if rejected and all(word.term in old.terms for word in rejected) and not new.successor <= old.terms:
        return _rejection(old, new, rejected)
    return _other_value(old, new, changed)


def _denial(old: Clause, new: Clause, changed: bool) -> str:
    difference = Difference(old, new)
    if difference.only_new or not difference.shared:
        return UNRELATED
    if difference.same:
        return (
            REPLACES
            if changed or old.terms == new.terms
            else CONFLICTS
            if old.has("minor") == new.has("minor")
            else UNRELATED
        )
    if not (new.negated and changed):
        return UNRELATED
    # "We dropped Redis" ends "sessions are in Redis", and "the sync is cancelled" ends "the sync is on Monday".
    ends_value = difference.shared <= {word.term for word in old.values}
    ends_subject = all(word in old.values for word in difference.only_old)
    return REPLACES if ends_subject or (ends_value and len(difference.only_old) <= MOST_LEFT_OUT) else CONFLICTS


def _rejection(old: Clause, new: Clause, rejected: list[Word]) -> str:
    """The new clause names what it turns down: "from MySQL to Postgres"."""
    successors = {word.term for word in new.values if any(rivals.are_rivals(word, other) for other in rejected)}
    terms = {word.term for word in rejected}
    groups = [group for word in rejected for group in word.groups]
    difference = Difference(old, new, terms | (successors or new.successor) | new.agent, groups)
    if difference.apart or not (difference.shared or any(word.kind != NUMBER for word in rejected)):
        return UNRELATED
    values = [word for word in old.values if word.term in terms]
    return REPLACES if difference.same or (values and _covers(old, difference, values)) else CONFLICTS


def _other_value(old: Clause, new: Clause, changed: bool) -> str:
    dispute = rivals.Dispute(old, new)
    if dispute.questions != 1:
        return UNRELATED
    aside = dispute.terms | (dispute.details(old, new) | new.agent if changed else set())
    difference = Difference(old, new, aside, dispute.groups)
    if difference.apart or not (difference.shared or dispute.groups):
        return UNRELATED
    if not new.has("switch", "adjust", "handover") and _can_both_hold(old, new, dispute):
        return UNRELATED
    if changed:
        return _told(old, new, difference, dispute)
    return _untold(old, new, difference, dispute) if difference.same else UNRELATED


def _can_both_hold(old: Clause, new: Clause, dispute: Dispute) -> bool:
    """One supports many browsers and is out on many days, but an amount has one value."""
    amount = dispute.kind == NUMBER and not dispute.before[0].has("version")
    return not amount and (old.has("plural") or new.has("plural"))


def _told(old: Clause, new: Clause, difference: Difference, dispute: Dispute) -> str:
    """The new statement says that something changed. Is it this?"""
    if dispute.loose:
        # "Uses X" and "now uses Y" are parallel only for one stated purpose.
        via = dispute.before[0].via
        parallel = new.has("switch") or old.has("for") or (via == dispute.after[0].via and not via.startswith("us"))
        return REPLACES if difference.same and difference.shared and parallel else UNRELATED
    if dispute.groups and new.has("adjust") and any(word.has("version") for word in new.values):
        return UNRELATED  # "We upgraded to MySQL 8" is about a MySQL that was there already.
    if dispute.at_once == {"many"}:
        only_one = new.has("switch") or (difference.shared and not old.has("having"))
        return UNRELATED if not difference.same else REPLACES if only_one else CONFLICTS
    if difference.same or _covers(old, difference, dispute.before):
        return REPLACES
    return CONFLICTS if len(difference.only_old + difference.only_new) <= MOST_LEFT_OUT else UNRELATED


def _covers(old: Clause, difference: Difference, values: list[Word]) -> bool:
    """Whether a change told in fewer words is about the old clause: "the timeout" for "the request timeout"."""
    left_out = difference.only_old
    if difference.only_new or len(left_out) > MOST_LEFT_OUT or any(word.kind or word.has("scope") for word in left_out):
        return False
    if all(word.kind == THING or word.has("version") for word in values) and not difference.shared:
        return not any(word.via in ("to", "into", "against") for word in values)
    # A word after a shared one makes it another thing: "standup notes" are not the standup.
    places = [old.words.index(word) for word in left_out]
    return all(at(old.words, i + 1).term in difference.shared or at(old.words, i - 1).kind == NUMBER for i in places)


def _untold(old: Clause, new: Clause, difference: Difference, dispute: Dispute) -> str:
    """Nothing says that anything changed, so the two must be unable to hold at once."""
    values = dispute.before + dispute.after
    if dispute.loose or old.has("past") or new.has("past") or any(word.has("tentative") for word in values):
        return UNRELATED
    if not difference.exact:
        return CONFLICTS if difference.shared else UNRELATED
    single = old.has("attribute") and new.has("attribute")
    stated = all(any(word.has("stated") for word in side) for side in (dispute.before, dispute.after))
    if dispute.kind == THING:
        if "one" in dispute.at_once or ("purpose" in dispute.at_once and difference.shared):
            return REPLACES
        return CONFLICTS if difference.shared else UNRELATED
    if dispute.kind == PERSON:
        return REPLACES if old.has("role") and new.has("role") else UNRELATED
    if dispute.kind in (CODE, NAME):
        return REPLACES if single and stated else CONFLICTS if single or stated else UNRELATED
    if dispute.kind in (DAY, CLOCK) and old.has("indefinite"):
        return UNRELATED
    if single or stated or all(word.has("version") for word in values):
        return REPLACES
    return CONFLICTS if dispute.kind in (DAY, CLOCK) or values[0].unit else UNRELATED
