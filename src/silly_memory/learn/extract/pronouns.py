"""Whether a clause can be read without the conversation around it."""

from __future__ import annotations

from silly_memory.learn.extract.words import word_set

_PRONOUNS = word_set("it they them he she him")
_POINTERS = word_set("this that these those")
_NOUNS = word_set("word -s -ing TOOL CRAFT SCREEN REPO PLACE GROUP ROLE RULE FAULT")
# "This is a Rails app" and "it is our policy to…" point at nothing.
_IMPERSONAL = word_set("REPO TOOL RULE PLACE ASK CHOSE")


def stands_alone(words: list[str], tags: list[str]) -> bool:
    """False where a pronoun comes before anything that it could stand for: "never do that again"."""
    if words[0] in ("it", "this") and tags[1:2] == ["BE"]:
        return not _IMPERSONAL.isdisjoint(tags) or "app" in words
    for at, (word, tag) in enumerate(zip(words, tags)):
        following = tags[at + 1] if at + 1 < len(tags) else ""
        if tag[0] == "<" or (tag in _NOUNS and not _is_a_verb(tags, at)):
            return True
        if (word in _PRONOUNS and words[at + 1 : at + 2] != ["when"]) or (
            word in _POINTERS and _points_away(word, at, following)
        ):
            return False
    return True


def _is_a_verb(tags: list[str], at: int) -> bool:
    return at > 0 and tags[at - 1] in ("ALWAYS", "DONT", "I", "WE", "YOU") and tags[at] == "word"


def _points_away(word: str, at: int, following: str) -> bool:
    """ "This repo" is always at hand, and "agreed that we…" is no pointer."""
    if following in ("", ",", "AND", "NOW", "IN", "HERE", "USUALLY"):
        return True
    return word in ("these", "those") or (at == 0 and word == "that")
