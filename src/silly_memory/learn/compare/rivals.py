"""Which values of two clauses answer the same question differently."""

from __future__ import annotations

from silly_memory.learn.compare.word import CLOCK, DAY, NAME, NUMBER, PERSON, THING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.compare.clause import Clause
    from silly_memory.learn.compare.lexicon import Group
    from silly_memory.learn.compare.word import Word


def disputed(old: Clause, new: Clause) -> tuple[list[Word], list[Word]]:
    """The values of each clause that have a rival in the other. Tools come first, ahead of their versions."""
    before = [word for word in old.values if word.term not in new.terms]
    after = [word for word in new.values if word.term not in old.terms]
    pairs = [(a, b) for a in before for b in after if are_rivals(a, b)]
    pairs.sort(key=lambda pair: pair[0].kind != THING)
    return list(dict.fromkeys(a for a, _ in pairs)), list(dict.fromkeys(b for _, b in pairs))


def are_rivals(a: Word, b: Word) -> bool:
    kinds = {a.kind, b.kind}
    if kinds == {THING}:
        return any(x is y or (x.family and x.family == y.family) for x in a.groups for y in b.groups)
    if kinds == {NUMBER, CLOCK}:
        return not a.unit and not b.unit
    if kinds == {NUMBER}:
        return a.unit == b.unit or {a.unit, b.unit} in ({"", "$"}, {"", "€"}, {"", "£"}, {"", "percent"})
    return kinds == {DAY} or (len(kinds) == 1 and bool(a.kind) and a.unit == b.unit)


def common_groups(before: list[Word], after: list[Word]) -> list[Group]:
    return [group for a in before for group in a.groups if any(group in b.groups for b in after)]


def count_questions(before: list[Word], after: list[Word]) -> int:
    """When two things differ, one usually explains the other: "staging is on port 80", "Redis is on port 6379"."""
    questions = {_question(word, before) for word in before} - {""}
    numbers = min(sum(word.kind == NUMBER and not word.has("version") for word in side) for side in (before, after))
    return len(questions) + (numbers > 1)


def _question(word: Word, others: list[Word]) -> str:
    if word.kind in (DAY, CLOCK):
        return "when"
    if word.has("version") and any(other.kind == THING for other in others):
        return ""
    if word.kind == THING:
        return word.groups[0].name
    return word.kind if word.kind in (PERSON, NAME) else f"{word.kind} {word.unit}"


def details(old: Clause, new: Clause, before: list[Word], after: list[Word]) -> set[str]:
    """Values that only refine the disputed one: the hour of a day, the version of a tool, the width of an indent."""
    values = old.values + new.values
    if before[0].kind in (DAY, CLOCK) or before[0].unit == "period":
        return {word.term for word in values if word.kind in (DAY, CLOCK) or word.unit == "period"}
    if before[0].kind == THING:
        indents = any(group.name == "indent" for group in common_groups(before, after))
        return {word.term for word in values if word.has("version") or (indents and word.kind == NUMBER)}
    return {word.term for word in values if word.unit == "period"}
