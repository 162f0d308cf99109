"""Which words of a clause are its values, as opposed to saying what it is about.

In "the Monday sync is at 10" the time is a value and the day is not: another day would be another meeting.
"""

from __future__ import annotations

from silly_memory.learn.compare.word import CLOCK, CODE, DAY, NAME, NUMBER, PERSON, THING, Word, at, before

INTRODUCERS = ("link", "copula", "lately", "switch", "adjust", "favour", "stop", "attribute", "naming", "sort", "light")


def guess_names(words: list[Word]) -> None:
    """Mark the names that only their position gives away, since people rarely type capitals."""
    for index, word in enumerate(words):
        previous, following = before(words, index), at(words, index + 1)
        if word.kind == NAME and at(words, index - 1).kind in (PERSON, NAME):
            previous.term += f" {word.term}"
            word.term = word.kind = ""
        elif word.has("unknown") and _holds_role(words, index) and (word.kind or at(words, index - 1).text != "the"):
            word.kind = PERSON
        elif word.kind or not word.telling:
            continue
        elif following.has("sort") and previous.has("link") and not at(words, index + 2).telling:
            word.kind, word.unit = NAME, following.term
        elif not following.term and _is_named(words, index):
            word.kind = NAME
        elif word.has("unknown") and at(words, index - 1).has("link") and not following.term:
            word.kind = NAME
            word.roles.add("guessed")


def _is_named(words: list[Word], index: int) -> bool:
    previous = before(words, index)
    subject = next((word for word in reversed(words[:index]) if word.term), previous)
    return subject.has("naming") and (previous.has("copula", "lately") or previous.text in ("called", "named"))


def values(words: list[Word]) -> list[Word]:
    for index, word in enumerate(words):
        if word.kind:
            _describe(words, index)
    return [word for index, word in enumerate(words) if word.kind and _is_value(words, index)]


def _describe(words: list[Word], index: int) -> None:
    """A value is "stated" as the one answer to a question, and "tentative" where it may only qualify the next word."""
    word, previous, following = words[index], before(words, index), at(words, index + 1)
    word.via = previous.text
    if previous.has("copula") or (previous.text in ("at", "on") and at(words, index - 2).has("copula")):
        word.roles.add("stated")
    if word.kind == NUMBER and not word.unit and _last_term(words, index).kind == THING and not following.telling:
        word.roles.add("version")
    qualifies = following.telling and not following.kind
    if qualifies and word.kind == THING and not any(following.term in group.implied for group in word.groups):
        word.roles.add("tentative")
    if qualifies and word.unit == "period":
        word.roles.update(("minor", "tentative"))


def _is_value(words: list[Word], index: int) -> bool:
    word, previous, following = words[index], before(words, index), at(words, index + 1)
    if word.kind == PERSON:
        return _holds_role(words, index) or (previous.has("link", "copula", "lately") and _has_subject(words, index))
    if word.kind == NUMBER and word.unit != "period":
        return not _is_label(words, index)
    if previous.has("for") and word.kind not in (DAY, CLOCK) and any(other.term for other in words[:index]):
        return False
    if word.kind == THING:
        return _is_chosen(words, index)
    qualifies = following.names_subject and not following.kind and word.unit not in (following.term, "period")
    if qualifies or following.text == "'s":
        return False
    if word.kind in (CODE, NAME):
        return previous.has("link") or (_has_subject(words, index) and previous.has(*INTRODUCERS))
    return _has_subject(words, index) and not _verb_follows(words, index)


def _is_label(words: list[Word], index: int) -> bool:
    """The number in "tenant 12" or "port 80 serves..." says which one, not how much."""
    word, previous = words[index], at(words, index - 1)
    if previous.kind == THING:
        return before(words, index - 1).has("for")
    if _verb_follows(words, index):
        return True
    if word.unit or not previous.term or previous.kind:
        return False
    if previous.has("attribute", "sort"):
        return not _has_subject(words, index - 1) or before(words, index - 1).has("for")
    after_verb = not previous.names_subject or previous.text.endswith("s")
    return not (after_verb and at(words, index + 1).term)


def _is_chosen(words: list[Word], index: int) -> bool:
    """A tool is the value in "we use Postgres", and the subject in "Postgres backups run nightly"."""
    word = words[index]
    if _has_subject(words, index) or any(other.has("link", "switch") for other in words[:index]):
        return not (word.has("tentative") and _verb_follows(words, index))
    implied = {term for group in word.groups for term in group.implied}
    rest = {other.term for other in words[index + 1 :] if other.names_subject and not other.kind}
    return rest <= implied or at(words, index + 1).has("for")


def _holds_role(words: list[Word], index: int) -> bool:
    """Whether the word stands where the one holder of a role would: "X owns", "the lead is X", "reports to X"."""
    place = next((place for place, word in enumerate(words) if word.has("role", "duty")), -1)
    if place < 0 or any(word.has("indefinite") for word in words[:place]):
        return False
    previous, following, role = before(words, index), at(words, index + 1), words[place]
    if role.text.startswith(("report", "belong")):
        return index == place + 1 and not any(word.has("minor") or word.text == "the" for word in words[:place][:1])
    if index > place:
        introduced = previous.has("copula", "lately") or previous.text in ("by", "to")
        return introduced and not following.telling and (role.has("role") or previous.text == "by")
    return not _has_subject(words, index) and following.text != "'s" and _acts(words, index, place)


def _acts(words: list[Word], index: int, place: int) -> bool:
    """Whether the role at `place` is said of the word at `index`, which comes before it."""
    role, between = words[place], words[index + 1 : place]
    if any(word.has("copula") for word in between):
        return role.text.endswith("ing") or (role.has("role") and not role.text.endswith("ed"))
    is_verb = role.text.endswith(("s", " of", " up", " after", " over"))
    adjacent = not any(word.telling and not word.kind for word in between)
    return is_verb and adjacent and (role.has("role") or bool(words[index].kind))


def _has_subject(words: list[Word], index: int) -> bool:
    return any(word.term or word.text in ("i", "we", "it") for word in words[:index])


def _verb_follows(words: list[Word], index: int) -> bool:
    """Whether the word is still part of the subject."""
    verb = next((place for place, word in enumerate(words) if word.has("copula", "switch", "adjust")), -1)
    return verb > index and _has_subject(words, index)


def _last_term(words: list[Word], index: int) -> Word:
    return next((word for word in reversed(words[:index]) if word.names_subject), at(words, -1))
