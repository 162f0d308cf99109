"""Whether one clause makes another untrue: by denying it, by rejecting its value, or by giving another."""

from __future__ import annotations

from silly_memory.learn.compare import rivals
from silly_memory.learn.compare.verdicts import CONFLICTS, REPLACES, UNRELATED
from silly_memory.learn.compare.word import CLOCK, CODE, DAY, NAME, NUMBER, PERSON, THING, at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.compare.clause import Clause
    from silly_memory.learn.compare.word import Word

MOST_LEFT_OUT = 2


class Subjects:
    """What each clause is about, once the values in dispute are set aside."""

    def __init__(self, old: Clause, new: Clause, disputed: list[Word], also: set[str]) -> None:
        aside = {word.term for word in disputed} | also
        implied = {term for word in disputed for group in word.groups for term in group.implied}
        implied |= old.implied & new.implied
        self.shared = (old.terms & new.terms) - aside
        self.anchored = bool(self.shared & old.telling) or any(
            w.has("attribute") and w.term in self.shared for w in old.words
        )
        self.only_old = old.telling - new.terms - aside - implied
        self.only_new = new.telling - old.terms - aside - new.agent
        if not self.only_old:
            self.only_new -= implied
        self.same = not self.only_old and not self.only_new
        self.apart = bool(self.only_old and self.only_new)


def judge(old: Clause, new: Clause, changed: bool) -> str:
    """`changed` says that the new statement tells of a change somewhere, if not in this clause."""
    if old.has("history") or new.has("history"):
        return UNRELATED
    if old.negated != new.negated:
        return _denial(old, new, changed)
    if old.negated:
        return UNRELATED
    rejected = {word.term for word in new.dropped if word.telling} - new.terms
    if rejected and (rejected - new.implied or rejected) <= old.terms and not new.successor <= old.terms:
        return _rejection(old, new, rejected)
    return _other_value(old, new, changed)


def _denial(old: Clause, new: Clause, changed: bool) -> str:
    subjects = Subjects(old, new, [], set())
    if subjects.only_new or not subjects.anchored:
        return UNRELATED
    if subjects.same:
        # "Never edit the lock file" and "keep the lock file" differ in more than their sign.
        verbs_differ = old.terms - new.terms and new.terms - old.terms
        return (
            UNRELATED if verbs_differ and not changed else REPLACES if changed or old.terms == new.terms else CONFLICTS
        )
    if not (new.negated and changed):
        return UNRELATED
    values = {word.term for word in old.values}
    ended_value = new.telling - old.implied <= values and len(subjects.only_old) <= MOST_LEFT_OUT + 1
    return REPLACES if ended_value or subjects.only_old <= values else CONFLICTS


def _rejection(old: Clause, new: Clause, rejected: set[str]) -> str:
    successors = [word for word in new.values if any(rivals.are_rivals(word, other) for other in new.dropped)]
    aside = rejected | ({word.term for word in successors} or new.successor)
    subjects = Subjects(old, new, [*new.dropped, *successors], aside)
    if subjects.apart:
        return UNRELATED
    is_value = any(word.term in rejected for word in old.values)
    if subjects.same or (subjects.only_old and is_value and _covers(old, subjects, rejected)):
        return REPLACES
    return CONFLICTS if subjects.anchored or not all(word.kind == NUMBER for word in new.dropped) else UNRELATED


def _other_value(old: Clause, new: Clause, changed: bool) -> str:
    before, after = rivals.disputed(old, new)
    if not before or rivals.count_questions(before, after) > 1:
        return UNRELATED
    subjects = Subjects(old, new, before + after, rivals.details(old, new, before, after) if changed else set())
    if subjects.apart or not (subjects.anchored or before[0].kind == THING):
        return UNRELATED
    if new.has("switch", "adjust", "handover") or (changed and not old.has("plural") and not new.has("plural")):
        return _told(old, new, subjects, before, after)
    return _untold(old, new, subjects, before, after) if subjects.same else UNRELATED


def _told(old: Clause, new: Clause, subjects: Subjects, before: list[Word], after: list[Word]) -> str:
    """The new clause says that something changed. Is it this?"""
    if before[0].kind == THING:
        groups = rivals.common_groups(before, after)
        if new.has("adjust") and not new.has("switch") and any(word.has("version") for word in new.values):
            return UNRELATED
        if not groups:
            return REPLACES if subjects.same and subjects.anchored and new.has("switch") else UNRELATED
        if all(group.at_once == "many" for group in groups):
            asked = new.has("switch") or any(group.implied & subjects.shared for group in groups)
            return (
                REPLACES if subjects.same and subjects.shared and asked else CONFLICTS if subjects.same else UNRELATED
            )
    if subjects.same or (subjects.only_old and _covers(old, subjects, {word.term for word in before})):
        return REPLACES
    return CONFLICTS if len(subjects.only_old | subjects.only_new) <= MOST_LEFT_OUT else UNRELATED


def _covers(old: Clause, subjects: Subjects, disputed: set[str]) -> bool:
    """Whether a change told in fewer words is about the old clause: "the timeout" for "the request timeout"."""
    left_out = [index for index, word in enumerate(old.words) if word.term in subjects.only_old]
    if len(left_out) > MOST_LEFT_OUT or any(old.words[i].has("scope") or old.words[i].kind for i in left_out):
        return False
    values = [word for word in old.values if word.term in disputed]
    if all(word.kind == THING or word.has("version") for word in values):
        return not any(word.has("destination") for word in values) or subjects.anchored
    # A word after a shared one makes it another thing: "standup notes" are not the standup.
    return subjects.anchored and all(
        at(old.words, index + 1).term in subjects.shared or at(old.words, index - 1).kind == NUMBER
        for index in left_out
    )


def _untold(old: Clause, new: Clause, subjects: Subjects, before: list[Word], after: list[Word]) -> str:
    """Nothing says that anything changed, so the two must be unable to hold at once."""
    if (
        old.has("plural", "past")
        or new.has("plural", "past")
        or (old.terms - new.terms - old.telling and new.terms - old.terms - new.telling)
    ):
        return UNRELATED
    single = old.has("attribute") and new.has("attribute")
    stated = all(any(word.has("stated") for word in side) for side in (before, after))
    kind = before[0].kind
    if kind == THING:
        at_once = {group.at_once for group in rivals.common_groups(before, after)}
        if "one" in at_once or ("purpose" in at_once and subjects.anchored):
            return REPLACES
        return CONFLICTS if at_once and subjects.anchored else UNRELATED
    if kind == PERSON:
        return REPLACES if old.has("role") and new.has("role") else UNRELATED
    if kind in (CODE, NAME):
        return REPLACES if single and stated else CONFLICTS if single or stated else UNRELATED
    if {word.unit for word in before if word.telling}.isdisjoint(word.unit for word in after) and kind == DAY:
        return UNRELATED
    if single or stated or all(word.has("version") for word in before + after):
        return REPLACES
    return CONFLICTS if kind in (DAY, CLOCK) or before[0].unit else UNRELATED
