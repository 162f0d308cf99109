"""A shallow reading of one clause: its words, their classes and its mood."""

from __future__ import annotations

import re

from silly_memory.learn.extract.lexicon import CLASS_OF, PHRASES, SPELLINGS
from silly_memory.learn.extract.words import word_set

QUOTED, CODED = "\x01", "\x02"

_VERBATIM = re.compile(r"""`[^`]{1,200}`|"[^"]{1,600}"|“[^”]{1,600}”|(?<![\w'])'(?:[^']|'(?=\w)){1,200}'(?!\w)""")
_TOKEN = re.compile(r"\x01+|\x02+|[@~./]{0,2}\w+(?:[-'./:@\\]{1,3}\w+)*/?|[,:?!]")
_FILE = re.compile(r"\.[A-Za-z]{1,6}$")
_SUBJECTS = word_set("I WE YOU IT HE THIS THERE")
_VERBS = word_set("BE WAS HAVE DO DONT NOT SHOULD MUST WILL CAN NEED WANT LIKE CHOSE USES OWNS BREAKS SAID")
_AUXILIARIES = word_set("is are was were do does did can could would should will shall isnt arent didnt any")
_INVERTED = _SUBJECTS | word_set("THE A OUR MY ALL")
_OBJECTS = word_set("THE A IT THIS ME MY HE")
_PARTICLES = word_set("out up off about")
_PHRASE_OPENERS = frozenset(phrase[0] for phrase in PHRASES)
_SOFTENERS = word_set("PLEASE NOW AND ONLY")


def masked(line: str) -> str:
    """The same length as `line`, with quotations and inline code blanked, so that nothing in them is read."""
    return _VERBATIM.sub(lambda span: (CODED if span[0][0] == "`" else QUOTED) * len(span[0]), line)


def read(mask: str) -> tuple[list[str], list[str]]:
    """The words of a clause in one spelling, and the class of each. Names, numbers and paths become their class."""
    words: list[str] = []
    tags: list[str] = []
    for token in _TOKEN.findall(mask):
        lower = token.lower()
        for word in SPELLINGS.get(lower) or (lower.removesuffix("'s").replace("'", ""),):
            if word == "not" and words[-1:] in (["do"], ["does"], ["should"], ["did"]):
                word = words.pop() + "nt"
                tags.pop()
            tag = CLASS_OF.get(word) or _shape(token.removesuffix("'s"), word, first=not words)
            words.append(tag if tag[0] == "<" and tag != "<name>" else word)
            tags.append(tag)
    return words, tags


def _shape(token: str, word: str, first: bool) -> str:
    if token.isalpha() and (token[1:].islower() or token.isupper() or len(token) == 1):
        plain = next((f"-{ending}" for ending in ("ing", "ed", "ly", "s") if word.endswith(ending)), "word")
        # Any word may open with a capital, but one with no ending is then likely to be a name.
        return "<name>" if token.istitle() and (plain == "word" or not first) else plain
    if token in ",:?!":
        return token
    if token[0] in (QUOTED, CODED):
        return "<code>" if token[0] == CODED else "<quote>" if len(token) < 25 else "<quotation>"
    if token[0].isdigit():
        return "<nth>" if word.endswith(("st", "nd", "rd", "th")) else "<number>"
    if token[0] == "@" or "://" in token:
        return "<mention>" if token[0] == "@" else "<url>"
    if _FILE.search(token) or "/" in token or "\\" in token:
        return "<file>" if _FILE.search(token) else "<path>"
    return "word" if "-" in token or "'" in token else "<identifier>"


def mood(words: list[str], tags: list[str]) -> str:
    """One of question, request, rule (an imperative about how to work), condition, statement and fragment."""
    start = next((at for at, tag in enumerate(tags) if tag not in _SOFTENERS), len(tags))
    first, second = [*tags[start : start + 2], "", ""][:2]
    if not first:
        return "fragment"
    if words[start] in ("can", "could", "would", "will") and second == "YOU":
        return "rule" if {"ALWAYS", "RULE"}.intersection(tags) or "stop" in words[:4] else "request"
    if (
        tags[-1] == "?"
        or first == "ASK"
        or (words[start] in _AUXILIARIES and second in _INVERTED and words[start] != "do")
    ):
        return "question"
    if first in ("ALWAYS", "DONT", "MANNER") or words[start] in ("prefer", "no"):
        return "rule"
    if first in ("WHEN", "WHENEVER"):
        return "condition"
    if first in ("LETS", "DO") or (first == "TASK" and not _is_a_subject(tags[start:])) or "PLEASE" in tags[:start]:
        return "request"
    if first in _SUBJECTS or not _VERBS.isdisjoint(tags[start + 1 :]):
        return "statement"
    # An unknown word straight before a determiner or an object is a verb: "wrap the call", "ping me".
    if first in ("word", "<name>", "SCREEN", "CRAFT") and (second in _OBJECTS or _PARTICLES.intersection(words[1:2])):
        return "request"
    return "statement" if len(tags) > 3 and not {"-s", "-ed"}.isdisjoint(tags[start + 1 :]) else "fragment"


def _is_a_subject(tags: list[str]) -> bool:
    """Whether an opening word that could be a verb is a noun, as in "port 5000 is taken"."""
    return not _VERBS.isdisjoint(tags[1:2]) or (tags[2:3] == ["BE"] and tags[1] in ("word", "-s", "<number>"))


def with_phrases(words: list[str], tags: list[str]) -> list[str]:
    """The tags, with one in place of each set phrase such as "from now on"."""
    merged, at = [], 0
    while at < len(words):
        sizes = (4, 3, 2) if words[at] in _PHRASE_OPENERS else ()
        size = next((size for size in sizes if tuple(words[at : at + size]) in PHRASES), 0)
        merged.append(PHRASES[tuple(words[at : at + size])] if size else tags[at])
        at += size or 1
    return merged
