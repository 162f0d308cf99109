"""Cutting prose into clauses that can be read alone.

A line is cut at every place where a clause might begin. A piece then joins the one before it unless its grammar
says that it starts a new point, so a rule keeps its reason and loses the request that follows it.
"""

from __future__ import annotations

import re

from silly_memory.learn.extract.grammar import masked, mood, read
from silly_memory.learn.extract.statement import LONGEST
from silly_memory.learn.extract.words import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.learn.extract.prose import Line

_ASIDES = r"btw|by the way|fyi|fwiw|heads[ -]up|for (?:the record|future reference|context|reference)|p\.?s\.?|anyways?"
_CUT = re.compile(
    r"(?P<stop>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?…]{1,9}\)? |\.{2,9})|(?P<dash> [-–]{1,2} | ?— ?|; )"
    r"|(?P<comma>, )|(?P<colon>: )|(?P<open> \((?=\S+ \S+ [^()]{1,200}\)))|(?P<close>\) )"
    rf"|(?P<word> (?=(?:{_ASIDES}|and|but|so|because|since|now (?!on\b)\w+ (?:the|a)|can you|could you)\b))",
    re.IGNORECASE,
)
_LEAD = re.compile(
    rf"(?:(?:{_ASIDES}|and|but|so|because|since|also|oh|ok(?:ay)?|alright|well|hey|hi|hm+|ugh|ah|um|yes|yeah|yep|nope|"
    r"actually|wait|sorry|thanks|thank you|thx|cool|lol|then|now(?! that)|"
    r"(?:please |just )?(?:note|remember|keep in mind|bear in mind|be aware)(?: that)?(?! to\b)|"
    r"just so you know|just fyi|as a reminder|one (?:more )?thing|going back|as i said|like i said|"
    r"no(?= (?:no|we|i|it|it's|its|dont|don't|use|the|that|thats|that's|you)\b)|"
    r"(?:no|good|great|nice|perfect|right|again|look|careful|important|side note|quick note|correction|context)"
    r"(?=[,:.!]|$))(?![\w'/-])[\s,:.!-]{0,9}){1,6}",
    re.IGNORECASE,
)
_NEW_POINT = re.compile(rf"\b(?:{_ASIDES}|also|oh|now|note|remember|mind|know|thing)\b")
_SCOPE = re.compile(r"from (?:now|here) on|(?:going|moving) forward|in (?:the )?future|next time", re.IGNORECASE)
_FRONTED = word_set("IN OF BY ALL DAY WHEN WHENEVER")
_POINTS_BACK = word_set("it they he she otherwise")
_OBJECTS = word_set("it them that this those there him her")
_PRAISE = word_set("good great nice perfect works worked fine pass passing green lgtm better done thanks awesome wrong")


class Clause:
    """`joint` is the punctuation before it and `lead` the filler that was trimmed off: both tell an aside."""

    __slots__ = ("end", "joint", "lead", "line", "mood", "start", "tags", "words")

    def __init__(self, line: Line, mask: str, start: int, end: int, joint: str) -> None:
        lead = _LEAD.match(mask, start, end)
        self.line = line
        self.joint = joint
        self.lead = lead[0].lower() if lead else ""
        self.start = lead.end() if lead else start
        self.end = end
        self.words, self.tags = read(mask[self.start : end])
        self.mood = mood(self.words, self.tags)

    @property
    def text(self) -> str:
        text = self.line.text[self.start : self.end].rstrip(" .,;:!…")
        unclosed = text.count("(") - text.count(")")
        return text + ")" if unclosed > 0 else text.removesuffix(")") if unclosed else text

    def absorb(self, piece: Clause) -> None:
        if self.mood == "fragment" or piece.mood == "question":
            self.mood = piece.mood
        joining_words, joining_tags = read(("" if piece.joint == "word" else ", ") + piece.lead)
        self.words += joining_words + piece.words
        self.tags += joining_tags + piece.tags
        self.end = piece.end


