"""Cutting prose into clauses that can be read alone.

A line is cut at every place where a clause might begin. A piece then joins the one before it unless its grammar
says that it starts a new point, so a rule keeps its reason and loses the request that follows it.
"""

from __future__ import annotations

import re

from silly_memory.learn.extract.grammar import masked, mood, read
from silly_memory.learn.extract.joins import continues
from silly_memory.learn.extract.leads import INTERRUPTIONS, LEAD, QUOTED_ORDER
from silly_memory.learn.extract.statement import LONGEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.learn.extract.prose import Line

_CUT = re.compile(
    r"(?P<stop>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?…]{1,9}\)? |\.{2,9})|(?P<dash> [-–]{1,2} | ?— ?|; )"
    r"|(?P<comma>, )|(?P<colon>: )|(?P<open> \((?=\S+ \S+ [^()]{1,200}\)))|(?P<close>\) )"
    rf"|(?P<word> (?=(?:{INTERRUPTIONS}|and|but|so|because|since|can you|could you)\b)"
    r"|(?<! is)(?<! are)(?<! and)(?<!\bwe)(?<!\bi) (?=now (?!on|for|in|that)\w+(?<!s) (?:the|a)\b))",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(r",? (?:please|pls|plz|thanks|thx|lol|tho|though|ok)$", re.IGNORECASE)
_LONGEST_LEAD = 80


class Clause:
    """`joint` is the punctuation before it and `lead` the filler that was trimmed off: both tell an aside."""

    __slots__ = ("end", "joint", "lead", "line", "mood", "ordered", "start", "tags", "words")

    def __init__(self, line: Line, mask: str, start: int, end: int, joint: str) -> None:
        lead = LEAD.match(mask, start, end)
        self.line = line
        self.joint = joint
        self.lead = lead[0].lower() if lead else ""
        self.ordered = bool(lead and lead["order"])  # the user asked for it to be kept
        self.start = lead.end() if lead else start
        # The question mark of "can you note that…?" belongs to the lead.
        self.end = end - (self.ordered and mask[self.start : end].endswith("?"))
        self.words, self.tags = read(mask[self.start : self.end])
        self.mood = mood(self.words, self.tags)

    @property
    def text(self) -> str:
        text = _SIGN_OFF.sub("", self.line.text[self.start : self.end].rstrip(" .,;:!…"))
        unclosed = text.count("(") - text.count(")")
        return text + ")" if unclosed > 0 else text.removesuffix(")") if unclosed else text

    def absorb(self, piece: Clause) -> None:
        joining_words, joining_tags = read(("" if piece.joint == "word" else ", ") + piece.lead)
        self.words += joining_words + piece.words
        self.tags += joining_tags + piece.tags
        self.end = piece.end
        if piece.tags[-1] == "?":
            self.mood = "question"
        elif self.mood == "fragment":
            self.mood = "statement" if piece.mood == "question" else piece.mood


def clauses(lines: list[Line]) -> list[Clause]:
    found: list[Clause] = []
    for line in lines:
        last = None
        if dictated := QUOTED_ORDER.match(line.text):
            line.text = " ".join(dictated.groups())
        for piece in _pieces(line):
            if last and piece.end - last.start <= LONGEST and continues(last, piece):
                last.absorb(piece)
            else:
                found.append(last := piece)
    return found


def _pieces(line: Line) -> Iterator[Clause]:
    mask = masked(line.text)
    start, joint, lead, ordered = 0, "line", "", False
    for cut in [*_CUT.finditer(mask), None]:
        end = cut.start() + len(cut[0].rstrip()) * (cut.lastgroup in ("stop", "close")) if cut else len(mask)
        piece = Clause(line, mask, start, end, joint)
        piece.lead = lead = lead[-_LONGEST_LEAD:] + piece.lead
        piece.ordered = ordered = ordered or piece.ordered
        if any(tag not in ",:?!" for tag in piece.tags):
            yield piece
            joint, lead, ordered = "", "", False
        if cut:
            # Filler on its own ("btw, ") passes its place and its words to the piece that it introduces.
            start, joint = cut.end(), "stop" if cut.lastgroup == "stop" else joint or str(cut.lastgroup)
            lead += " " * bool(lead)
