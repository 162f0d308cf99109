"""The fixed phrases that a prompt can hold: "remember that", "forget" and "in all my projects"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from silly_memory.learn import lists, typed_lines
from silly_memory.store import likeness, sentences
from silly_memory.store.bank.lines import BULLET
from silly_memory.store.fact import ID_LENGTH, NOTE, Fact
from silly_memory.store.index import terms
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.log import events, pastes
from silly_memory.store.log.code_blocks import fence_after

COURTESY = r"(?:(?:ok|okay|oh|no|and|also|now|actually|btw|please)[, ]+){0,3}"
REMEMBER = re.compile(
    rf"{COURTESY}remember(?: also)?"
    r"(?:\s+that(?![\w'’])(?!\s+(?:one\s+)?time\b(?!\s*(?:zone|out|stamp)))[:,]?|(?: this)?\s*:)",
    re.IGNORECASE,
)
NEXT_REQUEST = re.compile(
    rf"(?:(?<=[.!;])\s+|,? (?=(?:and|also) ))(?={REMEMBER.pattern}|{COURTESY}forget\b)", re.IGNORECASE
)
TAG_QUESTION = re.compile(r"[,;] (?:ok|okay|alright|got it|will you|would you|please)\?$", re.IGNORECASE)
FORGET = re.compile(
    rf"[\"'“]?{COURTESY}(?:(?:you can|can you|could you) (?:please )?)?forget"
    r"(?P<plainly>\s*:| that\b:?| what I (?:said|told you) about| the (?:fact|rule|note|memory) (?:that|about))?"
    r"(?: about)?\s+(?P<what>\S.*)",
    re.IGNORECASE,
)
END_OF_REQUEST = re.compile(r"[.!?;](?:\s|$)| [—–-] |, (?:it|that|we|please|thanks)\b")
SAYS_FORGET = re.compile(r"(?<!n't )(?<!n’t )(?<!dont )(?<!not )(?<!never )\bforget\b", re.IGNORECASE)
ALL_PROJECTS = re.compile(
    r"(?<!not )\b(?:in|for|across) (?:all (?:of )?my|all|every|any) (?:projects?|repos?|repository|repositories)\b"
    r"(?! (?:in|of|under|here|that|which|with|files?|folders?)\b)",
    re.IGNORECASE,
)
NEGATION = re.compile(r"not?|never|without|\w+n['’]t|dont")
ARTICLES = ("a", "an", "the", "we", "our")
NEARLY_ALL = 0.8  # of a fact's words
WRAPPED_LINE = 60  # characters; a shorter line was ended on purpose


def names_all_projects(text: str) -> bool:
    return bool(ALL_PROJECTS.search(text))


def to_remember(prompt: str) -> list[str]:
    """What the prompt asks to store, word for word."""
    if "remember" not in prompt.lower():
        return []
    may_be_cut = len(prompt) >= events.LONGEST["text"] - 1
    texts: list[str] = []
    for part in pastes.typed_parts(prompt):
        for request in _requests(_unquoted(part)):
            texts += map(_without_question, _statements(request, may_be_cut))
    return list(dict.fromkeys(filter(None, texts)))


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if text[:1] + text[-1:] in ('""', "''", "“”") else text


def _requests(text: str) -> Iterator[list[str]]:
    """The lines from each "remember that" to the next. After the first line, only the user's own prose can ask."""
    own = {line.text for line in typed_lines.own_lines(text)}
    request: list[str] | None = None
    fence = ""
    for number, line in enumerate(text.splitlines()):
        opens_the_prompt = number == 0 and REMEMBER.match(line)
        may_ask = opens_the_prompt or (not fence and " ".join(line.replace("’", "'").split()) in own)
        fence = fence_after(line, fence)
        for piece in NEXT_REQUEST.split(line) if may_ask else [line]:
            if may_ask and (trigger := REMEMBER.match(piece.lstrip())):
                if request:
                    yield request
                request = [piece.lstrip()[trigger.end() :]]
            elif request:
                request.append(piece)
    if request:
        yield request