def clauses(lines: list[Line]) -> list[Clause]:
    found: list[Clause] = []
    for line in lines:
        last = None
        for piece in _pieces(line):
            if last and piece.end - last.start <= LONGEST and _continues(last, piece):
                last.absorb(piece)
            else:
                found.append(last := piece)
    return found


def _pieces(line: Line) -> Iterator[Clause]:
    mask = masked(line.text)
    start, joint, lead = 0, "line", ""
    for cut in [*_CUT.finditer(mask), None]:
        end = cut.start() + len(cut[0].rstrip()) * (cut.lastgroup in ("stop", "close")) if cut else len(mask)
        piece = Clause(line, mask, start, end, joint)
        piece.lead = lead = lead + piece.lead
        if any(tag not in ",:?!" for tag in piece.tags):
            yield piece
            joint, lead = "", ""
        if cut:
            # Filler on its own ("btw, ") passes its place and its words to the piece that it introduces.
            start, joint = cut.end(), "stop" if cut.lastgroup == "stop" else joint or str(cut.lastgroup)
            lead += " " * bool(lead)


def _continues(last: Clause, piece: Clause) -> bool:
    if piece.joint == "stop":
        return _leans_on_the_last_sentence(last, piece)
    if _is_only_a_preamble(last):
        return True
    if _NEW_POINT.search(piece.lead) or _SCOPE.match(piece.text) or _is_a_reaction(last):
        return False
    if piece.mood == "fragment":
        return True
    if last.mood in ("request", "question"):
        return piece.mood == "condition" or _is_one_verb_phrase(last, piece)
    if piece.mood in ("request", "question"):
        return _is_one_verb_phrase(last, piece) or (piece.mood == "request" and _completes_a_rule(last, piece))
    return True


def _leans_on_the_last_sentence(last: Clause, piece: Clause) -> bool:
    """ "It breaks the build" and "never do that again" mean nothing alone."""
    if last.mood in ("question", "request") or _NEW_POINT.search(piece.lead) or _is_a_reaction(last):
        return False
    if piece.mood == "rule":
        return len(piece.words) <= 6 and not _OBJECTS.isdisjoint(piece.words)
    return piece.mood == "statement" and piece.words[0] in _POINTS_BACK


def _is_only_a_preamble(clause: Clause) -> bool:
    """A condition or a scope that still waits for its main clause: "when you commit", "in this repo"."""
    if "," in clause.tags:
        return False
    if clause.mood == "condition" or clause.words[:2] in (["every", "time"], ["any", "time"]):
        return True
    if _SCOPE.fullmatch(clause.text) or ("RULE" in clause.tags[-3:] and len(clause.tags) < 9):
        return True
    labels = clause.line.text[clause.end : clause.end + 1] == ":" and len(clause.tags) <= 3
    return clause.mood == "fragment" and (labels or clause.tags[0] in _FRONTED)


def _is_a_reaction(clause: Clause) -> bool:
    return len(clause.words) <= 4 and clause.mood != "rule" and not _PRAISE.isdisjoint(clause.words[-2:])


def _is_one_verb_phrase(last: Clause, piece: Clause) -> bool:
    """ "Lint and run the tests" is one instruction; "we use Go and can you fix it" is not."""
    alike = last.mood == piece.mood or last.mood in ("rule", "condition") or not {"TO", "ALWAYS"}.isdisjoint(last.tags)
    return piece.joint == "word" and piece.lead.strip() == "and" and piece.tags[0] == "TASK" and alike


def _completes_a_rule(last: Clause, piece: Clause) -> bool:
    """ "Don't mock it, run the real one" and "it hangs, so pass -x first" give the remedy, not a new job."""
    remedy = not {"instead", "first", "always", "never"}.isdisjoint(piece.words)
    return piece.tags[0] != "CAN" and (remedy or (last.tags[0] in ("DONT", "ALWAYS") and not piece.lead))
