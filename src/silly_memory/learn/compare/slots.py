"""Which words of a clause are its values, as opposed to saying what it is about.

In "the Monday sync is at 10" the time is a value and the day is not: another day would be another meeting.
"""

from __future__ import annotations

from silly_memory.learn.compare.word import CLOCK, CODE, DAY, NAME, NUMBER, PERSON, THING, Word, at

INTRODUCERS = ("link", "copula", "lately", "switch", "adjust", "favour", "stop")


def guess_names(words: list[Word]) -> None:
    """Mark the names that only their position gives away, since people rarely type capitals."""
    for index, word in enumerate(words):
        previous, following = _before(words, index), at(words, index + 1)
        if word.kind == NAME and at(words, index - 1).kind in (PERSON, NAME):
            word.kind = ""
            word.roles.update(["light"] if previous.kind == PERSON else [])
        elif word.has("unknown") and _holds_role(words, index) and (word.kind or at(words, index - 1).text != "the"):
            word.kind = PERSON
        elif word.kind or not word.term:
            continue
        elif following.has("sort") and previous.has("link") and not at(words, index + 2).telling:
            word.kind, word.unit = NAME, following.term
        elif word.telling and not following.term and _is_named(words, index):
            word.kind = NAME


def _is_named(words: list[Word], index: int) -> bool:
    previous = _before(words, index)
    if previous.text == "to":
        return any(word.text == "renamed" for word in words[:index])
    subject = next((word for word in reversed(words[:index]) if word.term), previous)
    return subject.has("naming") and (previous.has("copula", "lately") or previous.text in ("called", "named"))


def values(words: list[Word]) -> list[Word]:
    """Each also gains the role "stated" if it follows a form of "to be", as the one answer to a question."""
    found = [word for index, word in enumerate(words) if word.kind and _is_value(words, index)]
    for index, word in enumerate(words):
        previous = _before(words, index)
        if previous.has("copula") or (previous.text in ("at", "on") and at(words, index - 2).has("copula")):
            word.roles.add("stated")
        if word.kind == NUMBER and not word.unit and at(words, index - 1).kind == THING:
            word.roles.add("version")
        if previous.text in ("to", "into", "from", "against"):
            word.roles.add("destination")
    return found


def _is_value(words: list[Word], index: int) -> bool:
    word, previous, following = words[index], _before(words, index), at(words, index + 1)
    if word.kind == PERSON:
        return _holds_role(words, index) or (previous.has("link") and _has_subject(words, index))
    if word.kind == NUMBER and word.unit != "period":
        return not _is_label(words, index)
    if previous.has("for") and not (word.kind in (DAY, CLOCK) or _before(words, index - 1).has("edge", "filler")):
        return False
    if word.kind == THING:
        return _is_chosen(words, index)
    if (following.telling and not following.kind and not word.unit == following.term) or following.text == "'s":
        return False
    if word.kind in (CODE, NAME):
        return _has_subject(words, index) and previous.has(*INTRODUCERS, "attribute", "naming", "sort", "light")
    return _has_subject(words, index) and not _verb_follows(words, index)


def _is_label(words: list[Word], index: int) -> bool:
    """The number in "tenant 12" or "port 80 serves..." says which one, not how much."""
    word, previous = words[index], at(words, index - 1)
    if previous.kind == THING:
        return _before(words, index - 1).has("for")
    if word.unit or not previous.term or previous.kind:
        return _before(words, index).has("for") and _verb_follows(words, index)
    if previous.has("attribute", "sort"):
        return not _has_subject(words, index - 1) or _verb_follows(words, index) or _before(words, index - 1).has("for")
    counts = at(words, index + 1).term and (previous.has("light") or previous.text.endswith("s") or index == 1)
    return not counts or _verb_follows(words, index)


def _is_chosen(words: list[Word], index: int) -> bool:
    """A tool is the value in "we use Postgres", and the subject in "Postgres backups run nightly"."""
    word, following = words[index], at(words, index + 1)
    implied = {term for group in word.groups for term in group.implied}
    if not any(other.term for other in words[:index]) and not _before(words, index).has("link", "switch", "lately"):
        rest = {other.term for other in words[index + 1 :] if other.telling and not other.kind}
        return (
            rest <= implied
            or following.has("for")
            or any(group.at_once != "many" and not group.implied for group in word.groups)
        )
    return not following.telling or bool(following.kind) or following.term in implied or not implied


def _holds_role(words: list[Word], index: int) -> bool:
    """Whether the word stands where the one holder of a role would: "X owns", "the lead is X", "reports to X"."""
    roles = [
        place for place, word in enumerate(words) if word.has("role") or word.text in ("handles", "runs", "handed")
    ]
    if not roles or any(word.has("indefinite") for word in words[: roles[0]]):
        return False
    previous, following, role = _before(words, index), at(words, index + 1), words[roles[0]]
    if role.text.startswith(("report", "belong")):
        return index == roles[0] + 1 + (at(words, roles[0] + 1).text == "to")
    if index > roles[0]:
        return (previous.has("copula", "lately") or previous.text in ("by", "to")) and not following.telling
    if _has_subject(words, index) or following.text == "'s":
        return False
    between = words[index + 1 : roles[0]]
    if any(word.has("copula") for word in between):
        return not role.text.endswith("ed") and at(words, roles[0] + 1).text != "is"
    is_verb = role.text.endswith(("s", " of", " up", " after", " over", "handed"))
    return (
        is_verb
        and not any(word.telling and not word.kind for word in between)
        and (bool(words[index].kind) or role.text not in ("handles", "runs"))
    )


def _has_subject(words: list[Word], index: int) -> bool:
    return any(word.term or word.text in ("i", "we", "it") for word in words[:index])


def _verb_follows(words: list[Word], index: int) -> bool:
    """Whether the word is still part of the subject."""
    verbs = [place for place, word in enumerate(words) if word.has("copula", "switch", "adjust")]
    return bool(verbs) and verbs[0] > index and _has_subject(words, index) and words[verbs[0] - 1].text != "it"


def _before(words: list[Word], index: int) -> Word:
    """The previous word, past an article."""
    previous = at(words, index - 1)
    return at(words, index - 2) if previous.text in ("the", "our", "a", "an", "my") else previous
