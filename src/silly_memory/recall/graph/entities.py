"""The people, products, files and identifiers that facts name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from silly_memory.store.index import mentions
from silly_memory.store.index.terms import STOP_WORDS

LONGEST_NAME = 80
SHORTEST_FILE = 4
LOOK_BACK = 4  # characters before a word, in which the end of a sentence is sought
SHORTEST_IN_ANY_CASE = 4  # so that "go" is not Go
WORD = re.compile(r"[^\W\d]\w*(?:-\w+)*(?:\+\+|#)?")
MOST_WORDS = 3  # of one name
CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩА-Я][^\W\d_]+(?:-\w+)*(?![\w/]|\.\w|\+\+|#)"
OTHER_WORD = r"(?![a-z]+(?![\w-]))" + WORD.pattern
NOT_LOWER_CASE = re.compile(rf"(?<![\w-])(?:{CAPITALISED}(?: {CAPITALISED}){{1,{MOST_WORDS - 1}}}|{OTHER_WORD})")
OWNERS_APART = re.compile(r"\s*(?:[,&/+@]|\band\b)\s*")
CODE = re.compile(r"`([^`\s]{2,80})`")
IDENTIFIER = re.compile(r"[^\W_]_+[^\W_]|[a-z][A-Z]|^[A-Z]{2,}-\d+$")
# A capital at the start of a sentence shows a name only if the word is plainly the subject.
SUBJECT = re.compile(
    r"['’]s\b| (?:is|was|has|will|owns|leads|runs|uses|needs|wants|prefers|handles|manages|maintains|reviews|approves"
    r"|works|said|asked|joined|left|signs)\b"
)
NOT_NAMES = STOP_WORDS | frozenset(
    """all always don each every everyone everything let never no nobody not nothing ok one only please redacted someone
    use
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december""".split()  # noqa: SIM905
)


def of_each(texts: Sequence[str], owners: Sequence[str] = ()) -> list[list[str]]:
    """The names in each text, spelt alike throughout. A name that one text shows is then known in all.

    `owners` gives, for each text, who owns it as a task. Those are names however they are spelt.
    """
    shown = [_by_folded_name(text) for text in texts]
    for names, owner in zip(shown, owners):
        for name in OWNERS_APART.split(owner) if owner else ():
            if len(name) > 1 and name.lower() not in NOT_NAMES:
                names.setdefault(name.casefold(), name)
    known: dict[str, str] = {}
    for names in reversed(shown):  # the first spelling wins
        known.update(names)
    longer = {folded.partition(" ")[0] for folded in known if " " in folded}
    found = []
    for text, names in zip(texts, shown):
        possible = [*names, *_possible_names(text, names, known, longer)]
        found.append(list(dict.fromkeys(known[folded] for folded in possible if folded in known)))
    return found


def _by_folded_name(text: str) -> dict[str, str]:
    return {name.casefold(): name for name in shown_in(text)}


def shown_in(text: str) -> Iterator[str]:
    """The words that are names by their spelling or their place."""
    paths = [path for path in mentions.paths(text) if _is_file(path)]
    yield from paths
    for code in CODE.findall(text):
        if code.lower() not in NOT_NAMES and WORD.search(code):
            yield code
    for match in NOT_LOWER_CASE.finditer(text):
        if (name := _name_in(match, text)) and len(name) <= LONGEST_NAME and not any(name in path for path in paths):
            yield name


def _is_file(path: str) -> bool:
    """Not "and/or", nor "e.g"."""
    if not SHORTEST_FILE <= len(path) <= LONGEST_NAME or "[" in path:
        return False
    if "/" not in path or "." in path or "_" in path:
        return True
    return path.count("/") > 1 or path.endswith("/") or path.startswith(("/", "~"))


def _name_in(match: re.Match[str], text: str) -> str:
    """A word, or capitalised words in a row. At the start of a sentence, the first may be no part of the name."""
    first, _, rest = match.group().partition(" ")
    if IDENTIFIER.search(first):
        return match.group()
    if len(first) < 2 or not first[0].isupper() or first.lower() in NOT_NAMES:
        return rest if rest.lower() not in NOT_NAMES else ""
    before = text[max(0, match.start() - LOOK_BACK) : match.start()].rstrip(" \"'“(*")
    starts_sentence = not before or before[-1] in ".!?:;—-\n"
    return rest if starts_sentence and not SUBJECT.match(text, match.end()) else match.group()


def _possible_names(text: str, shown: dict[str, str], known: dict[str, str], longer: set[str]) -> Iterator[str]:
    """`longer` has the words that start a name of several. Such a name also stands for its first word, so that
    "Priya Sharma" meets a "Priya" that another text has alone.
    """
    for name in shown:
        if "/" in name:
            yield mentions.last_part(name)
    words = WORD.findall(" ".join(word for word in text.split() if "/" not in word))
    place = 0
    while place < len(words):
        word = words[place]
        name = word.casefold()
        if name in longer:
            runs = (" ".join(words[place : place + size]).casefold() for size in range(MOST_WORDS, 1, -1))
            name = next((run for run in runs if run in known), name)
        if " " in name:
            yield name
        if len(word) >= SHORTEST_IN_ANY_CASE or not word.islower():
            yield word.casefold()
        place += 1 + name.count(" ")