def _statements(lines: list[str], may_be_cut: bool) -> list[str]:
    """The rest of the line with what was wrapped, and then its code block, or each item of its list."""
    first, *below = lines
    first = first.strip()
    last_line = first
    while below and _is_wrapped(last_line, below[0]):
        last_line = below.pop(0).strip()
        first = f"{first} {last_line}"
    while below and not below[0].strip():
        del below[0]
    if not below:
        return [first]
    if code := lists.code_span(below):
        return [f"{first} {code}".strip()]
    if first and not first.endswith(":"):
        return [first]
    if not BULLET.match(below[0].strip()):
        paragraph, *_ = re.split(r"\n\s*\n", "\n".join(below))
        return [" ".join(f"{first} {paragraph}".split())] if first else _statements(below, may_be_cut)
    listed = lists.statements("\n".join(below))
    items = []
    for line in listed:
        if not (bullet := BULLET.match(line)):
            break
        items.append(f"{first} {line[bullet.end() :]}".strip())
    is_last_cut = may_be_cut and len(items) == len(listed)
    return items[:-1] if is_last_cut else items


def _is_wrapped(line: str, following: str) -> bool:
    if not line or not following.strip() or line.endswith(":"):
        return False
    if BULLET.match(following.strip()) or fence_after(following, ""):
        return False
    if following[0].isspace():
        return True
    if line.endswith((".", "!", "?")):
        return False
    last_word = line.split()[-1].lower()
    dangles = line.endswith(",") or last_word in terms.STOP_WORDS or NEGATION.fullmatch(last_word)
    return bool(dangles) or len(line) >= WRAPPED_LINE


def _without_question(text: str) -> str:
    """ "Remember that bug we fixed?" asks for nothing to be stored, whatever follows. A statement before it does."""
    said = sentences.split(TAG_QUESTION.sub("", text))
    if said and said[0].endswith("?"):
        return ""
    while said and said[-1].endswith("?"):
        said.pop()
    return " ".join(said)


class Forgetting(NamedTuple):
    named: Sequence[Fact] = ()  # beyond doubt
    likely: Sequence[Fact] = ()  # for the user or the agent to choose from


def to_forget(prompt: str, indexes: Callable[[], list[FactIndex]]) -> Forgetting | None:
    """None if the prompt is about the work in hand, as "forget the tests for now" mostly is."""
    typed = pastes.typed(prompt)
    if not SAYS_FORGET.search(typed):
        return None
    own = [line.text for line in typed_lines.own_lines(typed)]
    pieces = [piece for line in own for piece in NEXT_REQUEST.split(line)]
    requests = filter(None, map(FORGET.match, dict.fromkeys([typed, *pieces])))
    found = [one for request in requests if (one := _forgetting(request, indexes))]
    named = {fact.id: fact for one in found for fact in one.named}
    return Forgetting(list(named.values()), next((one.likely for one in found if one.likely), ())) if found else None


def _forgetting(request: re.Match[str], indexes: Callable[[], list[FactIndex]]) -> Forgetting | None:
    what, *_ = END_OF_REQUEST.split(request["what"])
    if by_id := _with_ids(what, indexes()):
        return Forgetting(named=by_id)
    near = [fact for fact, _ in likeness.nearest(indexes(), request["what"]) if fact.origin != "profile"]
    named = [fact for fact in near if _quotes(what, fact) or _quotes(request["what"], fact)]
    if len(named) == 1 and not named[0].pinned:
        return Forgetting(named=named)
    wanted = set(terms.of(what))
    likely = [fact for fact in near if 2 * len(wanted.intersection(terms.of(fact.text))) >= max(1, len(wanted))]
    if not likely and not request["plainly"]:
        return None
    return Forgetting(likely=likely[: likeness.MOST_SHOWN])


def _with_ids(what: str, indexes: list[FactIndex]) -> list[Fact]:
    """Only if it holds nothing else."""
    ids = [word for word in _words(what) if word != "and"]
    if any(len(word) != ID_LENGTH for word in ids):
        return []
    found = [fact for fact_id in ids for index in indexes if (fact := index.get(fact_id))]
    return [fact for fact in found if fact.status == "active" and fact.origin != "profile" and fact.kind != NOTE]


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+(?:['’.]\w+)*", text.casefold()) if word not in ARTICLES]


def _quotes(what: str, fact: Fact) -> bool:
    """Nearly all of the fact's words, in their order, and no others. No number or denial may be missing."""
    said = _words(what)
    held = _words(fact.text)
    if not said or len(said) < NEARLY_ALL * len(held):
        return False
    for word in held:
        if said[:1] == [word]:
            del said[0]
        elif NEGATION.fullmatch(word) or not word.isalpha():
            return False
    return not said
