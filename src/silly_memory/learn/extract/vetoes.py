"""What no score can overrule."""

from __future__ import annotations

import re

from silly_memory.learn.extract.grammar import QUOTED, masked
from silly_memory.learn.extract.statement import LONGEST
from silly_memory.learn.extract.words import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.learn.extract.clauses import Clause

_ONE_OFF = re.compile(
    r"\b(?:this (?:once|time|one time)|one[ -]off|as an exception|temporarily|today only"
    r"|(?:just|only) for (?:now|today|this (?!repo|project)\w+)"
    r"|(?:for|in|during) (?:the rest of )?(?:this|the current) (?:one|task|pr|session|chat|conversation|run|step|fix)"
    r"|for (?:the rest of )?today|hypothetically)\b",
    re.IGNORECASE,
)
_NOT_ASSERTED = re.compile(
    r"\b(?:might|maybe|perhaps|i wish|(?:thinking|wondering) (?:about|of|if|we)|considering|leaning|not sure yet"
    r"|someday|for (?:example|instance)|in the example|scenario|suppose|imagine|pretend|(?:we|i) used to"
    r"|my (?:last|old) (?:job|company)|i (?:read|heard) (?:that|somewhere)"
    r"|(?<!\bi )(?<!\bwe )(?:thinks|claims|told me|(?:says|said) (?:we|you|to|that)))\b",
    re.IGNORECASE,
)
# Common in the languages that are written with the same letters as English, and not in English.
_FOREIGN = word_set(
    "el la los las que una por para pero es de en del con não está il le les est une et sur pas di che der das und "
    "ist nicht ein eine het niet een och inte yang nie jest się bir"
)
_PRONOUNS = word_set("it they them he she him")
_POINTERS = word_set("this that these those")
_NOUNS = word_set("word -s -ing TOOL CRAFT SCREEN REPO PLACE GROUP ROLE RULE FAULT")
# "This is a Rails app" and "it is our policy to…" point at nothing.
_IMPERSONAL = word_set("REPO TOOL RULE PLACE ASK CHOSE")


def eligible(clauses: list[Clause]) -> Iterator[int]:
    """The positions of the clauses that may teach. A one-off reaches to the end of its sentence."""
    one_off = False
    for at, clause in enumerate(clauses):
        text = clause.text
        one_off = bool(_ONE_OFF.search(text)) or (one_off and _is_under_the_same_scope(clause))
        if not one_off and clause.mood != "question" and _is_a_whole_point(text) and _is_english(clause.words):
            yield at


def _is_english(words: list[str]) -> bool:
    return len(words) > 1 and len(_FOREIGN.intersection(words)) < 2 and 2 * sum(map(str.isascii, words)) > len(words)


def is_asserted(clause: Clause) -> bool:
    """False for a guess, an example or someone else's opinion."""
    return not _NOT_ASSERTED.search(clause.text)


def _is_under_the_same_scope(clause: Clause) -> bool:
    return clause.joint not in ("line", "stop") and "but" not in clause.lead


def _is_a_whole_point(text: str) -> bool:
    return len(text) <= LONGEST and 2 * masked(text).count(QUOTED) < len(text)


def stands_alone(clause: Clause) -> bool:
    """False where a pronoun comes before anything that it could stand for: "never do that again"."""
    words, tags = clause.words, clause.tags
    if words[0] in ("it", "this") and tags[1] == "BE":
        return not _IMPERSONAL.isdisjoint(tags) or "app" in words
    for at, (word, tag) in enumerate(zip(words, tags)):
        following = tags[at + 1] if at + 1 < len(tags) else ""
        if tag[0] == "<" or (tag in _NOUNS and not _is_a_verb(tags, at)):
            return True
        if (word in _PRONOUNS and following != "WHEN") or (word in _POINTERS and _points_away(word, at, following)):
            return False
    return True


def _is_a_verb(tags: list[str], at: int) -> bool:
    return at > 0 and tags[at - 1] in ("ALWAYS", "DONT", "I", "WE", "YOU") and tags[at] == "word"


def _points_away(word: str, at: int, following: str) -> bool:
    """ "This repo" is always at hand, and "agreed that we…" is no pointer."""
    if following in ("", ",", "AND", "NOW", "IN", "HERE", "USUALLY"):
        return True
    return word in ("these", "those") or (at == 0 and word == "that")
